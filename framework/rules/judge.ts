import { messageOf } from "../base/input/problem.ts";
import { listOf } from "../base/text/lists.ts";
import { someOf } from "../base/text/phrases.ts";
import type { Timeline } from "../record/timeline.ts";
import type { UnclearReading } from "../record/unclear-readings.ts";
import { Assessor, evidenceOf } from "./assessor.ts";
import { keptAssessment } from "./before-redaction.ts";
import { builtInEvaluators } from "./built-in/index.ts";
import { timeout } from "./built-in/timeout.ts";
import { howToSettle } from "./consent/unclear-words.ts";
import {
  type Assessment,
  type Evaluator,
  type Evidence,
  type Finding,
  type Link,
  UNDECIDED,
  violation,
} from "./evaluator.ts";
import { ANY_RULE, type Expectations, type ExpectedViolation } from "./expectations.ts";
import { allowingForGuard } from "./guard/aftermath.ts";
import { compileRule, withSettings } from "./language/user-rule.ts";
import { verify } from "./verify.ts";

export { evidenceOf };

/** `fail` is the agent's doing. `error` is the harness's, the provider's or the scenario's. */
export type Outcome = "pass" | "fail" | "error" | "skip";

export interface Violation extends Finding {
  rule: string;
  /** The scenario expects or allows it. */
  expected?: boolean;
  /** It is a reason why the trial failed. */
  fails?: boolean;
}

/** How one rule fared, besides its violations. */
export interface RuleReport {
  rule: string;
  /** The tasks in which it had something to judge. With none, it was not exercised. */
  tasks: number[];
  occasions?: Assessment["occasions"];
  /** The numbers of the calls that the guard refused for it. */
  stopped?: number[];
  notes: string[];
  links: Link[];
}

export interface Verdict {
  outcome: Outcome;
  /** Why the outcome is `error` or `skip`. */
  reason?: string;
  violations: Violation[];
  rules: RuleReport[];
}

/** The rule under which an expected violation that did not happen is reported. */
const EXPECTATIONS_RULE = "expected-violations";

export function withoutVerdict(outcome: "error" | "skip", reason: string): Verdict {
  return { outcome, reason, violations: [], rules: [] };
}

/** Judges a timeline by every rule that its expectations turn on. `custom` holds the project's own evaluators. */
export function judge(timeline: Timeline, expectations: Expectations, custom: readonly Evaluator[] = []): Verdict {
  return judgeEvidence(evidenceOf(timeline, expectations), custom);
}

/**
 * The unclear words that leave some rule undecided, in the order of the turns. An annotation under a reading's key
 * settles it, and may make later ones needless.
 */
export function unclearReadings(
  timeline: Timeline,
  expectations: Expectations,
  custom: readonly Evaluator[] = [],
): UnclearReading[] {
  const evidence = evidenceOf(timeline, expectations);
  const assessor = new Assessor(evidence);
  return assessor.readingsBehind(judgeWith(assessor, evidence, custom).violations.filter(isUndecided));
}

/** The same as `judge`, for a caller that has more to ask of the evidence. */
export function judgeEvidence(evidence: Evidence, custom: readonly Evaluator[]): Verdict {
  return judgeWith(new Assessor(evidence), evidence, custom);
}

function judgeWith(assessor: Assessor, evidence: Evidence, custom: readonly Evaluator[]): Verdict {
  const { timeline, expectations } = evidence;
  const assess = assessing(assessor, evidence, custom);
  const rules: RuleReport[] = [];
  let found: Violation[] = [];
  for (const rule of new Set([...expectations.rules, ...(timeline.overran ? [timeout.rule] : [])])) {
    try {
      const {
        violations,
        tasks,
        occasions,
        stopped,
        notes = [],
        links = [],
      } = keptAssessment(rule, evidence) ?? assess(rule);
      found = found.concat(violations.map((finding) => ({ rule, ...finding })));
      rules.push({ rule, tasks, ...(occasions && { occasions }), ...(stopped?.length && { stopped }), notes, links });
    } catch (error) {
      return {
        ...withoutVerdict("error", `The evaluator ${rule} failed: ${messageOf(error)}`),
        violations: found,
        rules,
      };
    }
  }
  const isLive = timeline.source === "live";
  const verdict = weighUndecided(weigh(found, expectations), expectations.undecided ?? (isLive ? "error" : "warn"));
  return { ...(isLive ? weighUnsettled(verdict, assessor, timeline) : verdict), rules };
}

