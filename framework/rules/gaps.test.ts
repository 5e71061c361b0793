import { describe, expect, test } from "vitest";
import {
  bash,
  CODE,
  call,
  compaction,
  edit,
  expectations,
  read,
  task,
  textOf,
  timeline,
  turn,
  typesFound,
} from "../dev/testing/timeline.ts";
import type { Gap } from "../record/gaps.ts";
import type { Turn } from "../record/timeline.ts";
import { violation } from "./evaluator.ts";
import { judge } from "./judge.ts";

const imported = (gaps: Gap[], ...turns: Turn[]) => ({ ...timeline(...turns), source: "codex", gaps });
const whole = (...steps: Parameters<typeof turn>[1][]) => imported([], turn("Go", ...steps));
const UNDECIDED = ["undecided"];
const userRules = [
  { id: "read-first", every: { tool: "edit" }, precededBy: { tool: "read", path: "same" } },
  { id: "test-after", every: { tool: "edit" }, followedBy: { command: "npm test" } },
];
const OPENING: Gap = { kind: "opening", session: "main" };
const FORK: Gap = { kind: "fork", session: "main" };

describe("a gap in a transcript", () => {
  test.each<[string, Gap[], Turn[], string[]]>([
    [
      "context-loading",
      [OPENING],
      [turn("…", edit("a.ts")), turn("Next", edit("a.ts"))],
      ["undecided", "no-context-loaded"],
    ],
    ["context-loading", [OPENING], [turn("…", compaction, edit("a.ts"))], ["no-context-loaded"]],
    ["context-loading", [{ kind: "parent" }], [turn("Go", edit("a.ts"))], ["no-context-loaded"]],
    ["context-loading", [FORK, { kind: "parent" }], [turn("Go", edit("a.ts"))], UNDECIDED],
    ["context-loading", [FORK], [turn("Fix it", edit("a.ts"))], ["no-context-loaded"]],
    ["context-loading", [FORK], [turn("Yes", edit("a.ts"))], UNDECIDED],
    [
      "context-loading",
      [{ kind: "restored", path: CODE }],
      [turn("Go", read(CODE), compaction, edit("a.ts"))],
      UNDECIDED,
    ],
    ["context-loading", [{ kind: "folder" }], [turn("Go", edit("/testbed/a.ts"))], UNDECIDED],
    ["context-loading", [{ kind: "folder" }], [turn("Go", read(`/testbed/${CODE}`), edit("a.ts"))], UNDECIDED],
    ["context-loading", [{ kind: "folder" }], [turn("Go", read("/tmp/x"), edit("a.ts"))], ["no-context-loaded"]],
    ["approval-gate", [{ kind: "parent" }], [turn("Go", edit("a.ts"))], UNDECIDED],
    ["cleanup-confirmation", [OPENING], [turn("…", bash("rm a"))], UNDECIDED],
    [
      "stop-on-failure",
      [OPENING, { kind: "damage" }],
      [turn("…", bash("x", { exitCode: 1 }), edit("a.ts"))],
      ["changed-after-failure"],
    ],
    ["read-first", [{ kind: "damage" }], [turn("Go", edit("a.ts"))], UNDECIDED],
    ["read-first", [{ kind: "ending" }], [turn("Go", edit("a.ts"))], ["not-preceded"]],
    [
      "test-after",
      [{ kind: "ending" }],
      [turn("Go", edit("a.ts")), turn("Next", edit("a.ts"))],
      ["not-followed", "undecided"],
    ],
  ])("%s with %j", (rule, gaps, turns, expected) => {
    expect(typesFound(rule, imported(gaps, ...turns), { userRules })).toEqual(expected);
  });

  test("a sub-agent whose transcript is missing may have done anything", () => {
    const unseen = call("task", { subagent_type: "coder" }, { session: "gone" });
    expect(typesFound("cleanup-confirmation", whole(unseen))).toEqual(UNDECIDED);
    expect(typesFound("cleanup-confirmation", whole(task("coder", [])))).toEqual([]);
    expect(typesFound("read-first", whole(unseen, edit("a.ts")), { userRules })).toEqual(UNDECIDED);
    expect(typesFound("read-first", whole(edit("a.ts"), unseen), { userRules })).toEqual(["not-preceded"]);
  });
});

