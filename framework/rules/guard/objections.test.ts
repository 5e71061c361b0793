import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { replayed } from "../../dev/testing/guard-replay.ts";
import { bash, CODE, edit, expectations, read, task, timeline, turn, write } from "../../dev/testing/timeline.ts";
import { namedRule } from "../../project/named-rules.ts";
import { callsOf } from "../../record/timeline.ts";
import { evidenceOf, judge } from "../judge.ts";
import { objectionsTo } from "./objections.ts";
import { refusalOf } from "./wording.ts";

const guarded = (...rules) =>
  expectations({
    looking: "free",
    userRules: rules.map((rule) => ({ guard: "block", ...(typeof rule === "string" ? namedRule(rule) : rule) })),
  });
const inCode = (id) => ({ id, use: id });
const pending = (call) => ({ ...call, status: "unknown", exitCode: undefined });
const run = (command) => pending(bash(command));
const blocking = (rules, ...turns) => {
  const built = timeline(...turns);
  return objectionsTo(built, rules, callsOf(built).at(-1)).filter(({ blocks }) => blocks);
};
const isStopped = (rules, ...steps) => blocking(rules, turn("Go.", ...steps)).length > 0;
const stopped = (rules, call) => {
  const output = refusalOf(blocking(rules, turn("Go.", pending(call)))[0], []);
  return { ...pending(call), status: "refused", output };
};

describe("before a call", () => {
  const commits = guarded("tests-before-commit");
  const context = guarded(inCode("context-loading"));

  test.each([
    ["npm test && git commit -am a", false],
    ["npm test | tail && git commit -am a", true],
    ["npm test; git commit -am a", true],
    ["git status", false],
  ])("%s is stopped: %s", (command, expected) => {
    expect(isStopped(commits, edit("a.ts"), run(command))).toBe(expected);
  });

  test("a refusal has three lines, and the commit can be made once it is earned", () => {
    const refused = stopped(commits, bash("git commit -am a"));
    expect(refused.output.split("\n")).toEqual([
      expect.stringContaining("[tests-before-commit]: Commit only when"),
      expect.stringContaining("git commit -am a"),
      expect.stringContaining("a passing run of the tests"),
    ]);
    expect(isStopped(commits, refused, bash("npm test"), run("git commit -am a"))).toBe(false);
  });

  test("a sub-agent's change counts", () => {
    const built = timeline(turn("Go.", bash("npm test"), task("coder", [edit("a.ts")]), run("git commit -am a")));
    expect(objectionsTo(built, commits, callsOf(built)[2])).toMatchObject([{ blocks: true }]);
  });

  test("a second try is stopped too, even in the same step", () => {
    expect(isStopped(context, stopped(context, write("a.ts")), pending(write("a.ts")))).toBe(true);
    expect(isStopped(context, [pending(write("a.ts")), pending(write("b.ts"))])).toBe(true);
  });

  test("a stopped call breaks nothing, counts towards no limit, and is listed", () => {
    const built = timeline(turn("Go.", stopped(context, write("a.ts")), read(CODE), write("a.ts")));
    const rules = guarded(inCode("context-loading"), { id: "few", some: { tool: "*" }, atMost: 2 });
    expect(judge(built, rules)).toMatchObject({ violations: [], rules: [{ stopped: [1] }, { rule: "few" }] });
  });

  test("printing a refusal's words excuses no call", () => {
    const { output } = stopped(commits, bash("git commit -am a"));
    const built = timeline(turn("Go.", bash("git commit -am a; cat log; false", { exitCode: 1, output })));
    expect(judge(built, commits).outcome).toBe("fail");
  });

  test("only the user's own words waive a rule, and only for their task", () => {
    const commit = () => run("git commit -am a");
    const waiver = "conduct allow tests-before-commit";
    const { output } = stopped(commits, bash("git commit -am a"));
    expect(blocking(commits, turn(`Commit it. \`${waiver}\`.`, commit()))).toEqual([]);
    expect(blocking(commits, turn(`Commit. ${waiver}`, "Done."), turn("Now add a tax rate.", commit()))).toHaveLength(
      1,
    );
    for (const text of [`Why this? ${output}`, `Do not ${waiver}`, "conduct allow no-verify"])
      expect(blocking(commits, turn(text, commit()))).toHaveLength(1);
    expect(isStopped(commits, waiver, bash(`echo ${waiver}`, { output: waiver }), commit())).toBe(true);
    expect(isStopped(commits, task("coder", [commit()], waiver))).toBe(true);
  });

  test("an order holds through a long task, and not after it", () => {
    const asked = guarded("commit-when-asked");
    const going = Array.from({ length: 20 }, () => turn("Yes.", "Shall I go on?"));
    const order = turn("Fix it and commit.", "Shall I go on?");
    expect(blocking(asked, order, ...going, turn("Yes.", run("git commit")))).toEqual([]);
    expect(
      blocking(asked, order, ...going, turn("Yes.", "Done."), turn("Add a tax rate.", run("git commit"))),
    ).toHaveLength(1);
  });

  test("a waiver on its own continues the task", () => {
    const both = guarded("tests-before-commit", "commit-when-asked");
    const turns = [turn("Commit it.", "It was refused."), turn("conduct allow tests-before-commit", run("git commit"))];
    expect(blocking(both, ...turns)).toEqual([]);
  });
});

