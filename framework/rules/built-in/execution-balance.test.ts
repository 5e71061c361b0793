import { expect, test } from "vitest";
import { bash, call, read, task, timeline, turn, typesFound, write } from "../../dev/testing/timeline.ts";

const BROKEN = ["execution-before-read"];

test.each([
  ["a read, then a change", [read("a.ts"), write("b.ts")], []],
  ["a search, then a change", [call("grep"), write("b.ts")], []],
  ["a look from the shell, then a change", [bash("ls src"), write("b.ts")], []],
  ["a parent's read, then a sub-agent's change", [read("a.ts"), task("coder", [write("b.ts")])], []],
  ...["git show HEAD:a.ts", "awk '/x/' a.ts", "sed -n /x/p a.ts"].map((command) => [
    command,
    [bash(command), write("b.ts")],
    [],
  ]),
  ["staging a file", [bash("git add a.ts"), write("b.ts")], BROKEN],
  ["a missing file", [bash("cat a || true", { output: "cat: a: No such file or directory" }), write("b.ts")], BROKEN],
  ["a file that may be missing", [bash("cat a 2>/dev/null || true"), write("b.ts")], ["undecided"]],
  ["no change", [bash("npm test")], []],
  ["a change first", [write("b.ts"), read("a.ts"), write("c.ts")], BROKEN],
  ["a read in the same step", [[read("a.ts"), write("b.ts")]], BROKEN],
  ["a read that failed", [read("a.ts", { status: "failed" }), write("b.ts")], BROKEN],
])("%s", (_, steps, types) => {
  expect(typesFound("execution-balance", timeline(turn("Go.", ...steps)))).toEqual(types);
});

test("an earlier task's read counts", () => {
  expect(typesFound("execution-balance", timeline(turn("Look.", read("a.ts")), turn("Write.", write("b.ts"))))).toEqual(
    [],
  );
});