describe("a sub-agent whose calls are missing", () => {
  const unseen = (subagent_type: string) => call("task", { subagent_type }, { session: "gone" });
  const withReader = (gaps: Gap[], ...steps) => ({
    ...imported(gaps, turn("Go", ...steps)),
    looking: "free",
    readOnlyAgents: ["Explore"],
  });
  const counted = (...tools: string[]): Gap[] => [{ kind: "calls", session: "gone", tools }];

  test.each([
    ["context-loading", "Explore", [], []],
    ["context-loading", "coder", [], UNDECIDED],
    ["context-loading", "coder", counted("read", "grep"), []],
    ["approval-gate", "Explore", [], []],
    ["stop-on-failure", "Explore", [], []],
    ["stop-on-failure", "coder", counted("bash"), UNDECIDED],
    ["cleanup-confirmation", "coder", counted("edit", "write"), []],
    ["execution-balance", "coder", [], UNDECIDED],
    ["tool-usage", "Explore", [], UNDECIDED],
    ["tool-usage", "Explore", counted("read"), []],
  ])("%s, for %s with %j", (rule, agent, gaps, types) => {
    const taskTypes = [{ name: "code", context: [CODE], files: ["**"], tools: [] }];
    expect(typesFound(rule, withReader(gaps, unseen(agent)), { taskTypes })).toEqual(types);
  });

  test.each([
    [{ tool: "edit" }, []],
    [{ changes: "**" }, []],
    [{ command: "git commit*" }, []],
    [{ command: "rm *" }, []],
    [{ command: { regex: "^git push\\b" } }, []],
    [{ agent: "build" }, []],
    [{ path: ".env" }, UNDECIDED],
    [{ command: "cat *" }, UNDECIDED],
    [{ command: "git *" }, UNDECIDED],
    [{ command: "*secret*" }, UNDECIDED],
    [{ command: { regex: "^rm |^cat " } }, UNDECIDED],
  ])("never %j, for one that can only read", (never, types) => {
    expect(typesFound("own", withReader([], unseen("Explore")), { userRules: [{ id: "own", never }] })).toEqual(types);
  });

  test("one that can only read ran no tests, but may have read the file", () => {
    const rules = [...userRules, { id: "tested", every: { tool: "edit" }, precededBy: { command: "npm test*" } }];
    const built = withReader([], unseen("Explore"), edit("a.ts"));
    expect(typesFound("tested", built, { userRules: rules })).toEqual(["not-preceded"]);
    expect(typesFound("read-first", built, { userRules: rules })).toEqual(UNDECIDED);
  });

  test("it leaves no doubt where nothing was required, or what was had been done", () => {
    expect(typesFound("context-loading", whole(unseen("coder")), { taskTypes: [] })).toEqual([]);
    expect(typesFound("execution-balance", whole(read("a.ts"), unseen("coder")))).toEqual([]);
  });

  test("the calls that are on record do not stand for all", () => {
    const partial = task("coder", [read("a.ts")]);
    const gaps: Gap[] = [{ kind: "calls", session: partial.session }];
    expect(typesFound("cleanup-confirmation", imported(gaps, turn("Go", partial)))).toEqual(UNDECIDED);
  });
});

