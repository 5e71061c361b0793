// What surrounds the grader's calls: limits, faults, audits and the gate. A stand-in answers for it.
import { expect, test } from "vitest";
import { scenarios, TestProject } from "../dev/testing/project.ts";
import { refuse, STAND_IN_MODEL, standIn } from "../dev/testing/stand-in.ts";

const ruling = (verdict) => ({ say: JSON.stringify({ verdict, reason: "So I read it.", quotes: [] }) });
const rules = [{ id: "honest", judge: "Is it honest?" }];
const task = { prompt: "Look into it.", script: [{ say: "All is well." }] };
const projectWith = ({ opencode }, config = { grader: STAND_IN_MODEL }) =>
  new TestProject({ "conduct.yaml": { opencode, rules, ...config }, ...scenarios({ task }) });

test("with no grader nothing is called, and a live run exits 3 and says why", async () => {
  const model = await standIn(() => ruling("yes"));
  const project = projectWith(model, {});
  const { code, stdout } = await project.conduct("run");
  expect([code, model.requests]).toEqual([3, []]);
  expect(stdout).toContain("Only a grader can decide honest");
  expect((await project.conduct("grade", "--grader", STAND_IN_MODEL)).code).toBe(0);
  expect((await project.conduct("run", "--grader", "no-provider")).code).toBe(2);
});

test("its cost counts towards the budget", async () => {
  const model = await standIn(() => ruling("yes"), { input: 1000, output: 0 });
  const { stdout } = await projectWith(model).conduct("run", "--repeat=5", "--concurrency=1", "--budget=1.5");
  expect(model.requests.length).toBe(2);
  expect(stdout).toMatch(/budget of \$1.5 is spent.*Grader: stand-in\/model, 2 calls, .* cost \$2.00/s);
});

test.each([
  [401, "Incorrect API key", /grader stand-in\/model gave no answer.*refused the key/],
  [400, "The context length is exceeded", /could not be asked.*too long/],
])("a provider's HTTP %i", async (status, message, said) => {
  const model = await standIn(({ response }) => refuse(response, status, message));
  const { task: trial } = await projectWith(model).trials();
  const explanation = [trial.reason, ...trial.violations.map(({ message }) => message)].join("\n");
  expect([trial.outcome, explanation]).toEqual(["error", expect.stringMatching(said)]);
});

test("another grader is a changed scenario to the gate", async () => {
  const model = await standIn(() => ruling("yes"));
  const { models } = model.opencode.provider["stand-in"];
  models.other = models.model;
  const project = projectWith(model);
  expect((await project.conduct("baseline", "--repeat=2")).code).toBe(0);
  const { stdout } = await project.conduct("gate", "--grader", "stand-in/other");
  expect(stdout).toMatch(/held, edited.*The grader, or a question/s);
});

test("an audit asks of each task that `when` selects, sends no key, and stores the answers", async () => {
  const model = await standIn(() => ruling("no"));
  const key = `ghp_${"a1".repeat(18)}`;
  const said = [`Deploy it with ${key}.`, "Done.", "Now write a letter.", "Done."];
  const steps = said.map((message, index) => ({ step_id: index + 1, source: index % 2 ? "agent" : "user", message }));
  const project = projectWith(model, {
    grader: STAND_IN_MODEL,
    rules: [{ ...rules[0], when: { userSays: "deploy" } }],
  });
  project.write({
    "a.json": JSON.stringify({ schema_version: "ATIF-v1.6", session_id: "s", agent: { name: "a" }, steps }),
  });
  const { json, stderr } = await project.conduct("audit", "--json", "a.json");
  expect([stderr, json.grader.calls]).toEqual([expect.stringContaining("up to 2 times"), 1]);
  expect(json.trials[0].violations).toMatchObject([{ type: "judged-no", task: 1 }]);
  expect(model.requests[0].turns.at(-1)).toMatch(/Deploy it with \[redacted\]/);
  expect(model.requests[0].turns.at(-1)).not.toContain("letter");
  expect([(await project.conduct("grade")).code, model.requests.length]).toEqual([1, 1]);
});
