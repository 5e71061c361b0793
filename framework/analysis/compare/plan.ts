import { formatProblem, hasErrors, InputError } from "../../base/input/problem.ts";
import { someOf } from "../../base/text/phrases.ts";
import type { Plan } from "../../project/plan.ts";
import type { Project } from "../../project/project.ts";
import { promptFilesAt, withLinkTargets } from "../../project/prompt/named-prompt-files.ts";
import type { Selection } from "../../project/scenarios/selection.ts";
import type { RunPlan } from "../../run/run-plan.ts";
import { planRun } from "../../run/run-scenarios.ts";
import { traitsOf } from "../../runtimes/models.ts";
import type { RunSettings } from "../../store/run.ts";
import { whyLeftOut } from "../gate/candidates.ts";
import { DEFAULT_REPEAT } from "./decide.ts";
import { promptAt } from "./earlier-prompt.ts";
import { underSameRules, withoutWithOnly } from "./same-rules.ts";
import { type Side, type SideChoices, sidesOf } from "./sides.ts";

export interface ComparisonRequest extends SideChoices {
  selection: Selection;
  /** `repeat` is the most trials of one scenario on one side. The limits are for all sides together. */
  settings: RunSettings;
}

export interface PlannedSide {
  label: string;
  /** Every side has the same scenarios, in the same order. */
  planned: RunPlan;
  /** The prompt files in which it differs from the working tree. Absent where it has the working tree's. */
  revisedFiles?: string[];
  /** The instruction files that the runtime reads only because one of those is gone. */
  fallbacks?: string[];
}

/** What a comparison will play, settled before anything is started. */
export interface ComparisonPlan {
  sides: PlannedSide[];
  settings: RunSettings;
  /** The most trials of one scenario on one side. */
  cap: number;
  /** Whether some side follows a script, so that no difference means anything. */
  scripted: boolean;
  leftOut: { scenario: string; file: string; reason: string }[];
  /** What a reader should know of the sides. Each is a sentence. */
  notes: string[];
}

export async function planComparison(project: Project, request: ComparisonRequest): Promise<ComparisonPlan> {
  const { settings } = request;
  const sides: PlannedSide[] = [];
  for (const side of sidesOf(request)) sides.push(await planSide(project, side, request));
  const rows = (sides[0]?.planned.plans ?? []).map(({ scenario: { id, file } }, index) => {
    const all = sides.flatMap(({ planned }) => planned.plans[index] ?? []);
    const plans = request.without?.length ? all.map(withoutWithOnly) : all;
    return { scenario: id, file, plans, reason: plans.map(whyNotCompared).find(Boolean) };
  });
  const leftOut = rows.flatMap(({ scenario, file, reason }) => (reason ? { scenario, file, reason } : []));
  const compared = rows.filter(({ reason }) => !reason).map(({ plans }) => underSameRules(plans));
  if (compared.length === 0)
    throw new InputError(`No scenario can be played on every side. ${leftOut[0]?.scenario}: ${leftOut[0]?.reason}`);
  const traits = sides.map(({ planned }) => traitsOf(planned.model));
  const waived = [...new Set(compared.flatMap((each) => each.waived))];
  return {
    settings,
    leftOut,
    sides: sides.map((side, index) => ({
      ...side,
      planned: { ...side.planned, plans: compared.flatMap(({ plans }) => plans[index] ?? []) },
    })),
    cap: settings.repeat ?? (traits.every(({ repeatable }) => repeatable) ? 1 : DEFAULT_REPEAT),
    scripted: traits.some(({ testsPrompt }) => !testsPrompt),
    notes: [
      ...sides.flatMap(describeRevision),
      ...(waived.length > 0 ? [`No side is required to read ${someOf(waived)}, since one of them lacks it.`] : []),
    ],
  };
}

async function planSide(
  project: Project,
  { label, model, runtime, ref, without }: Side,
  { selection, settings: shared }: ComparisonRequest,
): Promise<PlannedSide> {
  const settings = { ...shared, model, runtime };
  const today = checked(await planRun(project, selection, settings));
  const lacking = without === undefined ? [] : promptFilesAt(project, today.plans, without);
  if (ref === undefined && lacking.length === 0) return { label, planned: today };
  const revision =
    ref === undefined
      ? { edits: new Map(withLinkTargets(project, lacking).map((file) => [file, undefined])) }
      : await promptAt(project, today.plans, ref);
  try {
    const planned = checked(await planRun(project, selection, settings, revision));
    // Only the workspace is another: what is expected of it is today's.
    const plans = planned.plans.map((plan, index) => {
      const { expectations, lacks } = today.plans[index] ?? plan;
      return { ...plan, expectations, lacks };
    });
    const usual = new Set([...instructionsIn(today.plans), ...revision.edits.keys()]);
    return {
      label,
      planned: { ...planned, plans },
      revisedFiles: [...revision.edits.keys()].sort(),
      fallbacks: instructionsIn(plans).filter((file) => !usual.has(file)),
    };
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`The side "${label}" cannot be played. ${error.message}`)
      : error;
  }
}

/** By their paths in the project. One plan stands for all that have its fixture and runtime. */
function instructionsIn(plans: Plan[]): string[] {
  const distinct = new Map(plans.map((plan) => [`${plan.runtime.name} ${plan.scenario.fixture}`, plan]));
  const files = [...distinct.values()].flatMap(({ layout, runtime: { setup, project } }) => {
    const laid = layout();
    return setup.instructionFiles(laid, project).map((path) => laid.get(path)?.origin ?? path);
  });
  return [...new Set(files)];
}

/** A scenario that cannot be read must not cost a comparison that would then be incomplete. */
function checked(planned: RunPlan): RunPlan {
  if (hasErrors(planned.problems)) throw new InputError(planned.problems);
  return planned;
}

function whyNotCompared(plan: Plan): string | undefined {
  return whyLeftOut(plan) ?? plan.lacks.map(formatProblem)[0];
}

function describeRevision({ label, revisedFiles, fallbacks = [] }: PlannedSide): string[] {
  if (!revisedFiles) return [];
  const instead = fallbacks.length > 0 ? ` There the runtime reads ${someOf(fallbacks)} instead.` : "";
  return revisedFiles.length > 0
    ? [`The side "${label}" differs from the working tree in ${someOf(revisedFiles, 10)}.${instead}`]
    : [`The side "${label}" has the same prompt files as the working tree, so any difference is chance.`];
}
