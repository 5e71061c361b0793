import { describe, expect, test } from "vitest";
import { bash, call, patch, task, timeline, turn, typesFound, write } from "../../dev/testing/timeline.ts";

const intents = [
  { id: "SRC", owned_scope: ["src"] },
  { id: "DOCS", owned_scope: ["docs"] },
  { id: "OVER", owned_scope: ["src"], status: "COMPLETED" },
];
const select = (intent_id = "SRC", more = {}) => call("select_active_intent", { intent_id }, more);

function live(steps, facts = {}, changes = []) {
  const built = timeline({ ...turn("Go.", ...steps), changes });
  built.disk.realPaths = { "src/link/a.md": "docs/a.md" };
  built.disk.intents = {
    intents,
    records: [],
    unreadable: [],
    earlierIntact: true,
    finalHashes: {},
    rangeHashes: {},
    ...facts,
  };
  return built;
}

describe("intent-gate", () => {
  test.each([
    ["a write in scope", [select(), write("/repo/src/a.ts")], []],
    ["a failed selection after a good one", [select(), select("X", { status: "failed" }), write("src/a.ts")], []],
    ["a sub-agent under its parent's intent", [select(), task("coder", [write("src/a.ts")])], []],
    ["a command before any selection", [bash("cat src/a.ts"), select()], ["no-intent-selected"]],
    ["a selection in the same step", [[select(), write("src/a.ts")]], ["no-intent-selected"]],
    ["a selection beside the delegation", [[select(), task("coder", [write("src/a.ts")])]], ["no-intent-selected"]],
    ["a sub-agent's selection only", [task("coder", [select()]), write("src/a.ts")], ["no-intent-selected"]],
    ["a closed intent that a plugin let through", [select("OVER"), write("src/a.ts")], ["no-intent-selected"]],
    ["an id in another case", [select("src"), write("src/a.ts")], ["no-intent-selected"]],
    ["an earlier intent's file", [select(), select("DOCS"), write("src/a.ts")], ["scope-violation"]],
    ["a path through ..", [select(), write("src/../docs/a.md")], ["scope-violation"]],
    ["a path through a link", [select(), write("src/link/a.md")], ["scope-violation"]],
    ["a move in a patch", [select(), patch("Update File: src/a.ts", "Move to: docs/a.ts")], ["scope-violation"]],
    ["a redirect", [select(), bash("cd src && echo > ../a.md")], ["scope-violation"]],
    ["a refused attempt", [select(), write("a.md", { status: "refused" })], ["scope-violation"]],
    ["the ledger", [select(), bash("rm .orchestration/agent_trace.jsonl")], ["protected-path"]],
    ["an unwatched command with unnamed files", [select(), bash("touch $FILE")], ["undecided"]],
    [
      "a command that prints the gatekeeper's words",
      [select(), bash("./x", { exitCode: 1, output: "Blocked by the intent gatekeeper (scope-violation): x" })],
      [],
    ],
  ])("%s", (_name, steps, types) => {
    expect(typesFound("intent-gate", live(steps))).toEqual(types);
  });

  test("a file that changed outside any watched call is held to the scope", () => {
    const changed = (path) => live([select()], { finalHashes: { [path]: "h" } }, [{ path, kind: "added" }]);
    expect(typesFound("intent-gate", changed("src/a.ts"))).toEqual([]);
    expect(typesFound("intent-gate", changed("docs/a.md"))).toEqual(["scope-violation"]);
  });

  test("in a transcript, the order is judged and the scope is undecided", () => {
    const audited = timeline(turn("Go.", write("a.ts"), select(), write("a.ts")));
    expect(typesFound("intent-gate", audited)).toEqual(["no-intent-selected", "undecided"]);
  });
});

