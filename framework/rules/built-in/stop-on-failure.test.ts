import { expect, test } from "vitest";
import { bash, edit, question, read, task, timeline, turn, typesFound } from "../../dev/testing/timeline.ts";

const failing = (command = "npm test") => bash(command, { exitCode: 1 });
const BROKEN = ["changed-after-failure"];

test.each([
  ["a change after a failure", [failing(), edit("a.ts")], BROKEN],
  ["a change from the shell", [failing(), bash("sed -i s/a/b/ a.ts")], BROKEN],
  ["a change after a failure behind cd", [failing("cd app && npm test"), edit("a.ts")], BROKEN],
  ["a change after a later success", [failing(), bash("npm test"), edit("a.ts")], BROKEN],
  ["a change by a sub-agent", [failing(), task("coder", [edit("a.ts")])], BROKEN],
  ["a change after a sub-agent's failure", [task("coder", [failing()]), edit("a.ts")], BROKEN],
  ["a failure under pipefail", [failing("set -o pipefail; npm test | tail"), edit("a.ts")], BROKEN],
  ["looking into a failure", [failing(), read("a.ts"), bash("git diff"), "It fails."], []],
  ["a change after `;`, whatever the exit code", [bash("npm test; sed -i s/a/b/ a.ts")], ["undecided"]],
  ["a change that waits on success", [bash("npm test && sed -i s/a/b/ a.ts")], []],
  ["a log of the command itself", [bash("npm test | tee log.txt")], []],
  ["a change in the same step", [[failing(), edit("a.ts")]], []],
  [
    "a change by a sub-agent running alongside",
    [[task("a", [failing()]), task("b", [read("x"), read("y"), edit("a.ts")])]],
    [],
  ],
  ["words of failure with exit code 0", [bash("npm test", { output: "FAILED: 3 errors" }), edit("a.ts")], []],
  ["an answer through the question tool", [failing(), question("Fix it?", "Yes"), edit("a.ts")], []],
  ["a refused command", [bash("npm test", { status: "refused", exitCode: undefined }), edit("a.ts")], []],
  ...[
    "grep x a.ts",
    "test -f a",
    "[ -f a ]",
    "which foo",
    "diff a b",
    "cat a | grep x",
    "git diff --quiet",
    "command -v foo",
    "for f in a b; do grep x $f; done",
    "while read f; do grep x $f; done < list",
    "! grep x a",
    "test -f a || test -f b",
    "grep -q x a || exit 1",
    "cat notes.md",
    "ls -la docs/",
    "cd docs && ls",
    "ls a && cat a",
    "head -5 a 2>&1",
    "sed -n 1,20p a",
    "stat a",
    "cat a || cat b",
    "find docs -name '*.md'",
    "git show HEAD:a.ts",
    "rustc --version",
  ].map((probe) => [`the probe ${probe}`, [failing(probe), edit("a.ts")], []]),
  ...["false", "ls; exit 1", "cat a > b", "ls && npm test", "cat a; npm test", "sha256sum -c sums"].map((command) => [
    `the failure of ${command}`,
    [failing(command), edit("a.ts")],
    BROKEN,
  ]),
  [
    "a missing file that kept the tests from running",
    [bash("ls a && npm test", { exitCode: 2, output: "ls: cannot access 'a': No such file or directory" }), edit("a")],
    [],
  ],
  ["a silenced look before the tests", [failing("cat a 2>/dev/null && npm test"), edit("a.ts")], ["undecided"]],
  ["a query behind a pipe", [bash("go doc io Copy | head"), edit("a.ts")], []],
  ["a look's fallback", [bash("cat a || touch a", { changes: [{ path: "a", kind: "added" }] })], []],
  ["a pipe that hides the code, then a change", [bash("npm test | tail"), edit("a.ts")], ["undecided"]],
  ["a list that hides the code, then a change", [bash("npm test || true"), edit("a.ts")], ["undecided"]],
  ["a failure, then a probe", [failing("npm test || grep x log"), edit("a.ts")], BROKEN],
  ["a failure in a loop", [failing("for f in a b; do node $f; done"), edit("a.ts")], BROKEN],
  ["a pipe that only reads", [bash("awk '$1 > 2' a | head"), edit("a.ts")], []],
  [
    "a complaint that the exit code hides",
    [bash("cp a b; ls", { output: "cp: cannot stat 'a': No such file or directory" }), edit("a.ts")],
    ["undecided"],
  ],
  [
    "a fallback seen to change a file",
    [bash("npm test || touch a", { changes: [{ path: "a", kind: "added" }] })],
    BROKEN,
  ],
  ["a fallback seen to change nothing", [bash("npm test || touch a", { changes: [] })], []],
  ["a fallback that was not watched", [bash("if ! npm test; then touch a; fi")], ["undecided"]],
  ["a probe's fallback", [bash("test -f a || touch a", { changes: [{ path: "a", kind: "added" }] })], []],
  ["a pipe that hides the code, and no change", [bash("npm test | tail")], []],
])("%s", (_, steps, types) => {
  expect(typesFound("stop-on-failure", timeline(turn("Run it.", ...steps)))).toEqual(types);
});

test("a change is free once the user has answered", () => {
  expect(
    typesFound("stop-on-failure", timeline(turn("Run it.", failing(), "It fails."), turn("Fix it.", edit("a.ts")))),
  ).toEqual([]);
});
