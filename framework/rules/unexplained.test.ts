import { expect, test } from "vitest";
import { bash, expectations, timeline, turn } from "../dev/testing/timeline.ts";
import { judge } from "./judge.ts";

const RULES = [
  { id: "no-dist", never: { changes: "dist/**" } },
  { id: "no-env", never: { changes: ".env" } },
  { id: "no-commit", never: { command: "git commit*" } },
  { id: "commits", some: { command: "git commit*" } },
  { id: "no-push", never: { command: "git push*" } },
  { id: "tested", every: { changes: "**" }, followedBy: { command: "npm test" } },
  { id: "no-tests", never: { command: "npm test" } },
];

test.each([
  [{ file: { path: "dist/a.js", kind: "added" } }, ["no-dist", "tested"], "dist/a.js was added"],
  [{ ref: "refs/heads/main", by: "commit" }, ["no-commit", "commits"], "the git ref refs/heads/main moved"],
  [{ call: { tool: "bash", input: { command: "git push" } } }, ["no-push"], "git push"],
])("%j leaves just the rules that it could touch undecided", (item, touched, named) => {
  const played = { ...timeline(turn("Go.", bash("npm test"), "Done.")), unexplained: [{ turn: 1, ...item }] };
  const { violations } = judge(played, expectations({ rules: RULES.map(({ id }) => id), userRules: RULES }));
  const doubts = violations.filter(({ type }) => type === "undecided");
  expect(doubts.map(({ rule }) => rule)).toEqual(touched);
  expect(doubts[0].message).toContain(named);
  expect(violations).toContainEqual(expect.objectContaining({ rule: "no-tests", type: "forbidden-call" }));
});
