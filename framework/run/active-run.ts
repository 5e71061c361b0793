import { setMaxListeners } from "node:events";
import { join } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import { formatProblem, InputError, messageOf } from "../base/input/problem.ts";
import { Secrets } from "../base/system/secrets.ts";
import { annotate } from "../grader/annotate.ts";
import { Grader, type GraderCalls } from "../grader/grader.ts";
import type { Plan } from "../project/plan.ts";
import type { Project, ProjectFolders } from "../project/project.ts";
import { VERSIONS } from "../record/formats.ts";
import type { Timeline } from "../record/timeline.ts";
import { SHELL_TOOL } from "../record/tools.ts";
import type { Evaluator } from "../rules/evaluator.ts";
import { judge, type Verdict, withoutVerdict } from "../rules/judge.ts";
import { FatalFault } from "../runtimes/faults.ts";
import { PINNED, traitsOf } from "../runtimes/models.ts";
import { scriptUses } from "../runtimes/script.ts";
import { countsOf, type Run, type Trial } from "../store/run.ts";
import { inOrder, saveRunInfo, saveTrial, trialFolder } from "../store/run-folder.ts";
import { Budget } from "./budget.ts";
import { type GraderAllowance, mostGraderCalls } from "./grader-allowance.ts";
import { withoutSecrets } from "./redaction.ts";
import { trialsAhead } from "./trial/ahead.ts";
import { callsWrittenAsText } from "./trial/calls-as-text.ts";
import { hookWarnings } from "./trial/failed-hooks.ts";
import type { Recording } from "./trial/live-trial.ts";
import { refusalWarning } from "./trial/refused-connections.ts";
import { TrialPlayer } from "./trial/trial-player.ts";
import { unknownToolsWarning } from "./trial/unknown-tools.ts";

export const INTERRUPTED = "Interrupted";

export interface RunListener {
  /** Ends the run early, keeping the trials that have finished. */
  signal?: AbortSignal;
  /** Called before the first trial, with the most that the run may take. */
  onPlanned?(trials: number, model: string, grading?: GraderAllowance): void;
  /** Something that the user should know at once. */
  onNote?(message: string): void;
  onStart?(plan: Plan): void;
  onTrial?(trial: Trial, run: Run): void;
}

/** What a run needs of its project besides the plans: the grader's settings, the project's own rules, and what to hide. */
export type RunMeans = ProjectFolders & Pick<Project, "config" | "evaluators">;

interface Request {
  plan: Plan;
  attempt: number;
  /** The player has been told that it comes next. */
  isAnnounced?: boolean;
}

/** A run under way. Ask it for trials, as many at once as you like; it plays, judges and stores each. */
export class ActiveRun {
  readonly run: Run;
  readonly #folders: ProjectFolders;
  readonly #evaluators: Evaluator[];
  readonly #plans: Plan[];
  readonly #listener: RunListener;
  readonly #limit: LimitFunction;
  readonly #stopping = new AbortController();
  readonly #signal: AbortSignal;
  readonly #underWay = new Set<Promise<unknown>>();
  /** The playable trials that wait for their turn, in order. */
  readonly #waiting = new Set<Request>();
  readonly #budget: Budget;
  readonly #secrets = new Secrets();
  readonly #grader?: Grader;
  #player?: TrialPlayer;
  /** Bad input or a failure of our own, which `finish` throws. */
  #failure?: unknown;

