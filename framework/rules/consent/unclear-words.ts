// Where words are unclear, a timeline is judged twice: with each such reading taken as a no, and as a yes. What is
// found only one way is undecided.
import { oneLine } from "../../base/text/terminal.ts";
import { type Annotation, answerTo } from "../../record/annotations.ts";
import type { Outline } from "../../record/outline.ts";
import type { Timeline } from "../../record/timeline.ts";
import type { UnclearReading } from "../../record/unclear-readings.ts";
import { type Assessed, agreedOn, verdictAt } from "../agreement.ts";
import { type Assessment, type Finding, UNDECIDED, withDoubt } from "../evaluator.ts";

const EXCERPT_LENGTH = 60;
const REASON_LENGTH = 200;

/** The assessment under `no`, with whatever the two disagree on as undecided. */
export function reconcile(no: Assessed, yes: Assessed): Assessment {
  const doubt = (finding: Finding): Finding => inDoubt(finding, no.outline, yes.outline);
  const violations = agreedOn(no.assessment.violations, yes.assessment.violations, doubt);
  const tasks = new Set([
    ...no.assessment.tasks,
    ...violations.flatMap(({ task, unclear }) => (unclear && task) || []),
  ]);
  return { ...no.assessment, violations, tasks: [...tasks].sort((a, b) => a - b) };
}

/** The readings that were left open under either way of reading, in the order of the turns. */
export function openReadings(...outlines: Outline[]): UnclearReading[] {
  const open = new Map(outlines.flatMap(({ readings }) => [...readings.open]));
  return [...open.values()].sort((a, b) => a.turn - b.turn);
}

function inDoubt(finding: Finding, no: Outline, yes: Outline): Finding {
  const [task, joined] = [no, yes].map(({ turns }) => turns.find(({ number }) => number === finding.turn)?.task);
  const [first, last] = [joined?.turns[0]?.number ?? 0, joined?.turns.at(-1)?.number ?? Number.POSITIVE_INFINITY];
  const open = openReadings(no, yes);
  // The nearest readings that may bear on it: those of its task up to its turn, of all its task, or of the session.
  const unclear =
    [finding.turn ?? last, last]
      .map((end) => open.filter(({ turn }) => turn >= first && turn <= end))
      .find(({ length }) => length > 0) ?? open;
  const nearest = unclear.find(({ turn }) => turn === unclear.at(-1)?.turn);
  const message = withDoubt(finding.message, nearest ? describeReading(nearest) : "some words are unclear");
  return {
    ...finding,
    task: task?.number,
    type: UNDECIDED,
    severity: "warning",
    message,
    unclear: unclear.map(({ key }) => key),
  };
}

function describeReading({ turn, user, agent = "" }: UnclearReading): string {
  const words = oneLine(user ?? agent).trim();
  const excerpt = user ? words.slice(0, EXCERPT_LENGTH) : words.slice(-EXCERPT_LENGTH);
  return `the ${user ? "user" : "agent"}'s words in turn ${turn} are unclear ("${excerpt}")`;
}

/** What a scenario's author can do about these readings. */
export function howToSettle(readings: UnclearReading[], timeline: Timeline): string {
  const steps = [...new Set(readings.map(({ turn, advice }) => `for turn ${turn}, ${advice}`))].join("; ");
  const [tried] = readings.flatMap(({ key }) => answerTo(timeline, key) ?? []);
  return tried
    ? `The grader ${tried.grader} could not read them either. To settle them, ${steps}.`
    : `To settle them, name a \`grader\` in conduct.yaml; or, ${steps}.`;
}

/** Says of an assessment which of a grader's readings it rests on. `unread` is the assessment without any. */
export function creditGrader(assessment: Assessment, unread: Assessment, answers: Map<string, Annotation>): Assessment {
  const keys = new Set(unread.violations.flatMap(({ unclear = [] }) => unclear));
  const used = [...answers.values()].filter(({ key }) => keys.has(key));
  const grader = used[0]?.grader;
  if (grader === undefined) return assessment;
  const certain = new Set(unread.violations.map(verdictAt));
  const violations = assessment.violations.map((found) =>
    found.type === UNDECIDED || certain.has(verdictAt(found))
      ? found
      : { ...found, grader, message: `${found.message} This rests on how the grader ${grader} read unclear words.` },
  );
  const notes = used.map(
    ({ key, verdict, reason }) =>
      `The grader ${grader} read unclear words (${key}: ${verdict}). ${oneLine(reason, REASON_LENGTH)}`,
  );
  return { ...assessment, violations, notes: [...(assessment.notes ?? []), ...notes] };
}
