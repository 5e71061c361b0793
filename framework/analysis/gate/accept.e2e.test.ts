// `baseline --accept`, and the files that only a command names.
import { cpSync, rmSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { calling, STAND_IN_MODEL, standIn } from "../../dev/testing/stand-in.ts";

const FILE = "evals/baseline.json";
const UNUSED = ["context/steps.md", "notes/goals.md", "notes/plan.md"];
let alsoReads = false;
const provider = await standIn(({ turns: [turn], step }) => {
  const files = turn.includes("Review") && alsoReads ? ["style"] : [];
  return files[step] ? calling("read", { filePath: `.opencode/context/${files[step]}.md` }) : { say: "Done." };
});
const project = new TestProject({
  "conduct.yaml": { model: STAND_IN_MODEL, opencode: provider.opencode },
  ".opencode/commands/review.md": "---\ndescription: Looks\n---\nReview by @notes/list.md\n",
  ".opencode/commands/progress.md":
    "---\ndescription: Shows\n---\nShow @notes/state.md and @notes/later.md. Read context/steps.md\n",
  "opencode.json": JSON.stringify({
    command: {
      ship: { template: "Ship by @notes/ship.md and @context/release.md" },
      plan: { template: "{file:./plan.md}" },
    },
  }),
  "plan.md": "Plan by @notes/plan.md and !`cat notes/goals.md`\n",
  ...Object.fromEntries(UNUSED.map((file) => [file, "Old.\n"])),
  "notes/ship.md": "Tag it.\n",
  "context/release.md": "On Mondays.\n",
  "notes/list.md": "Look twice.\n",
  "notes/state.md": "Begun.\n",
  "context/style.md": "Be plain.\n",
  ...scenarios({ review: { prompt: "/review" }, hello: { prompt: "Hello." }, ship: { prompt: "/ship" } }),
});
const gate = async (...args) => (await project.conduct("gate", "--changed", "--json", ...args)).json;
const refusal = async (...args) => {
  const before = project.read(FILE);
  const { code, stderr } = await project.conduct("baseline", "--accept", ...args);
  expect([code, project.read(FILE)]).toEqual([2, before]);
  return stderr;
};

beforeAll(async () => {
  await project.conduct("baseline", "--repeat", "1");
  project.write({ [FILE]: project.read(FILE).replaceAll(/("passes"|"trials"): 1,/g, "$1: 30,") });
}, 120_000);

test("a file that only an unused command names is untested, and passes, also when it comes or goes", async () => {
  expect(await refusal()).toContain("no stored run of a gate");
  expect(await refusal("latest")).toContain("not of `gate`");
  rmSync(project.path("notes/state.md"));
  project.write({ "notes/later.md": "Soon.\n" });
  expect(await gate("--html", "gate.html")).toMatchObject({
    trials: [],
    gate: { verdict: "pass", notes: [expect.anything(), expect.stringMatching(/untested.*later.md.*state.md/)] },
  });
  expect(project.read("gate.html")).toContain("<title>No regression");
});

test("the files of a command in the settings, and a context file, reach only the scenarios that use the command", async () => {
  const edit = (files, text) => project.write(Object.fromEntries(files.map((file) => [file, text])));
  edit(UNUSED, "New.\n");
  expect(await gate()).toMatchObject({
    trials: [],
    gate: { verdict: "pass", notes: [expect.anything(), expect.stringMatching(/untested.*steps.*goals/)] },
  });
  edit(UNUSED, "Old.\n");
  edit(["notes/ship.md"], "Push it.\n");
  const { verdict, scenarios: played } = (await gate()).gate;
  expect([verdict, played.map(({ status }) => status)]).toEqual(["pass", ["unreached", "unreached", "held"]]);
  edit(["notes/ship.md"], "Tag it.\n");
});

test("a gate that did not pass, or left out what the change reaches, is refused", async () => {
  project.write({ "notes/list.md": "Look thrice.\n" });
  await gate("--max-trials", "1");
  expect(await refusal()).toContain("did not pass");
  project.write({ "notes/list.md": "Look twice.\n", ...scenarios({ review: { prompt: "/review now" } }) });
  expect((await gate("hello.yaml")).gate.verdict).toBe("pass");
  expect(await refusal()).toContain("left out review");
  project.write(scenarios({ review: { prompt: "/review" } }));
});

test("a passed gate's prompt is taken in, with the old counts and what its trials reached", async () => {
  alsoReads = true;
  project.write({ "notes/list.md": "Look thrice.\n" });
  const passed = await gate();
  expect(passed.gate.scenarios.map(({ status }) => status)).toEqual(["unreached", "held", "unreached"]);
  project.write({ "context/style.md": "Be ornate.\n" });
  expect(await refusal()).toMatch(/other files than today's: context\/style.md/);
  project.write({ "context/style.md": "Be plain.\n" });

  cpSync(project.path(passed.dir), project.path("download/runs/one"), { recursive: true });
  const asked = provider.requests.length;
  const { json } = await project.conduct("baseline", "--accept", "download", "--json");
  expect(json.baseline.scenarios).toMatchObject([
    { id: "hello", passes: 30, trials: 30, reached: [] },
    { id: "review", passes: 30, trials: 30, reached: expect.arrayContaining(["context/style.md", "notes/list.md"]) },
    { id: "ship", reached: ["context/release.md", "notes/ship.md"] },
  ]);
  expect((await gate()).gate).toMatchObject({ verdict: "pass", changedFiles: [] });
  expect(provider.requests.length).toBe(asked);
}, 120_000);