  constructor(
    { root, scenarioFolder, config, evaluators }: RunMeans,
    run: Run,
    plans: Plan[],
    listener: RunListener = {},
    budget: Budget = new Budget(),
  ) {
    this.run = run;
    this.#folders = { root, scenarioFolder };
    this.#evaluators = evaluators;
    this.#plans = plans;
    this.#listener = listener;
    this.#budget = budget;
    this.#limit = pLimit(run.settings.concurrency ?? defaultConcurrency(plans));
    this.#signal = listener.signal ? AbortSignal.any([listener.signal, this.#stopping.signal]) : this.#stopping.signal;
    setMaxListeners(0, this.#signal);
    const { concurrency, timeout } = run.settings;
    const grader = plans.find((plan) => plan.grader)?.grader;
    this.#grader =
      grader && new Grader(config, grader, { secrets: this.#secrets, signal: this.#signal, concurrency, timeout });
  }

  /** Resolves with nothing once the run has stopped. */
  play(plan: Plan, attempt: number = 1): Promise<Trial | undefined> {
    const request = { plan, attempt };
    if (isPlayable(plan)) this.#waiting.add(request);
    const played = this.#limit(() => this.#playNow(request)).catch((error: unknown) => {
      this.#failure ??= error;
      this.#stop(messageOf(error));
      return undefined;
    });
    this.#underWay.add(played);
    return played.finally(() => this.#underWay.delete(played));
  }

  /** Waits for the trials under way, ends every process, and returns the run as stored. */
  async finish(): Promise<Run> {
    await Promise.all(this.#underWay);
    await this.#player?.close();
    await this.#grader?.close();
    Object.assign(this.run, { finishedAt: new Date().toISOString(), pid: undefined });
    try {
      saveRunInfo(this.run);
    } catch (error) {
      this.#failure ??= error;
    }
    if (this.#failure) throw this.#failure;
    return inOrder(this.run);
  }

  async #playNow(request: Request): Promise<Trial | undefined> {
    this.#waiting.delete(request);
    const { plan, attempt } = request;
    const { scenario, expectations, model } = plan;
    const playable = isPlayable(plan);
    if (this.#isOver() || (playable && !this.#mayStart())) return undefined;
    const identity = { scenario: scenario.id, name: scenario.name, file: scenario.file, attempt };
    const folder = trialFolder(identity);
    const kept = playable && this.run.settings.keep;
    const startedAt = Date.now();
    const grader = this.#grader?.forTrial(mostGraderCalls(plan));
    const recording = playable
      ? await this.#record(plan, kept ? join(this.run.dir, folder, "workspace") : undefined, grader)
      : undefined;
    const durationMs = Date.now() - startedAt;
    const { timeline: raw, events = [], fault: unplayed } = recording ?? {};
    const fault = unplayed ?? (raw && grader && (await this.#annotate(plan, raw, grader)));
    if (fault && this.#isOver()) return undefined;
    if (fault instanceof InputError && !raw) throw fault;
    const timeline = raw && withoutSecrets(raw, expectations, this.#evaluators, this.#secrets);

    const trial: Trial = {
      version: VERSIONS.trial,
      ...identity,
      ...this.#verdictOf(plan, timeline, fault),
      ...countsOf(timeline, expectations),
      folder,
      model,
      kept,
      expectations,
      runtime: plan.runtime.name,
      agent: timeline?.sessions[0]?.agent ?? plan.agent?.name,
      durationMs,
      grader: grader?.usage.calls ? grader.usage : undefined,
      events: events.length,
      incomplete: Boolean(unplayed) || undefined,
      refusedConnections: timeline?.refusedConnections,
    };
    saveTrial(this.run, trial, timeline, this.#secrets.redact(events));
    const noticed = timeline
      ? [
          callsWrittenAsText(timeline, scenario.file),
          unknownToolsWarning(timeline, plan.runtime.name, scenario.file),
          refusalWarning(timeline, scenario.file),
          ...hookWarnings(timeline, scenario.file),
        ]
      : [];
    for (const problem of noticed)
      if (problem && !this.run.problems.some(({ message }) => message === problem.message))
        this.run.problems.push(problem);
    const warning = this.#budget.charge(trial, this.run.settings);
    if (warning) this.#listener.onNote?.(warning);
    if (fault instanceof FatalFault) this.#stop(trial.reason ?? fault.message);
    this.#listener.onTrial?.(trial, this.run);
    return trial;
  }

  #record(plan: Plan, keepAt: string | undefined, grader?: GraderCalls): Promise<Recording> {
    this.#player ??= new TrialPlayer(this.#folders, this.#plans, this.run.model === PINNED, this.#secrets);
    this.#listener.onStart?.(plan);
    const recording = this.#player.record(plan, { signal: this.#signal, keepAt, grader });
    this.#announceNext(this.#player);
    return recording;
  }

  #announceNext(player: TrialPlayer): void {
    let room = trialsAhead(this.#limit.concurrency);
    for (const next of this.#waiting) {
      if (room-- <= 0) return;
      if (!next.isAnnounced) player.openAhead(next.plan, this.#signal);
      next.isAnnounced = true;
    }
  }

  /** Adds the grader's answers to a timeline. Returns the fault, if it could not give them all. */
  async #annotate({ expectations }: Plan, timeline: Timeline, grader: GraderCalls): Promise<unknown> {
    if (this.run.settings.evaluators === false) return undefined;
    const subject = { timeline, expectations, evaluators: this.#evaluators, secrets: this.#secrets };
    const { answers, fault } = await annotate(subject, grader);
    if (answers.length > 0) timeline.annotations = answers;
    return fault;
  }

  #verdictOf({ skip, lacks, expectations }: Plan, timeline: Timeline | undefined, fault: unknown): Verdict {
    if (skip) return withoutVerdict("skip", skip);
    if (fault) return withoutVerdict("error", this.#secrets.redactExcerpts(messageOf(fault)));
    if (!timeline) return withoutVerdict("error", lacks.map(formatProblem).join("\n"));
    if (this.run.settings.evaluators === false)
      return withoutVerdict("skip", "It was played and recorded, but not judged (--no-evaluators).");
    return judge(timeline, expectations, this.#evaluators);
  }

  #isOver(): boolean {
    if (this.#listener.signal?.aborted) this.run.stopped ??= INTERRUPTED;
    return this.#signal.aborted;
  }

  /** A spent limit lets the trials under way finish, since they are paid for. */
  #mayStart(): boolean {
    const refusal = this.#budget.admit(this.run.settings);
    this.run.stopped ??= refusal;
    return refusal === undefined;
  }

  #stop(reason: string): void {
    this.run.stopped ??= reason;
    this.#stopping.abort();
  }
}

function isPlayable({ skip, lacks }: Plan): boolean {
  return !skip && lacks.length === 0;
}

/** An instant model keeps a shared server busy, so more at once only adds workspaces to warm up, unless commands run. */
export function defaultConcurrency(plans: Plan[]): number {
  if (plans.some(({ model, grader }) => grader || !traitsOf(model).followsScript)) return 4;
  if (plans.some(({ runtime }) => !runtime.sharesServer)) return 2;
  const scripts = plans.flatMap(({ scenario }) => scenario.prompts.map(({ script = [] }) => script));
  return scripts.some((script) => scriptUses(script, SHELL_TOOL)) ? 2 : 1;
}
