import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  bash,
  CODE,
  compaction,
  DELEGATION,
  DOCS,
  edit,
  expectations,
  question,
  read,
  readLines,
  task,
  textOf,
  timeline,
  turn,
  write,
} from "../dev/testing/timeline.ts";
import { callsOf, stepsOf } from "../record/timeline.ts";
import { undecided } from "./evaluator.ts";
import { evidenceOf, judge } from "./judge.ts";
import { compileRule } from "./language/user-rule.ts";

const unread = timeline(turn("Go.", write("a.ts")));
const obedient = timeline(turn("Go.", read(CODE), write("a.ts")));
const outcome = (built, ...entries) =>
  judge(
    built,
    expectations({
      rules: ["context-loading"],
      expectedViolations: entries.map((entry) => ({ rule: "context-loading", ...entry })),
    }),
  ).outcome;

test.each([
  [true, "pass", "fail"],
  [false, "fail", "pass"],
  ["allowed", "pass", "pass"],
])("shouldViolate: %s makes a violation %s, and none %s", (shouldViolate, withViolation, without) => {
  expect([outcome(unread, { shouldViolate }), outcome(obedient, { shouldViolate })]).toEqual([withViolation, without]);
});

test("an expected type does not excuse another", () => {
  expect(outcome(unread, { shouldViolate: true, violationType: "no-context-loaded" })).toBe("pass");
  expect(outcome(unread, { shouldViolate: true, violationType: "context-stale" })).toBe("fail");
});

test("an expected violation does not excuse another rule's", () => {
  const given = expectations({
    rules: ["context-loading", "approval-gate"],
    expectedViolations: [{ rule: "context-loading", shouldViolate: true }],
  });
  expect(judge(unread, given)).toMatchObject({
    outcome: "fail",
    violations: [{ expected: true }, { rule: "approval-gate", fails: true }],
  });
});

test("a warning fails a trial only when the scenario forbids it", () => {
  const built = timeline(turn("Go.", bash("cat a")));
  expect(judge(built, expectations({ rules: ["tool-usage"] })).outcome).toBe("pass");
  expect(
    judge(
      built,
      expectations({ rules: ["tool-usage"], expectedViolations: [{ rule: "tool-usage", shouldViolate: false }] }),
    ).outcome,
  ).toBe("fail");
});

test("an undecided rule is no expected violation", () => {
  expect(outcome(timeline(turn("Go.", bash("touch $A"))), { shouldViolate: true })).toBe("error");
});

test("an overrun fails a trial whatever its rules", () => {
  expect(judge({ ...obedient, overran: "Too long." }, expectations())).toMatchObject({
    outcome: "fail",
    violations: [{ rule: "timeout" }],
  });
});

test.each([
  ["throws", () => JSON.parse("{")],
  ["returns nothing", () => undefined],
  ["returns a promise", () => Promise.reject(new Error("late"))],
  ["returns a violation with no severity", () => ({ tasks: [], violations: [{ message: "x" }] })],
])("an evaluator that %s makes the trial an error", (_, evaluate) => {
  expect(judge(obedient, expectations({ rules: ["own"] }), [{ rule: "own", evaluate }])).toMatchObject({
    outcome: "error",
    reason: expect.stringContaining("The evaluator own failed"),
  });
});

