import { expect, test } from "vitest";
import { expectations } from "../../dev/testing/timeline.ts";
import { designOf } from "./candidates.ts";
import { decide } from "./decide.ts";
import { playRounds } from "./rounds.ts";

const OUTCOMES = { "+": "pass", "-": "fail", e: "error", "?": "error", w: "pass" };
const violation = { rule: "approval-gate", type: "missing-approval", message: "It did not ask.", fails: true };
const undecided = { ...violation, type: "undecided", fails: false };

/** Each scenario's trials follow its `marks`, over and over. `before` is its baseline, or null for a new one. */
async function gate(
  given: Record<string, object>,
  { model = "acme/model", cap = undefined, prompt = [], judging = [], ...facts } = {},
) {
  const candidates = Object.entries(given).map(
    ([id, { marks = "+", before = [29, 30], edited, unreached, expects }]) => ({
      plan: {
        scenario: { id, file: id, fingerprint: "a" },
        model,
        lacks: [],
        marks,
        expectations: expectations(expects),
      },
      edited,
      unreached,
      entry: before
        ? { id, file: id, passes: before[0], trials: before[1], undecided: before[2], fingerprint: "a" }
        : undefined,
    }),
  );
  const baseline = { model, scenarios: candidates.flatMap(({ entry }) => entry ?? []) };
  const play = async ({ marks }, attempt) => {
    const mark = marks[(attempt - 1) % marks.length];
    const violations = { "-": [violation], "?": [undecided], w: [undecided] }[mark] ?? [];
    return { outcome: OUTCOMES[mark], reason: "overloaded", violations };
  };
  const comparison = await playRounds({ run: {}, play }, candidates, baseline, designOf(baseline, cap));
  const decision = decide({
    ...comparison,
    scripted: model === "scripted",
    unplayedAgents: [],
    untested: [],
    ...facts,
    changes: { files: [], notes: [], prompt, judging },
  });
  return { ...decision, statuses: decision.scenarios.map(({ status }) => status).join(" ") };
}

const changed = { prompt: ["agents/a.md"] };
const settings = { judging: ["conduct.yaml"] };
const negative = { expects: { expectedViolations: [{ rule: "approval-gate", shouldViolate: true }] } };

test.each([
  ["noise", { a: { marks: "+-++++++++++++++++++" }, b: {} }, {}, "pass", "held held"],
  ["new settings", { a: {} }, settings, "pass", "held"],
  ["new settings with a new prompt", { a: {} }, { ...settings, ...changed }, "inconclusive", "held"],
  ["a fall", { a: { marks: "+--" }, b: {} }, {}, "regression", "fell held"],
  ["a fall during an outage", { a: { marks: "-" }, b: { marks: "e" } }, {}, "regression", "fell unclear"],
  ["an error now and then", { a: { marks: "++e" } }, {}, "pass", "held"],
  ["an outage", { a: {}, b: { marks: "e" } }, {}, "inconclusive", "held unclear"],
  ["a baseline of two trials", { a: { before: [2, 2] }, b: {} }, {}, "inconclusive", "unclear held"],
  ["a cap of one", { a: {}, b: {} }, { cap: 1 }, "inconclusive", "unclear unclear"],
  ["a cap too low for one", { a: {}, b: { before: [12, 30] } }, { cap: 7 }, "inconclusive", "held unclear"],
  ["one that rarely passed", { a: {}, b: { before: [1, 30], marks: "-" } }, {}, "pass", "held unprotected"],
  ["only such", { a: { before: [0, 30] } }, {}, "inconclusive", "unprotected"],
  ["a new one", { a: {}, b: { before: null, marks: "+-" } }, {}, "pass", "held new"],
  ["a new one that never passes", { a: {}, b: { before: null, marks: "-" } }, {}, "inconclusive", "held new"],
  ["an edit", { a: { edited: true } }, {}, "pass", "held"],
  ["an edit and a fall", { a: { edited: true, marks: "-" } }, changed, "regression", "fell"],
  ["an edit beside a prompt change", { a: { edited: true } }, changed, "inconclusive", "held"],
  ["one that expects a violation", { a: {}, b: { ...negative, marks: "-" } }, {}, "pass", "held left-out"],
  [
    "the same, scripted",
    { a: { ...negative, before: [1, 1], marks: "-" } },
    { model: "scripted" },
    "regression",
    "fell",
  ],
  ["a changed prompt, scripted", { a: { before: [1, 1] } }, { model: "scripted", ...changed }, "inconclusive", "held"],
  ["a rare undecided trial", { a: { marks: "+?++++++++++++++++++" } }, {}, "pass", "held"],
  ["many undecided trials", { a: { marks: "+?+?+" } }, {}, "inconclusive", "unclear"],
  ["the same under warn", { a: { marks: "+w+w+" } }, {}, "inconclusive", "unclear"],
  ["as many as in the baseline", { a: { marks: "??+?+++++", before: [20, 30, 10] } }, {}, "pass", "held"],
  ["failures where the baseline was undecided", { a: { marks: "+-", before: [16, 30, 14] } }, {}, "regression", "fell"],
  ["undecided, scripted", { a: { marks: "?", before: [1, 1] } }, { model: "scripted" }, "inconclusive", "unclear"],
  ["a new one that is never decided", { a: {}, b: { before: null, marks: "?" } }, {}, "inconclusive", "held new"],
  ["a fall among undecided passes", { a: { marks: "--?" } }, {}, "regression", "fell"],
  ["nothing reached", { a: { unreached: true, marks: "-" } }, {}, "pass", "unreached"],
  ["an untested file", { a: { unreached: true } }, { untested: ["context/a.md"] }, "inconclusive", "unreached"],
  ["a changed agent that did not run", { a: {} }, { unplayedAgents: ["agents/b.md"] }, "inconclusive", "held"],
])("%s", async (_, given, options, verdict, statuses) => {
  expect(await gate(given, options)).toMatchObject({ verdict, statuses });
});

test("errors are counted apart, and played again", async () => {
  expect((await gate({ a: { marks: "++e" } })).scenarios).toMatchObject([
    { after: { passes: 7, trials: 7 }, errors: 3 },
  ]);
});

test("a shared fall names the rule", async () => {
  const all = Object.fromEntries([..."abcdef"].map((id) => [id, { marks: "++++-" }]));
  expect((await gate(all)).regressions).toEqual([
    expect.stringMatching(/^The scenarios fell together, from 174\/180 .* approval-gate\.$/),
  ]);
});

test("undecided trials are counted, and the rule is named", async () => {
  expect(await gate({ a: { marks: "?" } })).toMatchObject({
    verdict: "inconclusive",
    doubts: ["a: 5 of its trials left approval-gate undecided: It did not ask."],
    scenarios: [{ after: { passes: 0, trials: 5, undecided: 5 }, errors: 0 }],
  });
});

test("a few undecided trials in every scenario are no pass, and no regression", async () => {
  const all = Object.fromEntries([..."abcdef"].map((id) => [id, { marks: "++++?" }]));
  expect((await gate(all)).verdict).toBe("inconclusive");
});
