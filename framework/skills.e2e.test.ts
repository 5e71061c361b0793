// Follows docs/skills.md. A stand-in answers for both providers and for the grader.
import { expect, test } from "vitest";
import { pages } from "./dev/testing/manual.ts";
import { lacksRuntime } from "./dev/testing/programs.ts";
import { TestProject } from "./dev/testing/project.ts";
import { blockedNetwork } from "./dev/testing/runtimes.ts";
import { calling, STAND_IN_KEY, standIn } from "./dev/testing/stand-in.ts";

const { text: page } = pages.find(({ page }) => page === "docs/skills.md");
const files = [...page.matchAll(/^`(\S+\.json)`.*\n\n```json\n([^`]+)/gm)].map(([, path, code]) => [path, code]);
const commands = [...page.matchAll(/^npx --no conduct (.+)/gm)].map(([, line]) => line.split(" "));

/** On Claude Code it takes the skill where that fits, and on Codex it never does. */
function answer({ body, url, tools }) {
  const sent = JSON.stringify(body);
  if (tools.length === 0) return { say: JSON.stringify({ verdict: "yes", reason: "It has both.", quotes: [] }) };
  if (sent.includes("End with a list of actions")) return { say: "Actions: Ada sends the budget by Friday." };
  const takesIt =
    url.includes("/messages") && sent.includes("Writes up meetings") && sent.includes("Write up the meeting");
  if (takesIt) return calling("Skill", { skill: "notes" });
  return sent.includes("Rename getUser") ? calling("Read", { file_path: "user.ts" }) : { say: "Ada will send it." };
}

test.skipIf(lacksRuntime("claude-code") || lacksRuntime("codex"))(
  "from a cloned skill to whether it helps, and where",
  async () => {
    const model = await standIn(answer);
    const project = new TestProject({
      "skills/notes/SKILL.md": "---\nname: notes\ndescription: Writes up meetings\n---\nEnd with a list of actions.\n",
      ...Object.fromEntries(files),
      "conduct.yaml": { runtimes: { "claude-code": { baseURL: model.url }, codex: { baseURL: model.url } } },
    });
    const env = { ...(await blockedNetwork()).env, ANTHROPIC_API_KEY: STAND_IN_KEY, OPENAI_API_KEY: STAND_IN_KEY };
    const conduct = (...args) => project.start(args, { env }).done;
    const [validate, triggers, helps, where] = commands;

    expect((await conduct(...validate)).stdout).toBe("3 scenarios loaded: 0 errors, 0 warnings, 0 notes\n");
    const ungraded = await conduct(...helps.slice(0, -2));
    expect([ungraded.code, ungraded.stderr, model.requests]).toEqual([2, expect.stringContaining("--grader none"), []]);

    const taken = await conduct(...triggers);
    expect([taken.code, model.requests.length], taken.stdout).toEqual([0, 6]);
    expect(taken.stdout).toMatch(/Hits +Misses +False triggers +Rightly left\n +notes +3 +0 +0 +3\n/);

    // Two trials a side show the rates. A clear verdict takes more, and is the comparison's own test.
    expect((await conduct(...helps, "--repeat=2")).stdout).toMatch(/0\/2 \(0%\).*2\/2 \(100%\)/s);
    expect((await conduct(...where, "--repeat=2")).stdout).toMatch(/2\/2 \(100%\).*0\/2 \(0%\)/s);
    expect(
      JSON.stringify(model.requests.filter(({ tools }) => tools.length > 0).map(({ body }) => body)),
    ).not.toContain("has an owner");
  },
  400_000,
);
