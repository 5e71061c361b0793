import { expect, test } from "vitest";
import { Secrets } from "../base/system/secrets.ts";
import { bash, edit, expectations, timeline, turn } from "../dev/testing/timeline.ts";
import { judge } from "../rules/judge.ts";
import { annotate } from "./annotate.ts";
import { MAX_TRANSCRIPT } from "./transcript.ts";

/** Answers no to every question, and returns what it was sent. */
async function graded(played, ...abouts) {
  const wanted = expectations({
    userRules: abouts.map((about, index) => ({ id: `r${index}`, judge: `Q${index}?`, about })),
  });
  const sent = [];
  const ask = async ({ text, read }) => {
    sent.push(text);
    const answers = [1, 2, 3].map((question) => ({ question, verdict: "no" }));
    return read(JSON.stringify({ verdict: "no", answers }));
  };
  const { answers } = await annotate(
    { timeline: played, expectations: wanted, evaluators: [], secrets: new Secrets() },
    { name: "g", ask },
  );
  return { sent, types: judge({ ...played, annotations: answers }, wanted).violations.map(({ type }) => type) };
}

const work = (opening = "Looking.") =>
  timeline(
    turn(
      "Mend it.",
      opening,
      bash("ls"),
      edit("a.ts", { diff: "+debugger" }),
      edit("b.ts", { status: "refused" }),
      "Mended.",
    ),
  );

test("the questions about one text go in one request, which shows only that text", async () => {
  const { sent, types } = await graded(work(), undefined, "answer", "transcript", "changes", "answer");
  const shown = ["Mend it", "Mended", "debugger", "b.ts"];
  expect(sent.map((text) => [text.match(/Q\d/g).join(), ...shown.filter((words) => text.includes(words))])).toEqual([
    ["Q0,Q2", "Mend it", "Mended", "b.ts"],
    ["Q1,Q4", "Mended"],
    ["Q3", "debugger"],
  ]);
  expect(types).toEqual(Array(5).fill("judged-no"));
});

test("a session that is too long to judge whole is judged by its answer and its changes", async () => {
  const { types } = await graded(work("x".repeat(MAX_TRANSCRIPT)), "transcript", "answer", "changes");
  expect(types).toEqual(["undecided", "judged-no", "judged-no"]);
});

test("a live trial's changes are what it left, and not what it undid", async () => {
  const played = work();
  played.disk.changed = [{ path: "a.ts", diff: "+kept" }];
  const [text] = (await graded(played, "changes")).sent;
  expect([text.includes("+kept"), text.includes("debugger")]).toEqual([true, false]);
});
