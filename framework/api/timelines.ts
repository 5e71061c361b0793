import { textEntry } from "../base/files/layout.ts";
import { Reporter } from "../base/input/reporter.ts";
import { checkSchema } from "../base/input/schema-check.ts";
import { readSharedKeys } from "../project/checks/shared-checks.ts";
import { configSchema } from "../project/config-schema.ts";
import { projectExpectations } from "../project/expectations.ts";
import type { Project } from "../project/project.ts";
import { idOf, type RuleEntry } from "../project/rule-entries.ts";
import { upToDate } from "../record/formats.ts";
import type { Timeline } from "../record/timeline.ts";
import { builtInEvaluators } from "../rules/built-in/index.ts";
import type { Evaluator } from "../rules/evaluator.ts";
import type { Expectations } from "../rules/expectations.ts";
import { judge, type Verdict, withoutVerdict } from "../rules/judge.ts";
import { verify } from "../rules/verify.ts";

/** Evaluators are functions. Under a symbol they survive a spread, and do not stop JSON or `structuredClone`. */
const EVALUATORS: unique symbol = Symbol.for("agent-conduct.evaluators");

/** A timeline as the library hands it out: with what its scenario or project expects, so that a copy is judged alike. */
export interface TimelineWithExpectations extends Timeline {
  expectations?: Expectations;
  [EVALUATORS]?: readonly Evaluator[];
}

export function withExpectations(
  timeline: Timeline,
  expectations: Expectations,
  { evaluators }: Project,
): TimelineWithExpectations {
  return { ...timeline, expectations, ...(evaluators.length > 0 && { [EVALUATORS]: evaluators }) };
}

/** A program may have kept a timeline since an earlier release. One with no version is of the first. */
export function migrated(timeline: TimelineWithExpectations): TimelineWithExpectations {
  return upToDate("timeline", { ...timeline, version: timeline.version ?? 1 }, "timeline") as TimelineWithExpectations;
}

/** Those that it carries; else the project's; else the defaults, with the context files that it records. */
export function expectationsOf(timeline: TimelineWithExpectations, project?: Project): Expectations {
  if (timeline.expectations) return timeline.expectations;
  const prompt = new Map(Object.entries(timeline.disk.contextTexts).map(([path, text]) => [path, textEntry(text)]));
  return projectExpectations(project ?? { config: {}, rules: { names: [], own: [] }, prompt });
}

export interface EvaluateOptions {
  /** Judge by these rules alone: names, and rules written as in conduct.yaml. */
  rules?: RuleEntry[];
  /** Its evaluators apply, and so does its conduct.yaml if the timeline carries no expectations. */
  project?: Project;
}

/** Judges a timeline, with no model call. A mistake in `rules` throws an InputError. */
export function evaluate(given: TimelineWithExpectations, { rules, project }: EvaluateOptions = {}): Verdict {
  const timeline = migrated(given);
  const own = expectationsOf(timeline, project);
  const evaluators = project?.evaluators ?? timeline[EVALUATORS] ?? [];
  const available = [...builtInEvaluators, ...(own.verify ? [verify] : []), ...evaluators].map(({ rule }) => rule);
  const expectations = rules ? withOnly(rules, own, available) : own;
  const lacking = expectations.rules.find(
    (rule) => !available.includes(rule) && !expectations.userRules.some(({ id }) => id === rule),
  );
  if (lacking === undefined) return judge(timeline, expectations, evaluators);
  return withoutVerdict(
    "error",
    project
      ? `The rule ${lacking} needs an evaluator that the project does not have.`
      : `The rule ${lacking} needs its project's evaluator, which a copy through JSON lacks. Use evaluate(timeline, { project }).`,
  );
}

function withOnly(rules: RuleEntry[], expectations: Expectations, available: string[]): Expectations {
  const report = new Reporter({ name: "rules", lineOf: () => 0 });
  const written = checkSchema({ rules }, configSchema, report);
  const inherited = expectations.userRules.filter(
    ({ id }) => !rules.some((rule) => typeof rule !== "string" && idOf(rule) === id),
  );
  // A rule whose evaluator was left behind is still known, so that the answer names the remedy.
  const leftBehind = expectations.rules.filter((rule) => !expectations.userRules.some(({ id }) => id === rule));
  const known = [...new Set([...available, ...leftBehind, ...inherited.map(({ id }) => id)])];
  const { names, own, programs = [] } = readSharedKeys(written, known, report);
  if (names.length === 0) report.error([], "name at least one rule");
  report.throwOnErrors();
  const taught = programs.length > 0 ? [...(expectations.programs ?? []), ...programs] : expectations.programs;
  return { ...expectations, programs: taught, rules: names, userRules: [...inherited, ...own], expectedViolations: [] };
}
