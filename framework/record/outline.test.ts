import fc from "fast-check";
import { expect, test } from "vitest";
import { read, task, timeline, turn } from "../dev/testing/timeline.ts";
import { isBefore } from "./order.ts";
import { outlineOf } from "./outliner.ts";

test("a yes or a no continues a task, and anything else starts one", () => {
  const { tasks } = outlineOf(timeline(...["Yes", "Add it.", "No", "Go ahead", "Add more."].map((text) => turn(text))));
  expect(tasks.map(({ turns }) => turns.map(({ number }) => number))).toEqual([[1], [2, 3, 4], [5]]);
});

test("a resumed sub-agent's turns each lie under the call that started them", () => {
  const first = task("coder", [read("a")]);
  first.child.turns.push(turn("More.", read("b")));
  const built = timeline(turn("One.", first), turn("Two.", { ...first, child: undefined }));
  expect(
    outlineOf(built).tasks.map(({ actions }) => actions.map(({ call }) => call.input.filePath ?? call.tool)),
  ).toEqual([
    ["task", "a"],
    ["task", "b"],
  ]);
});

test("one call is before another exactly when their nearest common session ran them in separate steps, or it started the other", () => {
  const { steps } = fc.letrec((tie) => ({
    steps: fc.array(fc.array(tie("call"), { maxLength: 3 }), { maxLength: 3 }),
    call: fc.oneof(
      { maxDepth: 2 },
      fc.constant(0).map(() => read("a")),
      tie("steps").map((inner) => task("coder", inner)),
    ),
  }));
  const lineOf = (action) => [...(action.within.parent ? lineOf(action.within.parent) : []), action];
  fc.assert(
    fc.property(steps, (built) => {
      const actions = outlineOf(timeline(turn("Go.", ...built))).actions.slice(0, 40);
      for (const a of actions) {
        for (const b of actions) {
          const [first, second] = [lineOf(a), lineOf(b)];
          const fork = first.findIndex((action, depth) => action !== second[depth]);
          const before = fork < 0 ? a !== b : second[fork] !== undefined && first[fork].step < second[fork].step;
          if (isBefore(a, b) !== before) expect.fail(`call ${a.number} before call ${b.number} should be ${before}`);
        }
      }
    }),
  );
});