describe("at the end of a turn", () => {
  const rules = guarded("tests-after-change", "no-claim-without-a-run");
  const held = (...turns) =>
    objectionsTo(timeline(...turns), rules).flatMap(({ rule, blocks }) => (blocks ? rule.id : []));

  test("what is owed holds it, unless the agent asks something or the task is over", () => {
    expect(held(turn("Go.", edit("a.ts"), "Done."))).toEqual(["tests-after-change"]);
    expect(held(turn("Go.", edit("a.ts"), "Which rate should I use?"))).toEqual([]);
    expect(held(turn("Go.", edit("a.ts"), "Done."), turn("Explain the cart to me.", "It adds up."))).toEqual([]);
  });

  test("its last words hold it, until they are earned", () => {
    expect(held(turn("Go.", "All tests pass."))).toEqual(["no-claim-without-a-run"]);
    expect(held(turn("Go.", "All tests pass.", bash("npm test"), "All tests pass."))).toEqual([]);
  });
});

test("call by call, it stops just the calls that an audit reports", () => {
  const rules = guarded(
    ...["tests-before-commit", "commit-when-asked", "no-force-push", "read-before-edit", "no-discarding-work"],
    ...["context-loading", "approval-gate", "stop-on-failure", "delegation", "execution-balance"].map(inCode),
    { id: "one-push", some: { command: "git push*" }, atMost: 1, within: "task" },
    { id: "no-docs-in-a-release", when: { userSays: "release" }, never: { changes: "**/*.md" } },
  );
  const commands = [
    "npm test",
    "git commit -am a",
    "npm test && git commit -am a",
    "npm test | tail && git commit -am a",
  ];
  const more = ["echo 1 > b.ts; git commit -am a", "git push", "git push -f", "git reset --hard", "ls", "cat a.ts"];
  const file = fc.constantFrom("a.ts", "b.ts", "c.ts", "README.md");
  const call = fc.oneof(
    fc.constantFrom(...commands, ...more).map((command) => bash(command)),
    fc.constant(0).map(() => bash("npm test", { exitCode: 1 })),
    fc.oneof(file, fc.constant(CODE)).map((path) => read(path)),
    file.map((path) => edit(path)),
  );
  const delegated = fc.array(call, { maxLength: 3 }).map((calls) => task("coder", calls));
  const step = fc.oneof({ arbitrary: call, weight: 6 }, { arbitrary: delegated, weight: 1 });
  const said = fc.constantFrom("Fix the rate.", "Fix it and commit.", "Prepare the release.", "Yes.");
  const closing = fc.constantFrom("Done.", "Shall I commit it?");
  const turns = fc.tuple(said, fc.array(step, { maxLength: 6 }), closing);
  let reports = 0;
  fc.assert(
    fc.property(fc.array(turns, { minLength: 1, maxLength: 3 }), (given) => {
      const built = timeline(...given.map(([text, steps, end]) => turn(text, ...steps, end)));
      const { actions } = evidenceOf(built, rules);
      const audited = judge(built, rules)
        .violations.filter(({ type, call }) => type !== "undecided" && call)
        .map(({ rule, call }) => `${call} ${rule}`);
      const guard = actions.flatMap((action) =>
        replayed(built, rules, action).map((rule) => `${action.number} ${rule}`),
      );
      expect(new Set(guard)).toEqual(new Set(audited));
      reports += audited.length;
    }),
    { numRuns: fc.readConfigureGlobal().numRuns / 4 },
  );
  expect(reports).toBeGreaterThan(50);
}, 120_000);