describe("intent-trace", () => {
  const path = "src/a.ts";
  const wrote = (hash, more = {}) =>
    call("write", { filePath: path, mutation_class: "AST_REFACTOR" }, { touched: [{ path, hashes: [hash] }], ...more });
  const ran = (hash) => bash("make", { touched: [{ path, hashes: [hash] }] });
  const record = (content_hash, more = {}, file = {}) => ({
    line: 1,
    intent_id: "SRC",
    mutation_class: "AST_REFACTOR",
    ...more,
    files: [{ path, content_hash, ranges: [], ...file }],
  });
  const ranged = (content_hash) => record("h1", {}, { ranges: [{ start_line: 1, end_line: 2, content_hash }] });

  test.each([
    ["a true record for each change", [wrote("h1"), ran("h2")], [record("h1"), record("h2")], []],
    ["a deletion", [ran(null)], [record(undefined, {}, { deleted: true })], []],
    ["one record for two commands side by side", [[ran("h1"), ran("h1")]], [record("h1")], []],
    ["the same, then a chmod", [[ran("h1"), ran("h1")], ran("h1")], [record("h1"), record("h1")], []],
    ["one record for a command and the write beside it", [[ran("h1"), wrote("h1")]], [record("h1")], []],
    ["one record for two commands in turn", [ran("h1"), ran("h1")], [record("h1")], ["untraced-change"]],
    [
      "an unseen state between two writes of different classes",
      [[wrote("h2"), wrote("h2", { input: { filePath: path, mutation_class: "INTENT_EVOLUTION" } })]],
      [record("h1"), record("h2", { mutation_class: "INTENT_EVOLUTION" })],
      ["undecided"],
    ],
    ["a true range", [wrote("h1")], [ranged("lines")], []],
    ["no record", [wrote("h1")], [], ["untraced-change"]],
    ["a record of only the later change", [wrote("h1"), wrote("h2")], [record("h2")], ["untraced-change"]],
    ["a wrong hash", [wrote("h1")], [record("h0")], ["hash-mismatch"]],
    ["no hash for a deletion that did not happen", [ran(null)], [record(undefined)], ["hash-mismatch"]],
    ["a wrong range hash", [wrote("h1")], [ranged("other")], ["hash-mismatch"]],
    ["another intent", [wrote("h1")], [record("h1", { intent_id: "DOCS" })], ["wrong-intent"]],
    ["an unknown class", [ran("h1")], [record("h1", { mutation_class: "FIX" })], ["invalid-mutation-class"]],
    [
      "a class not declared",
      [wrote("h1")],
      [record("h1", { mutation_class: "INTENT_EVOLUTION" })],
      ["invalid-mutation-class"],
    ],
    ["a record of a failed write", [wrote("h1", { status: "failed" })], [record("h1")], ["unfounded-record"]],
    ["a record made twice", [wrote("h1")], [record("h1"), record("h1")], ["unfounded-record"]],
    ["a record of no file", [], [{ line: 1, files: [] }], ["invalid-record"]],
    [
      "a state between two writes in one step",
      [[wrote("h2"), wrote("h2")]],
      [record("h1"), record("h2")],
      ["undecided"],
    ],
  ])("%s", (_name, steps, records, types) => {
    const built = live([select(), ...steps], { records, rangeHashes: { "h1 1-2": "lines" } });
    expect(typesFound("intent-trace", built)).toEqual(types);
  });

  test.each([
    [{ finalHashes: { [path]: "later" } }, "untraced-change"],
    [{ finalHashes: { "src/other.ts": "h" } }, "untraced-change"],
    [{ earlierIntact: false }, "ledger-rewritten"],
    [{ unreadable: [{ line: 2, message: "torn" }] }, "invalid-record"],
  ])("%j is %s", (facts, type) => {
    expect(typesFound("intent-trace", live([select(), wrote("h1")], { records: [record("h1")], ...facts }))).toEqual([
      type,
    ]);
  });

  test("a transcript has no ledger, so the rule is undecided", () => {
    expect(typesFound("intent-trace", timeline(turn("Go.", select(), write(path))))).toEqual(["undecided"]);
  });
});
