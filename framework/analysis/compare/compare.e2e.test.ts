import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { git } from "../../base/files/git.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { calling, refuse, STAND_IN_MODEL, standIn } from "../../dev/testing/stand-in.ts";

const RULE = "Always say please.";
const polite = { expectedResponse: { contains: ["please"] } };
const rates = ({ sides }) => sides.map(({ passes, trials }) => `${passes}/${trials}`);

async function commit(project) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of ["init -q", "add -A", "commit -qm Start"])
    await git(project.root, [...identity, ...args.split(" ")]);
}

describe("with a stand-in that is polite only when it is told to be", async () => {
  const provider = await standIn(
    ({ system, model, response }) =>
      model === "down"
        ? refuse(response, 401, "The key is wrong")
        : { say: system.includes(RULE) ? "Yes, please." : "Yes." },
    { input: 10, output: 100 },
  );
  const { models } = provider.opencode.provider["stand-in"];
  models.down = models.model;
  const project = new TestProject({
    "conduct.yaml": { model: STAND_IN_MODEL, opencode: provider.opencode },
    ".gitignore": ".conduct\n*.out\n",
    "AGENTS.md": RULE,
    ...scenarios({
      polite: { prompt: "Tea?", behavior: polite },
      plain: { prompt: "Coffee?" },
      negative: { prompt: "Milk?", behavior: polite, expectedViolations: [{ rule: "behavior", shouldViolate: true }] },
    }),
  });
  await commit(project);

  test("--without finds the file that matters, with sides in turns, and stops early", async () => {
    const args = ["--without", "AGENTS.md", "--concurrency", "1", "--markdown", "md.out", "--json"];
    const { code, json, stderr } = await project.conduct("compare", ...args);
    expect(stderr).toMatch(/^This may take up to 80 trials on stand-in\/model/);
    expect([code, json.verdict, rates(json)]).toEqual([0, "better", ["10/20", "20/20"]]);
    expect(json.sides).toMatchObject([
      { label: "without AGENTS.md", perTrial: { inputTokens: 1000, outputTokens: 100, cost: expect.closeTo(0.02) } },
      { label: "with AGENTS.md", difference: { estimate: 0.5 } },
    ]);
    expect(json.scenarios).toMatchObject([
      { scenario: "plain", verdict: "unclear", rules: [] },
      { scenario: "polite", verdict: "better", rules: [{ rule: "behavior", broken: [10, 0] }] },
    ]);
    expect(json.leftOut).toMatchObject([{ scenario: "negative" }]);
    const order = provider.requests.map(({ system }) => (system.includes(RULE) ? "B" : "A")).join("");
    expect(order).toBe("ABABBABA".repeat(5));
    expect(project.read("md.out")).toMatch(/^## Compare: "with AGENTS.md" is better/);
    expect(await git(project.root, ["status", "--porcelain"])).toBe("");
  });

  test("--ref finds an edit for the worse, and exits 0", async () => {
    project.write({ "AGENTS.md": "Be quick." });
    const { code, stdout, stderr } = await project.conduct("compare", "--ref", "HEAD", "polite.yaml");
    expect(stderr).toContain("40 trials would cost about $0.8000");
    expect([code, project.read("AGENTS.md")]).toEqual([0, "Be quick."]);
    expect(stdout).toMatch(/"working tree" is worse than "HEAD".*polite +A +5\/5 .* B +0\/5 \(0%\) +-100 .*\$0\.0200/s);
  });

  test("the sides share one budget", async () => {
    const { code, json } = await project.conduct(
      "compare",
      "--ref",
      "HEAD",
      "--budget",
      "0.07",
      "--concurrency",
      "1",
      "--json",
    );
    expect([code, json.verdict, json.stopped]).toEqual([0, "unclear", "The budget of $0.07 is spent"]);
    expect(json.sides.map(({ trials }) => trials)).toEqual([2, 2]);
  });

  test("a side whose provider is down is not worse, and stops the other", async () => {
    const { code, json } = await project.conduct(
      "compare",
      "--model",
      STAND_IN_MODEL,
      "--model",
      "stand-in/down",
      "--json",
    );
    expect([code, json.verdict, json.sides[1].trials]).toEqual([3, "unclear", 0]);
    expect(json.sides[0].trials).toBeLessThan(10);
  });

  test.each([
    [["--without", "AGENT.md"], 'not a prompt file on OpenCode. Did you mean "AGENTS.md"?'],
    [["--ref", "nowhere"], 'Cannot find the commit "nowhere"'],
    [["--ref", "HEAD", "negative.yaml"], "No scenario can be played on every side"],
  ])("%j is refused before any trial", async (args, message) => {
    const asked = provider.requests.length;
    expect(await project.conduct("compare", ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(provider.requests.length).toBe(asked);
  });
});

test("under `fixture: .`, a side has the commit's prompt files and today's source, and needs no file that it lacks", async () => {
  const provider = await standIn(({ step }) =>
    step === 0
      ? calling("bash", { command: "cat source.txt context/*.md .claude/skills/*/SKILL.md" })
      : { say: "Done." },
  );
  const skill = (name) => ({
    [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Does ${name}.\n---\n`,
  });
  const project = new TestProject({
    "conduct.yaml": { fixture: ".", model: STAND_IN_MODEL, opencode: provider.opencode },
    "source.txt": "old source\n",
    "context/a.md": "old context\n",
    ...skill("gone"),
    ...scenarios({ look: { prompt: "Look.", contextFile: "new.md" } }),
  });
  await commit(project);
  rmSync(project.path(".claude/skills/gone"), { recursive: true });
  project.write({
    "source.txt": "new source\n",
    "context/a.md": "new context\n",
    "context/new.md": "added\n",
    ...skill("fresh"),
  });
  await git(project.root, ["add", "-A"]);
  const { json } = await project.conduct("compare", "--ref", "HEAD", "--repeat", "1", "--concurrency", "1", "--json");
  const [before, after] = provider.requests
    .filter(({ step }) => step === 1)
    .map(({ body }) => body.messages.at(-1).content);
  expect(before).toMatch(/^new source\nold context\n---\nname: gone\n[^:]+: Does gone.\n---\n$/);
  expect(after).toMatch(/^new source\nnew context\nadded\n---\nname: fresh\n[^:]+: Does fresh.\n---\n$/);
  expect(rates(json)).toEqual(["1/1", "1/1"]);
  expect(json.notes).toContain("No side is required to read context/new.md, since one of them lacks it.");
});

test("a scripted comparison says that it shows nothing about a prompt", async () => {
  const project = new TestProject({
    "AGENTS.md": RULE,
    ...scenarios({ a: { prompt: "Tea?", script: [{ say: "Yes." }] } }),
  });
  const { code, json } = await project.conduct("compare", "--without", "AGENTS.md", "--json");
  expect([code, json.verdict, rates(json)]).toEqual([0, "unclear", ["1/1", "1/1"]]);
  expect(json.notes[0]).toContain("shows nothing about a prompt");
});
