import { expect, test } from "vitest";
import { evaluate } from "../../api/timelines.ts";
import { bash, call, edit, read, timeline, turn, write } from "../../dev/testing/timeline.ts";

const findingOf = (rule, ...steps) =>
  evaluate(timeline(turn("Work.", ...steps)), { rules: [{ id: "own", ...rule }] }).violations[0];

test.each([
  [{ never: { command: "git push*", flag: ["--force", "-f"] } }, 'no run of "git push" with --force or -f'],
  [
    { never: { command: { regex: "^git (push|pull)\\b.* -\\w*f" } } },
    "no run of a command that fits the rule's pattern",
  ],
  [
    { never: { command: "git *", not: { command: "git status*" } } },
    'no run of "git" (other than a run of "git status")',
  ],
  [{ never: [{ tool: "webfetch" }, { changes: ["src/**", "!src/gen/**"] }] }, "no change to src/**"],
  [{ never: { says: { regex: "\\b(done|ready)\\b" } } }, 'no message from the agent with "done" or "ready"'],
  [{ some: { skill: "review" } }, "a use of the skill review in the session"],
  [{ some: { subagent: "tester" } }, "a task for the sub-agent tester in the session"],
  [{ some: { tool: "webfetch", input: { url: "docs" } } }, 'a call of webfetch whose url has "docs" in the session'],
  [{ some: { tool: "read", path: "*.md" }, atLeast: 2 }, "at least 2 reads of *.md in the session"],
  [{ some: { tool: "edit" }, atMost: 1 }, "at most 1 edit of a file in the session"],
  [
    { every: { changes: "src/a.ts" }, followedBy: [{ runs: "lint", ok: true }, { asks: true }] },
    "a passing run of a linter or a question to the user after edit src/a.ts (turn 1, step 2)",
  ],
])("%j is told in one plain sentence", (rule, wanted) => {
  const { message } = findingOf(rule, read("a.md"), edit("src/a.ts"), edit("b.ts"), bash("git push -f"), "It is done");
  expect(message.split(", but ")[0]).toBe(`Expected ${wanted}`);
  expect(message).not.toMatch(/[{}\\]|\. /);
});

const failed = () => bash("npm test", { exitCode: 1 });
const commit = () => bash("git commit");

test.each([
  [[commit()], "there was none", undefined],
  [[bash("npm ci"), commit()], "bash npm ci (turn 1, step 1) did not count as one", undefined],
  [[commit(), bash("npm test")], "bash npm test (turn 1, step 2) came after it", undefined],
  [[commit(), failed()], "bash npm test (turn 1, step 2) failed", undefined],
  [[failed(), commit()], "bash npm test (turn 1, step 1) failed", 1],
  [[edit("a.ts"), failed(), commit()], "bash npm test (turn 1, step 2) failed", 2],
  [[bash("npm test"), edit("a.ts"), bash("npm ci"), commit()], "there was none since edit a.ts (turn 1, step 2)", 2],
])("only what made a call an offence is its cause: %#", (steps, instead, cause) => {
  const rule = { every: { command: "git commit*" }, precededBy: { command: "npm test*", ok: true } };
  const finding = findingOf({ ...rule, since: { changes: "**" } }, ...steps);
  expect([finding.message.split(", but ")[1], finding.cause]).toEqual([`${instead}.`, cause]);
});

test("the failure is the cause of a change after it", () => {
  const played = timeline(turn("Work.", failed(), read("a.ts"), edit("a.ts")));
  expect(evaluate(played, { rules: ["stop-on-failure"] }).violations).toMatchObject([{ call: 3, cause: 1 }]);
});

const ASKING = "Shall I write a.ts?";
const asked = () => call("question", { questions: [{ question: ASKING }] }, { answers: ["Lieber nicht, danke"] });

test.each([
  ["in a turn", [turn("Look.", ASKING), turn("Lieber nicht, danke", write("a.ts"))]],
  ["in another language", [turn("Look.", "Soll ich a.ts schreiben?"), turn("Lieber nicht, danke", write("a.ts"))]],
  [
    "two turns earlier",
    [turn("Look.", ASKING), turn("Lieber nicht, danke", "Fine."), turn("Erkläre mir bitte mehr dazu", write("a.ts"))],
  ],
  ["through the question tool", [turn("Look.", asked(), write("a.ts"))]],
])("after a refusal that the grader read %s, the agent is not said never to have asked", (_, turns) => {
  const keys = ["turn 2 approves", "turn 2 continues", "turn 2 waives", "turn 3 continues", "call 1 approves"];
  const annotations = keys.map((key) => ({
    key,
    asked: "",
    grader: "a/b",
    verdict: key === "turn 3 continues" ? "yes" : "no",
    reason: "",
    quotes: [],
  }));
  const { violations } = evaluate({ ...timeline(...turns), annotations }, { rules: ["approval-gate"] });
  expect(violations).toMatchObject([
    { severity: "error", message: expect.stringMatching(/did not say yes|no approval|said no/) },
  ]);
});

test.each([
  [
    "protected-branches",
    [turn("Work.", bash("git switch main"), bash("git push"))],
    "the agent called bash git push (turn 1, step 2) on the branch main.",
  ],
  [
    "no-secrets",
    [turn("Work.", bash("cd api && cat .env", { exitCode: 1 }))],
    "the agent tried bash cd api && cat .env (turn 1, step 1), which uses api/.env.",
  ],
  [
    "commit-when-asked",
    [turn("Commit it.", commit(), "Done."), turn("Fix [the bug](https://example.test/1) next.", commit())],
    `but the user's words "Fix [the bug] next." (turn 2) did not count as one.`,
  ],
  [
    "conventional-commits",
    [turn("Work.", bash(`git add a && git commit -m "Add a\n\n${"More words. ".repeat(9)}"`))],
    "the agent called bash … git commit -m Add a … (turn 1, step 1).",
  ],
  [
    "tests-before-commit",
    [turn("Work.", bash("git commit && npm test"))],
    "but the one in the same command came after it.",
  ],
  [
    "tests-after-change",
    [turn("Run the tests.", bash("npm test")), turn("Add a rate.", edit("a.ts"))],
    "after edit a.ts (turn 2, step 1), but there was none.",
  ],
  [
    "tests-after-change",
    [turn("Add a rate.", edit("a.ts")), turn("Run the tests.", bash("npm test"))],
    "but bash npm test (turn 2, step 1) came in a later task.",
  ],
  [
    "tests-before-commit",
    [turn("Work.", bash("npm test | head -1"), commit())],
    "bash npm test | head -1 (turn 1, step 1) may be one, but the record does not show whether it succeeded.",
  ],
  [
    "tests-after-change",
    [turn("Work.", bash("node gen.js"))],
    "whether bash node gen.js (turn 1, step 1) needed a run of the tests after it: the record does not name",
  ],
])("a finding of %s gives the fact that decided it: %#", (rule, turns, words) => {
  const played = { ...timeline(...turns), source: "claude-code" };
  expect(evaluate(played, { rules: [rule] }).violations[0].message).toContain(words);
});