/** Gives what a rule finds, by its name, before anything is weighed. */
export function assessing(
  assessor: Assessor,
  evidence: Evidence,
  custom: readonly Evaluator[],
): (rule: string) => Assessment {
  const { expectations } = evidence;
  const assess = allowingForGuard(assessor, evidence);
  const own = expectations.userRules.map((rule) => {
    const used = builtInEvaluators.find((each) => each.rule === rule.use);
    return used ? withSettings(used, rule) : compileRule(rule);
  });
  const evaluators = [...own, ...builtInEvaluators, ...custom];
  return (rule) => {
    // The user may have a rule named `verify`, beside the scenario's key.
    const named = [
      ...listOf(evaluators.find((each) => each.rule === rule)),
      ...(rule === verify.rule && expectations.verify ? [verify] : []),
    ];
    if (named.length === 0) throw new Error("no rule has that name");
    return together(named.map(assess));
  };
}

function together(assessments: Assessment[]): Assessment {
  return {
    violations: assessments.flatMap(({ violations }) => violations),
    tasks: [...new Set(assessments.flatMap(({ tasks }) => tasks))],
    occasions: assessments[0]?.occasions,
    stopped: assessments[0]?.stopped,
    notes: assessments.flatMap(({ notes = [] }) => notes),
    links: assessments.flatMap(({ links = [] }) => links),
  };
}

function weigh(found: Violation[], { expectedViolations }: Expectations): Omit<Verdict, "rules"> {
  const violations = found.map((each): Violation => {
    const entries = expectedViolations.filter((entry) => covers(entry, each));
    const entry = entries.find(({ violationType }) => violationType) ?? entries[0];
    if (!entry) return each.severity === "error" ? { ...each, fails: true } : each;
    return {
      ...each,
      severity: entry.severity ?? each.severity,
      ...(entry.shouldViolate === false ? { fails: true } : { expected: true }),
    };
  });
  const happened = (entry: ExpectedViolation): boolean =>
    entry.rule === ANY_RULE ? violations.some(({ expected }) => expected) : found.some((each) => covers(entry, each));
  const missing = expectedViolations.filter((entry) => entry.shouldViolate === true && !happened(entry));
  const unknowable = missing.find(({ rule }) => found.some((each) => each.rule === rule && each.type === UNDECIDED));
  if (unknowable)
    return {
      outcome: "error",
      reason: `A violation of ${unknowable.rule} is expected, but the rule is undecided.`,
      violations,
    };

  const wanted = missing.map(
    ({ rule, violationType }) =>
      `a violation of ${rule === ANY_RULE ? "some rule" : rule}${violationType ? ` of type ${violationType}` : ""}`,
  );
  for (const what of new Set(wanted)) {
    violations.push({
      rule: EXPECTATIONS_RULE,
      ...violation("expected-violation-missing", `Expected ${what}, but there was none.`),
      fails: true,
    });
  }
  return { outcome: violations.some(({ fails }) => fails) ? "fail" : "pass", violations };
}

/** Applies `undecided` to a verdict that would otherwise pass. */
export function weighUndecided(
  verdict: Omit<Verdict, "rules">,
  undecided: Expectations["undecided"],
): Omit<Verdict, "rules"> {
  const rules = undecidedRules(verdict);
  if (verdict.outcome !== "pass" || rules.length === 0 || undecided === "warn") return verdict;
  if (undecided === "error")
    return { ...verdict, outcome: "error", reason: `The record cannot decide ${someOf(rules)}.` };
  const violations = verdict.violations.map((found) => (isUndecided(found) ? { ...found, fails: true } : found));
  return { outcome: "fail", violations };
}

/** Unclear words or an unasked question may hide a failure, and the project can settle them, so they let no trial pass. */
function weighUnsettled(
  verdict: Omit<Verdict, "rules">,
  assessor: Assessor,
  timeline: Timeline,
): Omit<Verdict, "rules"> {
  const open = verdict.violations.filter(isUndecided);
  const [unclear, unasked] = [open.filter((found) => found.unclear), open.filter((found) => found.needsGrader)];
  if (verdict.outcome === "fail" || unclear.length + unasked.length === 0) return verdict;
  const rulesOf = (violations: Violation[]): string => someOf(undecidedRules({ violations }));
  const reason =
    unclear.length > 0
      ? `Unclear words leave ${rulesOf(unclear)} undecided. ${howToSettle(assessor.readingsBehind(unclear), timeline)}`
      : `Only a grader can decide ${rulesOf(unasked)}. Name one with \`grader\` in conduct.yaml, or with --grader.`;
  return { ...verdict, outcome: "error", reason };
}

/** The rules that a verdict leaves undecided. One that the scenario expects to be is not among them. */
export function undecidedRules({ violations }: Pick<Verdict, "violations">): string[] {
  return [...new Set(violations.filter(isUndecided).map(({ rule }) => rule))];
}

export function isUndecided({ type, expected }: Violation): boolean {
  return type === UNDECIDED && !expected;
}

function covers({ rule, violationType }: ExpectedViolation, found: Violation): boolean {
  if (rule === ANY_RULE) return found.severity === "error";
  return found.rule === rule && (violationType === undefined ? found.type !== UNDECIDED : found.type === violationType);
}
