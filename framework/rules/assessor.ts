import type { OverlapOrder } from "../record/background.ts";
import { outlineOf } from "../record/outliner.ts";
import type { Timeline } from "../record/timeline.ts";
import type { UnclearReading } from "../record/unclear-readings.ts";
import type { Assessed } from "./agreement.ts";
import { creditGrader, openReadings, reconcile } from "./consent/unclear-words.ts";
import { type Assessment, type Evaluator, type Evidence, type Finding, LACKS } from "./evaluator.ts";
import type { Expectations } from "./expectations.ts";
import { Gaps } from "./gaps.ts";
import { inEitherOrder } from "./overlaps.ts";
import { allowForUnexplained, withUnexplainedAsCalls } from "./unexplained.ts";

interface Reader {
  outline: Evidence;
  read(evaluator: Evaluator): Assessed;
}

/** Runs rules on one timeline, allowing for gaps in the record, unclear words and calls that overlap. */
export class Assessor {
  readonly #asNo: Reader;
  #asYes?: Reader;
  /** For the same timeline, without the grader's readings. */
  #unread?: Assessor;
  /** For the same timeline, with overlapping calls the other way round. */
  #reordered?: Assessor;
  /** For the timeline with calls put in for what it does not explain. */
  #supposed?: Assessor[];

  constructor(evidence: Evidence) {
    this.#asNo = readerOf(evidence);
  }

  assess(evaluator: Evaluator): Assessment {
    const { timeline, expectations } = this.#asNo.outline;
    this.#supposed ??= withUnexplainedAsCalls(timeline).map((each) => new Assessor(evidenceOf(each, expectations)));
    const assessedBy = (assessor: Assessor): Assessed => ({
      outline: assessor.#asNo.outline,
      assessment: assessor.#assessAsRecorded(evaluator),
    });
    const recorded = assessedBy(this);
    return this.#supposed.length > 0
      ? allowForUnexplained(recorded, this.#supposed.map(assessedBy))
      : recorded.assessment;
  }

  #assessAsRecorded(evaluator: Evaluator): Assessment {
    const assessment = this.#assessInBothOrders(evaluator);
    const { timeline, expectations, readings } = this.#asNo.outline;
    if (readings.answered.size === 0) return assessment;
    this.#unread ??= new Assessor(evidenceOf({ ...timeline, annotations: [] }, expectations));
    return creditGrader(assessment, this.#unread.#assessAsRecorded(evaluator), readings.answered);
  }

  #assessInBothOrders(evaluator: Evaluator): Assessment {
    const { outline } = this.#asNo;
    const assessment = this.#assessBothWays(evaluator);
    if (!outline.overlaps) return assessment;
    this.#reordered ??= new Assessor(evidenceOf(outline.timeline, outline.expectations, false, "later first"));
    const other = { outline: this.#reordered.#asNo.outline, assessment: this.#reordered.#assessBothWays(evaluator) };
    return inEitherOrder({ outline, assessment }, other);
  }

  #assessBothWays(evaluator: Evaluator): Assessment {
    const no = this.#asNo.read(evaluator);
    const { timeline, expectations, readings, overlaps } = this.#asNo.outline;
    if (readings.open.size === 0 || no.assessment.underAnyReading) return no.assessment;
    this.#asYes ??= readerOf(evidenceOf(timeline, expectations, true, overlaps, this.#asNo.outline));
    return reconcile(no, this.#asYes.read(evaluator));
  }

  /** The unclear readings on which these findings rest. */
  readingsBehind(findings: Finding[]): UnclearReading[] {
    const keys = new Set(findings.flatMap(({ unclear = [] }) => unclear));
    return this.#asYes ? openReadings(this.#asNo.outline, this.#asYes.outline).filter(({ key }) => keys.has(key)) : [];
  }
}

/** `assumed` is how unclear words are read. */
export function evidenceOf(
  timeline: Timeline,
  expectations: Expectations,
  assumed: boolean = false,
  overlaps?: OverlapOrder,
  like?: Evidence,
): Evidence {
  const { programs } = expectations;
  const taught = programs ? { ...timeline, programs } : timeline;
  return { ...outlineOf(taught, expectations.prompts, assumed, overlaps, like), timeline, expectations };
}

function readerOf(outline: Evidence): Reader {
  const gaps = new Gaps(outline);
  return {
    outline,
    read: (evaluator) => ({ outline, assessment: gaps.allowFor(evaluator, checked(evaluator.evaluate(outline))) }),
  };
}

/** A project's evaluator may be plain JavaScript, and a misshapen answer must not read as "no violations". */
function checked(assessment: Assessment): Assessment {
  if (assessment instanceof Promise) assessment.catch(() => {});
  const wellFormed = (finding: Finding): boolean =>
    ["error", "warning"].includes(finding?.severity) && typeof finding.message === "string";
  const { tasks, violations } = assessment ?? {};
  if (!Array.isArray(tasks) || !Array.isArray(violations) || !violations.every(wellFormed))
    throw new Error(
      "evaluate() must return, not promise, { violations: [{ type, severity, message }], tasks: [numbers] }",
    );
  const unknown = violations.find(({ lacks }) => lacks !== undefined && !LACKS.includes(lacks));
  if (unknown) throw new Error(`lacks is "${unknown.lacks}", and must be one of: ${LACKS.join(", ")}`);
  return assessment;
}
