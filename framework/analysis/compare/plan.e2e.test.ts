// What each side of a comparison is given, without playing it.
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { git } from "../../base/files/git.ts";
import { textAt } from "../../base/files/layout.ts";
import { lacksRuntime } from "../../dev/testing/programs.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { loadProject } from "../../project/project.ts";
import { planComparison } from "./plan.ts";

const SETTINGS = ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"];
const HELLO = { prompt: "Hello.", script: [{ say: "Hi." }] };
const skill = (body) => `---\nname: bills\ndescription: Bills.\n---\n${body}`;

async function run(folder, ...commands) {
  for (const command of commands)
    await git(folder, [...SETTINGS.flatMap((each) => ["-c", each]), ...command.split(" ")]);
}
const commit = (folder) => run(folder, "init -q", "add -A", "commit -qm Change");
const planIn = async (folder, request) =>
  planComparison(await loadProject(folder), { selection: {}, settings: {}, ...request });
const textsOf = ({ sides }, path) => sides.map(({ planned }) => textAt(planned.plans[0].layout(), path));

test("--ref reads a monorepo's files above the package and a fixture's own, and leaves the checkout alone", async () => {
  const project = new TestProject({
    "AGENTS.md": "old top",
    "web/conduct.yaml": { fixture: "app" },
    "web/app/svc/AGENTS.md": "old nested",
    "web/app/a.txt": "old source",
    "web/evals/a.yaml": { id: "a", ...HELLO },
  });
  await commit(project.root);
  project.write({ "AGENTS.md": "new top", "web/app/svc/AGENTS.md": "new nested", "web/app/a.txt": "new source" });
  await run(project.root, "add AGENTS.md");
  const before = await git(project.root, ["status", "--porcelain"]);
  const plan = await planIn(project.path("web"), { refs: ["HEAD"] });
  expect(["../AGENTS.md", "svc/AGENTS.md", "a.txt"].map((path) => textsOf(plan, path))).toEqual([
    ["old top", "new top"],
    ["old nested", "new nested"],
    ["new source", "new source"],
  ]);
  expect(await git(project.root, ["status", "--porcelain"])).toBe(before);
});

test("--ref takes a submodule as the commit pins it, and keeps what git ignores", async () => {
  const shared = new TestProject({ "bills/SKILL.md": skill("old") });
  await commit(shared.root);
  const project = new TestProject({
    ".gitignore": "AGENTS.md\n",
    "AGENTS.md": "generated",
    ...scenarios({ a: HELLO }),
  });
  await run(project.root, "init -q", `submodule -q add ${shared.root} .claude/skills`);
  await commit(project.root);
  project.write({ ".claude/skills/bills/SKILL.md": skill("new") });
  await commit(project.path(".claude/skills"));
  const plan = await planIn(project.root, { refs: ["HEAD"] });
  expect(textsOf(plan, ".claude/skills/bills/SKILL.md")).toEqual([skill("old"), skill("new")]);
  expect([textsOf(plan, "AGENTS.md"), plan.sides[0].revisedFiles]).toEqual([
    ["generated", "generated"],
    [".claude/skills/bills/SKILL.md"],
  ]);
});

test("--ref says when nothing differs", async () => {
  const project = new TestProject({ "AGENTS.md": "Be brief.", ...scenarios({ a: HELLO }) });
  await commit(project.root);
  expect((await planIn(project.root, { refs: ["HEAD"] })).notes).toEqual([
    expect.stringContaining("same prompt files"),
  ]);
});

test("--without takes out a skill's folder, and a file under each of its names", async () => {
  const project = new TestProject({
    "conduct.yaml": { fixture: "." },
    "CLAUDE.md": "Be brief.",
    ...scenarios({ a: HELLO }),
    ".claude/skills/bills/SKILL.md": skill(""),
    ".claude/skills/bills/sum.sh": "echo 3",
  });
  symlinkSync("CLAUDE.md", project.path("AGENTS.md"));
  await commit(project.root);
  const plan = await planIn(project.root, { without: ["AGENTS.md", ".claude/skills/bills"] });
  for (const path of ["AGENTS.md", "CLAUDE.md"])
    expect(textsOf(plan, path)).toEqual([undefined, "Be brief.", "Be brief."]);
  expect(textsOf(plan, ".claude/skills/bills/sum.sh")).toEqual(["echo 3", undefined, "echo 3"]);
});

test("--without says when the runtime falls back on another file", async () => {
  const files = { "conduct.yaml": { fixture: "." }, "AGENTS.md": "Be brief.", "CLAUDE.md": "Be brief." };
  const project = new TestProject({ ...files, ...scenarios({ a: HELLO }) });
  await commit(project.root);
  expect((await planIn(project.root, { without: ["AGENTS.md"] })).notes[0]).toContain("reads CLAUDE.md instead");
});

test("a side without the agent under test is refused by name", async () => {
  const project = new TestProject({
    "conduct.yaml": { agent: "dev" },
    "agents/dev.md": "Work.",
    ...scenarios({ a: HELLO }),
  });
  await expect(planIn(project.root, { without: ["agents/dev.md"] })).rejects.toThrow(
    /"without agents\/dev.md" cannot be played.*no agent "dev"/,
  );
});

test.skipIf(lacksRuntime("codex"))("runtimes are judged with one value of `looking`", async () => {
  const script = [{ bash: { command: "ls" } }, { read: { filePath: ".opencode/context/a.md" } }];
  const project = new TestProject({
    "context/a.md": "Text.\n",
    ...scenarios({ a: { ...HELLO, contextFile: "a.md", script } }),
  });
  const passes = async () =>
    (await project.conduct("compare", "--runtime", "opencode", "--runtime", "codex", "--json")).json.sides.map(
      (side) => side.passes,
    );
  expect(await passes()).toEqual([1, 1]);
  project.write({ "conduct.yaml": { looking: "executes" } });
  expect(await passes()).toEqual([0, 0]);
});
