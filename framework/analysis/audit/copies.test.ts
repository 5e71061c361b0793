import { expect, test } from "vitest";
import { contentsOf, repeatsAmong } from "./copies.ts";

const session = (id, ...calls) => ({
  contents: contentsOf({
    source: "claude-code",
    sessions: [
      {
        id,
        turns: calls.map(([id, command]) => ({
          text: "Go on",
          steps: [{ text: "", calls: [{ id, tool: "bash", input: { command }, status: "ok", output: "" }] }],
        })),
      },
    ],
  }),
  toolCalls: calls.length,
});
const repeats = (...all) => {
  const found = repeatsAmong(all);
  return all.map((each) => found.get(each));
};
const unique = (letter) => [`toolu_${letter.repeat(24)}`, "ls"];

test("of two snapshots of a session, the fuller counts", () => {
  const [first, second] = [
    ["1", "ls"],
    ["2", "pwd"],
  ];
  expect(repeats(session("a", first), session("a", first, second))).toEqual(["all", undefined]);
  expect(repeats(session("a", first), session("a", first))).toEqual([undefined, "all"]);
});

test("sessions that share only their id, or only their deeds, both count", () => {
  expect(repeats(session("a", ["1", "ls"]), session("a", ["1", "pwd"]))).toEqual([undefined, undefined]);
  expect(repeats(session("a", ["1", "ls"]), session("b", ["1", "ls"]))).toEqual([undefined, undefined]);
});

test("a resumed session takes the place of the one it repeats, and a fork counts from where it left", () => {
  const [a, b, c, d] = [..."abcd"].map(unique);
  expect(repeats(session("x", a, b), session("y", b, a, c), session("z", a, d))).toEqual(["all", undefined, 1]);
});