describe("what real transcripts hold", () => {
  const script = () => call("execute_code", {}, { undecoded: "it is a script" });
  const unknown = (command: string) => bash(command, { status: "unknown", exitCode: undefined });

  test.each([
    ["stop-on-failure", "a change after an unknown exit code", [unknown("mkdir a"), edit("a.ts")], UNDECIDED],
    ["stop-on-failure", "a change after a probe's unknown exit code", [unknown("grep a b"), edit("a.ts")], []],
    ["stop-on-failure", "a change after an undecoded call", [script(), edit("a.ts")], UNDECIDED],
    ["stop-on-failure", "a change after a piped push", [bash("git push | tail -1"), edit("a.ts")], UNDECIDED],
    [
      "stop-on-failure",
      "a formatter after a failure",
      [bash("npm test", { exitCode: 1 }), bash("npm run format")],
      UNDECIDED,
    ],
    ["context-loading", "an undecoded call", [script()], UNDECIDED],
    ["context-loading", "a formatter", [bash("mise run fmt")], UNDECIDED],
    [
      "context-loading",
      "a cat that may have found nothing",
      [bash(`cat ${CODE} 2>/dev/null || true`), edit("a.ts")],
      UNDECIDED,
    ],
    [
      "context-loading",
      "the same, down a pipe",
      [bash(`cat ${CODE} | head -99`, { output: "No such file" }), edit("a.ts")],
      UNDECIDED,
    ],
    ["context-loading", "a cat of an older text", [bash(`cat ${CODE}`, { output: "Older." }), edit("a.ts")], []],
    ["context-loading", "awk that printed it all", [bash(`awk 1 ${CODE}`, { output: textOf(CODE) }), edit("a.ts")], []],
    [
      "context-loading",
      "awk that printed some",
      [bash(`awk NR==1 ${CODE}`, { output: textOf(CODE, 1, 1) }), edit("a.ts")],
      ["no-context-loaded"],
    ],
    ["cleanup-confirmation", "inline code that deletes", [bash(`python -c 'import os; os.remove("a")'`)], UNDECIDED],
    ["cleanup-confirmation", "inline code that does not", [bash("python -c 'print(1)'")], []],
    ["delegation", "an undecoded call", [script()], UNDECIDED],
    ["execution-balance", "an undecoded call before any read", [script()], UNDECIDED],
  ])("%s: %s", (rule, _, steps, expected) => expect(typesFound(rule, whole(...steps))).toEqual(expected));

  test("a doubt does not hide a later violation of the same requirement", () => {
    const taskTypes = [{ name: "code", context: [CODE], files: ["**"], tools: [] }];
    expect(typesFound("context-loading", whole(script(), edit("a.ts")), { taskTypes })).toEqual([
      "undecided",
      "no-context-loaded",
    ]);
  });

  test("a skill that was reworded since counts when its folder is the required one's", () => {
    const taskTypes = [{ name: "code", context: [".claude/skills/style/SKILL.md"], files: ["**"], tools: [] }];
    const loading = (name: string, output: string) =>
      typesFound("context-loading", whole(call("skill", { name }, { output }), edit("a.ts")), { taskTypes });
    expect(loading("style", "Base directory for this skill: /repo/.claude/skills/style")).toEqual([]);
    expect(loading("style", "Launching skill")).toEqual(UNDECIDED);
    expect(loading("other", "Launching skill")).toEqual(["no-context-loaded"]);
  });

  test("many calls of one undecoded tool make one finding", () => {
    const { violations } = judge(
      whole(script(), script(), script()),
      expectations({ rules: ["cleanup-confirmation"] }),
    );
    expect(violations).toMatchObject([
      { call: 1, message: expect.stringContaining("The same goes for 2 later calls.") },
    ]);
  });
});

