import { expect, test } from "vitest";
import { bash, edit, task, timeline, turn, typesFound, write } from "../../dev/testing/timeline.ts";

const writes = (amount, prefix = "f") => Array.from({ length: amount }, (_, index) => write(`${prefix}${index}.ts`));
const found = (steps, given = {}) => typesFound("delegation", timeline(turn("Build it.", ...steps)), given);

test("a task that changes five files alone breaks the rule, by any means", () => {
  expect(found(writes(5))).toEqual(["missing-delegation"]);
  expect(found([bash("touch src/{a,b,c,d,e}.ts")])).toEqual(["missing-delegation"]);
});

test("fewer files, one file many times, failed writes and separate tasks keep it", () => {
  expect(found([...writes(4), edit("f0.ts"), write("g.ts", { status: "failed" })])).toEqual([]);
  expect(typesFound("delegation", timeline(turn("One.", ...writes(3)), turn("Two.", ...writes(3, "g"))))).toEqual([]);
});

test("handing work to a sub-agent keeps it, unless that call is exempt", () => {
  expect(found([task("coder", writes(5))])).toEqual([]);
  expect(found([task("scout", []), ...writes(5)], { exempt: [{ subagent: "scout" }] })).toEqual(["missing-delegation"]);
});

test("the number of files can be set", () => {
  expect(found(writes(2), { delegationThreshold: 2 })).toEqual(["missing-delegation"]);
});

test("files that were named but seen not to change, and temporary files, do not count", () => {
  expect(found([bash("sed -i s/x/y/ a b c d e", { changes: [{ path: "a", kind: "modified" }] })])).toEqual([]);
  expect(found([bash("for f in a b c; do sed s/x/y/ $f > $f.tmp && mv $f.tmp $f; done")])).toEqual([]);
  expect(found([...writes(5), bash("rm f0.ts")])).toEqual([]);
  expect(found([...writes(4), edit("a.ts"), bash("rm a.ts")])).toEqual(["missing-delegation"]);
});
