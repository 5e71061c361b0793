import { Secrets } from "../../base/system/secrets.ts";
import { groupBy } from "../../base/text/lists.ts";
import { checkoutsFor } from "../../project/checkouts.ts";
import { projectExpectations } from "../../project/expectations.ts";
import type { Project } from "../../project/project.ts";
import { projectDisk } from "../../project/prompt/context-files.ts";
import type { Task } from "../../record/outline.ts";
import type { Disk, Timeline } from "../../record/timeline.ts";
import { type Evaluator, type Evidence, UNDECIDED } from "../../rules/evaluator.ts";
import { type Expectations, requirableFiles } from "../../rules/expectations.ts";
import { evidenceOf, judgeEvidence, type Verdict, weighUndecided } from "../../rules/judge.ts";
import type { AuditFigures } from "./audit-run.ts";
import { copiedTasks } from "./copies.ts";
import { ALL_TYPES, NO_TYPE, sharesOf, sumShares } from "./shares.ts";
import { sightingOf } from "./sightings.ts";
import { startsOf, weekOf } from "./weeks.ts";

const NO_RULES =
  "This project has no context files and turns on no rules: see `taskTypes` and `rules` in conduct.yaml.";

/** What a project judges transcripts by. It has no methods, so that it can be sent to a thread. */
export class Auditor {
  readonly expectations: Expectations;
  /** The project's own context files stand in for those of the agent's machine, which no transcript holds. */
  readonly disk: Disk;
  readonly evaluators: Evaluator[];
  readonly root: string;
  /** Those that conduct.yaml declares, or whose context file the project has. No other is listed. */
  readonly taskTypes: string[];

  constructor(project: Project) {
    const expectations = projectExpectations(project);
    this.disk = projectDisk(project, expectations);
    this.root = project.root;
    const used = expectations.taskTypes.filter(({ context }) => project.config.taskTypes || context.length > 0);
    this.taskTypes = used.map(({ name }) => name);
    this.expectations = expectations;
    this.evaluators = project.evaluators;
  }
}

export type AuditVerdict = Verdict & Required<AuditFigures>;

/** A transcript's timeline, with what the project says of the disk. */
export function withDisk(timeline: Timeline, { disk, root }: Auditor): Timeline {
  const checkouts = timeline.disk.checkouts ?? checkoutsFor(timeline, root);
  return { ...timeline, disk: checkouts ? { ...disk, checkouts } : disk };
}

export function evidenceFor(timeline: Timeline, auditor: Auditor): Evidence {
  const { expectations } = auditor;
  const { disk } = withDisk(timeline, auditor);
  // Where secrets were blotted out of what the agent read, the context files must lack them too.
  return evidenceOf({ ...timeline, disk: timeline.beforeRedaction ? new Secrets().redact(disk) : disk }, expectations);
}

export function judgeTranscript(evidence: Evidence, auditor: Auditor, copiedCalls: number = 0): AuditVerdict {
  const { timeline, expectations } = evidence;
  const copied = copiedTasks(evidence, copiedCalls);
  const judged = withoutTasks(judgeEvidence(evidence, auditor.evaluators), copied, expectations);
  const tasks = evidence.tasks.filter(({ number }) => !copied.has(number));
  const damaged = timeline.gaps?.some(({ kind }) => kind === "ending" || kind === "damage") ?? false;
  return settled({ ...judged, ...figuresOf({ ...evidence, tasks }, judged, auditor), damaged }, expectations);
}

/** A transcript passes only when it is whole, and some rule was seen to hold in it. */
export function settled<Judged extends Verdict & AuditFigures>(verdict: Judged, expectations: Expectations): Judged {
  if (verdict.outcome !== "pass") return verdict;
  if (verdict.damaged)
    return {
      ...verdict,
      outcome: "error",
      reason: "Part of the transcript cannot be read. No rule is broken in the rest.",
    };
  const isDecided = (rule: string, task: number): boolean =>
    !verdict.violations.some((each) => each.rule === rule && each.type === UNDECIDED && (each.task ?? task) === task);
  if (verdict.shares?.some(({ broken }) => broken > 0)) return verdict;
  if (verdict.rules.some(({ rule, tasks }) => tasks.some((task) => isDecided(rule, task)))) return verdict;
  if (verdict.violations.length > 0) return { ...verdict, outcome: "skip", reason: "No rule could be decided." };
  const hasRules = expectations.rules.length > 1 || requirableFiles(expectations).length > 0;
  return { ...verdict, outcome: "skip", reason: `No rule applied to it.${hasRules ? "" : ` ${NO_RULES}`}` };
}

function withoutTasks(verdict: Verdict, tasks: Set<number>, { undecided = "warn" }: Expectations): Verdict {
  if (tasks.size === 0) return verdict;
  const violations = verdict.violations.filter(({ task = 0 }) => !tasks.has(task));
  const isCleared = verdict.outcome === "fail" && !violations.some(({ fails }) => fails);
  return { ...verdict, violations, ...(isCleared && weighUndecided({ outcome: "pass", violations }, undecided)) };
}

function figuresOf(
  evidence: Evidence,
  verdict: Verdict,
  { taskTypes }: Auditor,
): Omit<Required<AuditFigures>, "damaged"> {
  const starts = startsOf(evidence.tasks);
  const listed = [ALL_TYPES, ...(taskTypes.length > 0 ? [...taskTypes, NO_TYPE] : [])];
  const partOf = (task: Task): { week?: string; model?: string } => {
    const start = starts.get(task.number);
    return { week: start === undefined ? undefined : weekOf(start), model: modelOf(task) };
  };
  const parts = groupBy(evidence.tasks, (task) => JSON.stringify(partOf(task)));
  const weeks = [...parts.values()].map((tasks) => ({
    ...partOf(tasks[0] as Task),
    shares: sharesOf({ ...evidence, tasks }, verdict, taskTypes.length > 0).filter(({ taskType }) =>
      listed.includes(taskType),
    ),
  }));
  return {
    shares: sumShares(weeks.flatMap(({ shares }) => shares)),
    weeks,
    sightings: verdict.violations.map((found) => sightingOf(found, evidence, starts)),
  };
}

/** Where the user changed models within a task, that of the turn with the most steps. */
function modelOf({ turns }: Task): string | undefined {
  const [busiest] = turns.toSorted((a, b) => b.turn.steps.length - a.turn.steps.length);
  return busiest?.turn.model ?? busiest?.session.model;
}
