// `gate --changed`: what a baseline records of each scenario's reach, and what an edit then plays.
import { cpSync, rmSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { shippedFile } from "../../base/files/shipped.ts";
import { lacksRuntime } from "../../dev/testing/programs.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { calling, STAND_IN_MODEL, standIn } from "../../dev/testing/stand-in.ts";
import { loadProject } from "../../project/project.ts";
import { RUNTIMES } from "../../runtimes/index.ts";
import { readBaseline } from "../../store/baseline.ts";
import { changesSince } from "./changes.ts";
import { planGate } from "./gate.ts";

const skill = (description, body) => `---\nname: bills\ndescription: ${description}\n---\n${body}\n`;
const CONTEXT = ".opencode/context";
const doing = (...script) => ({ prompt: "Do it.", behavior: { requiresContext: false, maxToolCalls: 9 }, script });
const statuses = ({ gate }) => Object.fromEntries(gate.scenarios.map(({ id, status }) => [id, status]));

function copyOf(project) {
  const copy = new TestProject();
  cpSync(project.root, copy.root, { recursive: true });
  return copy;
}

describe.each(RUNTIMES.map(({ name }) => name))("on %s", (runtime) => {
  const skills = runtime === "codex" ? ".agents/skills/bills" : ".claude/skills/bills";
  const instructions = runtime === "claude-code" ? "CLAUDE.md" : "AGENTS.md";
  const project = new TestProject({
    "conduct.yaml": { runtime },
    [instructions]: "Be brief.\n",
    [`${skills}/SKILL.md`]: skill("Sends bills.", "Add with care."),
    [`${skills}/sum.sh`]: "echo 3\n",
    ...Object.fromEntries(["required", "read", "notes/found", "idle"].map((name) => [`context/${name}.md`, "Text.\n"])),
    "evals/fixtures/app/a.txt": "a\n",
    ...scenarios({
      required: { prompt: "Do it.", contextFile: "required.md", script: [{ say: "No." }] },
      read: doing({ read: { filePath: `${CONTEXT}/read.md` } }),
      searched: doing({ grep: { pattern: "Nothing", path: `${CONTEXT}/notes` } }),
      skill: doing({ skill: { name: "bills" } }),
      ran: doing({ bash: { command: `sh ${skills}/sum.sh` } }),
      quiet: { ...doing({ say: "Hello." }), fixture: "evals/fixtures/app" },
      guarded: { ...doing({ say: "Hello." }), guard: true, rules: [{ use: "no-force-push", guard: "block" }] },
    }),
  });
  const skip = lacksRuntime(runtime);
  beforeAll(() => skip || project.conduct("baseline"), 180_000);
  const ALL = ["guarded", "quiet", "ran", "read", "required", "searched", "skill"];

  test.skipIf(skip).each([
    ["nothing", {}, []],
    ["only line ends", { [instructions]: "Be brief.\r\n", "context/read.md": "Text.\r\n" }, []],
    ["other source", { "src/a.ts": "export {};\n" }, []],
    ["a required file", { "context/required.md": "Other.\n" }, ["required"]],
    ["a file that was read", { "context/read.md": "Other.\n" }, ["read"]],
    ["a file that was searched", { "context/notes/found.md": "Other.\n" }, ["searched"]],
    ["a skill's body", { [`${skills}/SKILL.md`]: skill("Sends bills.", "Guess.") }, ["ran", "skill"]],
    ["a skill's script", { [`${skills}/sum.sh`]: "echo 4\n" }, ["ran"]],
    ["a fixture", { "evals/fixtures/app/a.txt": "b\n" }, ["quiet"]],
    ["a scenario", scenarios({ read: doing({ say: "No." }) }), ["read"]],
    ["a skill's description", { [`${skills}/SKILL.md`]: skill("Sends letters.", "Add with care.") }, ALL],
    ["the instructions", { [instructions]: "Ramble.\n" }, ALL],
    ["conduct.yaml", { "conduct.yaml": { runtime, contextLasts: "session" } }, ALL],
    ["an added file", { "context/new.md": "New.\n" }, ALL],
    ["a removed file", { "context/idle.md": null }, ALL],
  ])("a change of %s", async (_, files, played) => {
    const copy = copyOf(project);
    for (const [file, content] of Object.entries(files))
      if (content === null) rmSync(copy.path(file));
      else copy.write({ [file]: content });
    const loaded = await loadProject(copy.root);
    const baseline = readBaseline(loaded, runtime);
    const { planned, candidates } = await planGate(loaded, baseline, {}, {});
    const { unreached } = changesSince(baseline, planned, candidates);
    expect(ALL.filter((id) => !unreached.has(`evals/${id}.yaml`))).toEqual(played);
  });

  test.skipIf(skip)(
    "the gate names a changed version, and cannot tell against another runtime's baseline",
    async () => {
      const file = runtime === "opencode" ? "evals/baseline.json" : `evals/baseline.${runtime}.json`;
      const baseline = JSON.parse(project.read(file));
      const older = copyOf(project).write({
        [file]: JSON.stringify({ ...baseline, runtimeVersions: { [runtime]: "0.0.1" } }),
      });
      const { code, json } = await older.conduct("gate", "--changed", "quiet.yaml", "--json");
      expect([code, statuses(json)]).toEqual([0, { quiet: "held" }]);
      expect(json.gate.notes).toEqual([
        expect.stringContaining(`${runtime} (0.0.1, now ${baseline.runtimeVersions[runtime]})`),
      ]);
      const other = RUNTIMES.find(({ name }) => name !== runtime && !lacksRuntime(name))?.name;
      if (other)
        expect(await project.conduct("gate", "--runtime", other)).toMatchObject({
          code: 3,
          stdout: expect.stringContaining(`of another runtime, ${runtime}`),
        });
    },
  );
});

describe("with a stand-in for a real model, and a grader", async () => {
  const provider = await standIn(({ turns: [turn], step }) =>
    turn === "Review." && step === 0 ? calling("read", { filePath: `${CONTEXT}/review.md` }) : { say: "Done." },
  );
  const project = new TestProject({
    "conduct.yaml": { model: STAND_IN_MODEL, grader: STAND_IN_MODEL, opencode: provider.opencode },
    "context/review.md": "Look twice.\n",
    "context/idle.md": "Nothing.\n",
    ...scenarios({ review: { prompt: "Review." }, hello: { prompt: "Hello." } }),
  });
  const gate = (files, ...args) =>
    copyOf(project)
      .write(files)
      .conduct("gate", "--changed", "--json", ...args);
  beforeAll(async () => {
    await project.conduct("baseline", "--repeat", "1");
    const counts = project.read("evals/baseline.json").replaceAll(/("passes"|"trials"): 1,/g, "$1: 30,");
    project.write({ "evals/baseline.json": counts });
  }, 120_000);

  test("with nothing changed it passes at once, and says that it played nothing", async () => {
    const asked = provider.requests.length;
    const { code, json } = await gate({});
    expect([code, json.gate.notes]).toEqual([0, [expect.stringMatching(/^Nothing was played/)]]);
    expect(provider.requests.length).toBe(asked);
  });

  test("it plays only what an edit reaches", async () => {
    const { code, json } = await gate({ "context/review.md": "Look thrice.\n" });
    expect([code, statuses(json)]).toEqual([0, { hello: "unreached", review: "held" }]);
  });

  test("a changed file that nothing reaches is no pass", async () => {
    const { code, json } = await gate({ "context/idle.md": "Something.\n" });
    expect([code, json.trials, json.gate.doubts]).toEqual([
      3,
      [],
      [expect.stringMatching(/untested.*context\/idle.md/)],
    ]);
  });

  test("a baseline of the first format does not say what is reached, so everything is played", async () => {
    const { model, selection, fingerprints, scenarios: entries } = JSON.parse(project.read("evals/baseline.json"));
    const old = entries.map(({ reached, grading, ...entry }) => entry);
    const baseline = JSON.stringify({ version: 1, model, selection, fingerprints, scenarios: old });
    const { code, json } = await gate({ "evals/baseline.json": baseline }, "--grader", "none");
    expect([code, statuses(json)]).toEqual([0, { hello: "held", review: "held" }]);
  });

  test("another grader is a change", async () => {
    const { json } = await gate({}, "--grader", "none", "hello.yaml");
    expect(json.gate).toMatchObject({
      scenarios: [{ status: "held", edited: true }],
      notes: [expect.stringContaining("grader")],
    });
  });
});

test("in this repository, an edit of the review workflow plays at most a third of a full gate's trials", async () => {
  const project = TestProject.withAgents();
  for (const path of ["conduct.yaml", "evals/developer", "evals/fixtures"])
    cpSync(shippedFile(path), project.path(path), { recursive: true });
  const full = (await project.conduct("baseline", "--json")).json.trials;
  project.write({ "context/core/workflows/review.md": "Look twice.\n" });
  const { trials } = (await project.conduct("gate", "--changed", "--json")).json;
  expect(trials.map(({ scenario }) => scenario)).toContain("ctx-review-001");
  expect(trials.length).toBeLessThanOrEqual(full.length / 3);
}, 180_000);