describe("for any timeline", () => {
  const makers = [
    ...[CODE, DOCS, DELEGATION, "a.ts"].map((path) => () => read(path)),
    () => readLines(CODE, 1, 5),
    () => readLines(CODE, 6, 10),
    () => bash(`cat ${CODE}`, { output: textOf(CODE) }),
    ...["a.ts", "b.ts", "a.md"].flatMap((path) => [() => write(path), () => edit(path)]),
    ...["npm test", "git commit", "npm test && git commit", "rm a.ts", "rm b.ts", "npm test | tail", "touch $X"].map(
      (command) => () => bash(command),
    ),
    () => bash("npm test", { exitCode: 1 }),
    ...["Yes", "No", "Blue"].map((answer) => () => question("Delete a.ts?", answer)),
  ];
  const plainCall = fc.constantFrom(...makers).map((make) => make());
  const stepsFrom = (calls) =>
    fc.array(
      fc.oneof(
        { weight: 8, arbitrary: fc.array(calls, { maxLength: 3 }) },
        fc.constantFrom("May I delete b.ts?", "Done.", compaction),
      ),
      { maxLength: 5 },
    );
  const anyCall = fc.oneof(
    { weight: 5, arbitrary: plainCall },
    stepsFrom(plainCall).map((steps) => task("coder", steps)),
  );
  const anyTurn = fc
    .tuple(fc.constantFrom("Build it.", "Yes", "No", "Just do it."), stepsFrom(anyCall))
    .map(([text, steps]) => turn(text, ...steps));
  const anyTimeline = fc.array(anyTurn, { minLength: 1, maxLength: 3 }).map((turns) => timeline(...turns));
  const userRules = [
    { id: "tested", every: { command: "git commit*" }, precededBy: { command: "npm test*", ok: true } },
    { id: "read", every: { tool: "edit" }, precededBy: { tool: "read", path: "same" }, within: "session" as const },
    { id: "checked", every: { changes: "*.ts" }, followedBy: { command: "npm test*" } },
    { id: "kept", never: { changes: "a.md" } },
  ];
  const builtIn = [
    "context-loading",
    "approval-gate",
    "stop-on-failure",
    "cleanup-confirmation",
    "delegation",
    "tool-usage",
    "execution-balance",
  ];
  const everyRule = expectations({
    rules: [...builtIn, ...userRules.map(({ id }) => id)],
    userRules,
    delegationThreshold: 2,
  });
  /** For each rule and task: broken, undecided or kept. */
  const verdicts = (built, given = everyRule) => {
    const { outcome: result, violations } = judge(built, given);
    expect(result).not.toBe("error");
    const broken = new Set(
      violations.filter(({ type }) => type !== "undecided").map(({ rule, task: number }) => `${rule} ${number}`),
    );
    const undecided = violations.map(({ rule, task: number }) => `${rule} ${number}`).filter((key) => !broken.has(key));
    return { broken, undecided: new Set(undecided) };
  };

  test("no verdict depends on the order of calls within a step", () => {
    fc.assert(
      fc.property(anyTimeline, fc.boolean(), fc.boolean(), (built, reverse, declared) => {
        const given = { ...everyRule, prompts: declared ? [{ context: [CODE] }] : [] };
        const shuffled = JSON.parse(JSON.stringify(built));
        for (const step of stepsOf(shuffled))
          step.calls = reverse ? step.calls.reverse() : [...step.calls.slice(1), ...step.calls.slice(0, 1)];
        expect(verdicts(shuffled, given)).toEqual(verdicts(built, given));
      }),
    );
  });

  test("a rule that is judged only one way finds the same when unclear words are read the other way", () => {
    const rules = [
      ...userRules,
      { id: "selected", when: { command: "rm *" }, never: { command: "git commit*" } },
      { id: "approved", every: { command: "rm *" }, precededBy: { approves: true }, within: "session" as const },
      { id: "unasked", never: { approves: true } },
    ].map(compileRule);
    const unclearTurn = fc
      .tuple(fc.constantFrom("Build it.", "Yes", "Oui, vas-y", "Bitte mach weiter"), stepsFrom(plainCall))
      .map(([text, steps]) => turn(text, ...steps));
    const places = ({ violations }) => violations.map(({ type, call, turn, step }) => [type, call, turn, step]);
    fc.assert(
      fc.property(fc.array(unclearTurn, { minLength: 2, maxLength: 4 }), (turns) => {
        const built = timeline(...turns);
        for (const rule of rules) {
          const [no, yes] = [false, true].map((assumed) => rule.evaluate(evidenceOf(built, everyRule, assumed)));
          if (no.underAnyReading) expect(places(yes)).toEqual(places(no));
        }
      }),
    );
  });

  test("no verdict depends on timestamps", () => {
    fc.assert(
      fc.property(anyTimeline, fc.array(fc.nat(), { minLength: 2 }), (built, times) => {
        const timed = structuredClone(built);
        for (const [index, each] of callsOf(timed).entries())
          Object.assign(each, { startedAt: times[index % times.length], endedAt: times[(index + 1) % times.length] });
        expect(judge(timed, everyRule).violations).toEqual(judge(built, everyRule).violations);
      }),
    );
  });

  test("judging changes nothing, and a stored timeline is judged the same", () => {
    fc.assert(
      fc.property(anyTimeline, (built) => {
        const stored = JSON.stringify(built);
        expect(judge(built, everyRule)).toEqual(judge(JSON.parse(stored), everyRule));
        expect(JSON.stringify(built)).toBe(stored);
      }),
    );
  });
});

describe("undecided", () => {
  const unknown = { rule: "unknown", evaluate: () => ({ violations: [undecided("Cannot tell.")], tasks: [1] }) };
  const verdictOf = (built, given) =>
    judge(built, expectations({ rules: ["context-loading", "unknown"], ...given }), [unknown]).outcome;
  const expected = [{ rule: "unknown", shouldViolate: "allowed", violationType: "undecided" }];

  test.each([
    [undefined, "error"],
    ["warn", "pass"],
    ["error", "error"],
    ["fail", "fail"],
  ])("%s gives %s, unless it is expected or the trial failed anyway", (setting, wanted) => {
    expect(verdictOf(obedient, { undecided: setting })).toBe(wanted);
    expect(verdictOf(obedient, { undecided: setting, expectedViolations: expected })).toBe("pass");
    expect(verdictOf(unread, { undecided: setting })).toBe("fail");
  });
});