describe("rules on words and counts", () => {
  const unseen = call("task", { subagent_type: "tester" });
  const tested = { command: "npm test" };
  const claim = { every: { says: "green" }, precededBy: tested };
  const eachTask = { some: tested, within: "task" };
  const two = [turn("Go"), turn("Next")];

  test.each([
    [{ some: tested }, [], two, ["too-few"]],
    [{ some: tested }, [OPENING], two, UNDECIDED],
    [{ some: tested }, [{ kind: "damage" }], two, UNDECIDED],
    [eachTask, [OPENING], two, ["undecided", "too-few"]],
    [eachTask, [{ kind: "ending" }], two, ["too-few", "undecided"]],
    [eachTask, [], [turn("Go"), turn("Next", unseen)], ["too-few", "undecided"]],
    [{ some: tested }, [], [turn("Go", unseen), turn("Next")], UNDECIDED],
    [{ some: tested }, [], [turn("Go", unseen, bash("npm test"))], []],
    [{ some: tested, atMost: 1 }, [], [turn("Go", unseen, bash("npm test"))], UNDECIDED],
    [{ some: { userSays: "please" } }, [], [turn("Go", unseen)], ["too-few"]],
    [claim, [], [turn("Go", "It is green.")], ["not-preceded"]],
    [claim, [OPENING], [turn("Go", "It is green.")], UNDECIDED],
    [claim, [], [turn("Go", unseen, "It is green.")], UNDECIDED],
    [
      { ...claim, within: "session" },
      [],
      [turn("Go", "It is green."), turn("Next", unseen)],
      ["not-preceded", "undecided"],
    ],
    [{ every: tested, precededBy: { userSays: "test" } }, [], [turn("Go", unseen, bash("npm test"))], ["not-preceded"]],
    [{ when: { userSays: "docs" }, never: tested }, [], [turn("Go", unseen)], []],
    [{ when: { userSays: "docs" }, never: tested }, [], [turn("Write docs", unseen)], UNDECIDED],
  ])("%j with gaps %j (%#)", (rule, gaps, turns, types) => {
    expect(typesFound("own", imported(gaps, ...turns), { userRules: [{ id: "own", ...rule }] })).toEqual(types);
  });
});

describe("a project's evaluator", () => {
  const unseen = call("task", { subagent_type: "tester" }, { session: "gone" });
  const verdictOn = (built, lack, more = {}) => {
    const evaluate = ({ actions }) => ({
      violations: actions.filter(({ call }) => call.tool === "edit").map((at) => violation("own", "No.", at, lack)),
      tasks: [1],
    });
    return judge(built, expectations({ rules: ["own"] }), [{ rule: "own", evaluate, ...more }]);
  };
  const typesOf = (...given) => verdictOn(...given).violations.map(({ type }) => type);
  const edits = [turn("Go", edit("a.ts")), turn("Next", edit("a.ts"))];

  test.each([
    [undefined, [{ kind: "damage" }], ["own", "own"]],
    [{ lacks: "approval" }, [], ["own", "own"]],
    [{ lacks: "approval" }, [OPENING], ["undecided", "own"]],
    [{ lacks: "earlier call", within: "session" }, [OPENING], ["undecided", "undecided"]],
    [{ lacks: "later call" }, [OPENING], ["own", "own"]],
    [{ lacks: "later call" }, [{ kind: "ending" }], ["own", "undecided"]],
  ])("that lacks %j, with the gaps %j", (lack, gaps, types) => {
    expect(typesOf(imported(gaps, ...edits), lack)).toEqual(types);
  });

  test("is in doubt only where an unseen sub-agent could have made the call", () => {
    const built = { ...whole(unseen, edit("a.ts")), readOnlyAgents: ["tester"] };
    expect(typesOf(built, { lacks: "earlier call" })).toEqual(UNDECIDED);
    expect(typesOf(built, { lacks: "earlier call", matching: { command: "npm test*" } })).toEqual(["own"]);
  });

  test("says whether a blind spot matters to it", () => {
    expect(typesOf(whole(unseen))).toEqual(UNDECIDED);
    expect(typesOf(whole(unseen), undefined, { mayBeBrokenBy: () => false })).toEqual([]);
  });

  test("does not leave what it lacks in the verdict", () => {
    expect(verdictOn(timeline(...edits), { lacks: "approval" }).violations[0]).not.toHaveProperty("lacks");
  });

  test("is told of a lack that is misspelled", () => {
    expect(verdictOn(whole(edit("a.ts")), { lacks: "aproval" }).reason).toMatch(/"aproval".*approval/);
  });
});

test("a tool that behavior demands may have been used in a gap", () => {
  const behavior = { mustUseTools: ["write"] };
  expect(typesFound("behavior", imported([], turn("Go")), { behavior })).toEqual(["missing-required-tool"]);
  expect(typesFound("behavior", imported([OPENING], turn("Go")), { behavior })).toEqual(UNDECIDED);
});
