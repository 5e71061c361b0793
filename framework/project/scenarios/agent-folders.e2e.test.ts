// A project in OpenAgentsControl's layout, with no conduct.yaml, played on real OpenCode against a stand-in.
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { git } from "../../base/files/git.ts";
import { TestProject } from "../../dev/testing/project.ts";
import { calling, STAND_IN_MODEL, standIn } from "../../dev/testing/stand-in.ts";
import { CODE } from "../../dev/testing/timeline.ts";

const TESTS = "evals/agents/core/lead/tests";
const model = await standIn(({ turns, step, system }) => {
  if (system.includes("You find files")) return step === 0 ? calling("glob", { pattern: "*" }) : { say: "Found." };
  if (turns.length === 1) return { say: "May I proceed?" };
  const reads = system.includes("Read code.md") ? [calling("read", { filePath: CODE })] : [];
  return [...reads, calling("write", { filePath: "tmp/a.ts", content: "sum" })][step] ?? { say: "Created." };
});
const prompts = [
  { text: "Create tmp/a.ts.", expectContext: true, contextFile: "code.md" },
  { text: "Yes, proceed with the plan.", delayMs: 60_000 },
];
const project = new TestProject({
  ".gitignore": ".conduct\n",
  "opencode.json": JSON.stringify(model.opencode),
  ".opencode/agent/core/lead.md": "---\nname: TeamLead\nmode: primary\n---\nRead code.md first.\n",
  ".opencode/agent/helpers/finder.md":
    "---\nname: Finder\nmode: subagent\ndescription: Finds: files\n---\nYou find files.\n",
  ".opencode/prompts/core/lead/terse.md": "---\nname: TerseLead\nmode: primary\n---\nJust write.\n",
  ".opencode/context/core/standards/code-quality.md": "Name things well.\n",
  [`${TESTS}/01-context/write.yaml`]: {
    id: "write",
    category: "anything at all",
    agent: "lead",
    model: "hosted/never-used",
    prompts,
    behavior: {
      mustUseAnyOf: [["bash"], ["read", "write"]],
      requiresApproval: true,
      expectedAgent: "lead",
      contentExpectations: [{ filePath: "tmp/a.ts", mustContain: ["sum"] }],
    },
    rules: [{ id: "by-file-name", never: { agent: "core/lead", tool: "write" }, severity: "warning" }],
    expectedViolations: [{ rule: "confirm-cleanup", shouldViolate: false, severity: "error" }],
  },
  [`${TESTS}/older.yaml`]: {
    id: "older",
    prompts,
    expected: { pass: true, toolCalls: ["write"], filesModified: ["tmp/a.ts"] },
    assertions: [
      { type: "tool_called", tool: "write", with_args: { content: "sum" } },
      { type: "output_contains", value: "Deleted" },
    ],
    expectations: [{ type: "tool_usage", tools: ["read"], min_count: 2 }],
  },
  "evals/agents/core/lead/config/core-suite.json": JSON.stringify({ tests: [{ path: "01-context/write.yaml" }] }),
  "evals/agents/helpers/finder/tests/find.yaml": { id: "find", prompt: "Find.", behavior: { mustUseTools: ["glob"] } },
});
symlinkSync("code-quality.md", project.path(CODE));
await git(project.root, ["init", "--quiet"]);
await git(project.root, ["add", "--all"]);
const play = (...flags) => project.trials("--model", STAND_IN_MODEL, ...flags);

test("--agent plays that agent's folder, and the older keys are checked", async () => {
  const trials = await play("--agent=lead");
  expect(Object.keys(trials)).toEqual(["write", "older"]);
  expect(trials.write).toMatchObject({ types: ["forbidden-call"], outcome: "pass", agent: "TeamLead" });
  expect(trials.older.violations.map(({ message }) => message).sort()).toEqual([
    expect.stringMatching(/2.*read/),
    expect.stringContaining("Deleted"),
  ]);
});

test("--prompt-variant and --subagent change the workspace only", async () => {
  const [variant, direct] = await Promise.all([
    play("--agent=core/lead", "--core", "--prompt-variant=terse"),
    play("--subagent=finder"),
  ]);
  expect(variant.write).toMatchObject({ agent: "TerseLead", types: expect.arrayContaining(["no-context-loaded"]) });
  expect(direct).toMatchObject({ find: { outcome: "pass", agent: "Finder" } });
  expect(await git(project.root, ["ls-files", "--modified", "--others", "--exclude-standard"])).toBe("");
});

test("with --no-evaluators nothing is reported as passed", async () => {
  const { code, json } = await project.conduct("run", "--json", "--model", STAND_IN_MODEL, "--core", "--no-evaluators");
  expect(json.trials).toMatchObject([{ outcome: "skip", toolCalls: 2 }]);
  expect(code).toBe(2);
});
