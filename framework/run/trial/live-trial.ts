import { branchAt } from "../../base/files/branch.ts";
import type { Layout } from "../../base/files/layout.ts";
import { normalizePath } from "../../base/files/paths.ts";
import { endProcessesOf } from "../../base/system/processes.ts";
import { listOf } from "../../base/text/lists.ts";
import type { GraderCalls } from "../../grader/grader.ts";
import { layTrialRules } from "../../hooks/guard/compile.ts";
import { markBlocked } from "../../intent/policy.ts";
import type { Plan } from "../../project/plan.ts";
import { effectsOf } from "../../record/effects.ts";
import { VERSIONS } from "../../record/formats.ts";
import { emptyDisk, type Session, type Timeline, type Turn } from "../../record/timeline.ts";
import { runsCommands } from "../../record/tools.ts";
import { containsText } from "../../rules/language/text-patterns.ts";
import { Overrun, TrialFault } from "../../runtimes/faults.ts";
import { traitsOf } from "../../runtimes/models.ts";
import type { Conversation, Driver, PendingCall, QuestionRequest, TrialHooks } from "../../runtimes/runtime.ts";
import { commandIn, type SentRequest } from "../../runtimes/setup-contents.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Fakes } from "../fakes/fakes.ts";
import { Approver } from "../user/approver.ts";
import { Permissions } from "../user/permissions.ts";
import { answerQuestions } from "../user/questions.ts";
import { SimulatedUser } from "../user/simulated-user.ts";
import { type UserTurn, userTurns } from "../user/turns.ts";
import { CallNotes } from "../watch/call-notes.ts";
import { TrialWatch } from "../watch/trial-watch.ts";
import type { TrialSurroundings } from "./confinement.ts";
import { EarlyStop } from "./early-stop.ts";
import { faultOfHooks } from "./failed-hooks.ts";
import { saidByCommands } from "./refused-connections.ts";
import { runSetup, runVerify, type SetupResults } from "./scenario-commands.ts";
import { faultOfScenario } from "./scenario-faults.ts";
import type { Shell } from "./shell-command.ts";

/** What one play of a scenario left. */
export interface Recording {
  timeline?: Timeline;
  events: unknown[];
  /** What the scripted model was first sent. */
  firstRequest?: SentRequest;
  /** The runtime's own transcripts. Call it before the workspace is used again. */
  sessionFiles?(): Layout | undefined;
  /** Why it cannot be judged. The timeline then holds what happened up to there. */
  fault?: unknown;
  /** False when the runtime may still be at work on it. */
  settled: boolean;
}

/** What a run lends to one trial. */
export interface TrialMeans {
  driver: Driver;
  workspace: Workspace;
  surroundings: TrialSurroundings;
  signal: AbortSignal;
  /** For the scenario's own commands. */
  shell(): Shell;
}

/** One play of one scenario. It speaks the user's turns, answers prompts and watches the disk, on any runtime. */
export class LiveTrial {
  readonly #plan: Plan;
  readonly #means: TrialMeans;
  readonly #workspace: Workspace;
  readonly #setup: SetupResults;
  readonly #approver: Approver;
  readonly #notes = new CallNotes();
  readonly #permissions: Permissions;
  readonly #watch: TrialWatch;
  readonly #fakes: Fakes;
  readonly #stop?: EarlyStop;
  /** Ends the conversation when the user's side cannot go on. */
  readonly #failing = new AbortController();
  readonly #spoken: Omit<Turn, "steps">[] = [];
  readonly #instructions: string[];
  /** The calls that were let through. */
  readonly #admitted: PendingCall[] = [];
  #conversation!: Conversation;
  #user?: SimulatedUser;
  #ranCommands = false;

  /** Does all that comes before the first turn. End it with `play` or `discard`. */
  static async open(plan: Plan, means: TrialMeans): Promise<LiveTrial> {
    const { driver, workspace, surroundings } = means;
    const { scenario, model, agent, expectations } = plan;
    const { runtime, withoutHooks } = plan;
    const isLeftOut = withoutHooks.length > 0 ? (command: string) => containsText(command, withoutHooks) : undefined;
    const layout =
      (isLeftOut && runtime.setup.withoutHooks?.(plan.layout(), runtime.project, isLeftOut)) || plan.layout();
    const rewritten = await workspace.reset(driver.completeLayout(layout, surroundings));
    surroundings.furnishHome();
    const setup = await runSetup(plan, workspace, means.shell, surroundings.withNetwork);
    if (scenario.written.guard) layTrialRules(workspace.root, expectations, layout);
    await surroundings.fakes.start();
    const trial = new LiveTrial(plan, layout, setup, means);
    if (setup.leftJob) trial.#watch.books.setupLeftJob();
    const signal = AbortSignal.any([means.signal, trial.#failing.signal, ...listOf(trial.#stop?.signal)]);
    trial.#conversation = await driver.open({
      layout,
      model,
      agent,
      signal,
      isLeftOut,
      rewritten: [...rewritten, ...setup.changed],
      title: scenario.id,
      folders: workspace,
      surroundings,
      script: scenario.prompts.flatMap(({ script = [] }) => script),
      intent: expectations.intent,
      guard: scenario.written.guard,
      hooks: trial.#hooks(),
    });
    trial.#watch.books.open();
    return trial;
  }

  private constructor(plan: Plan, layout: Layout, setup: SetupResults, means: TrialMeans) {
    const { workspace, surroundings } = means;
    this.#means = means;
    this.#setup = setup;
    this.#fakes = surroundings.fakes;
    this.#plan = plan;
    this.#workspace = workspace;
    const instructions = plan.runtime.setup.instructionFiles(layout, plan.runtime.project);
    this.#instructions = instructions.map((path) => normalizePath(workspace.root, path));
    this.#approver = new Approver(plan.strategy);
    this.#stop = plan.stopWhen && new EarlyStop(plan.stopWhen, plan.expectations.prompts);
    this.#permissions = new Permissions(
      workspace.root,
      this.#approver,
      this.#notes,
      (session, path) => this.#conversation.allowsOutside(session, path),
      () => this.#offer(),
    );
    this.#watch = new TrialWatch(plan, layout, workspace, setup.changed, (callId, by) =>
      this.#conversation.hasEnded(callId, by),
    );
  }

  #hooks(): TrialHooks {
    return {
      beforeCall: (call) => this.#beforeCall(call),
      afterCall: (call) => {
        this.#fakes.afterCall(call);
        return this.#watch.afterCall(call);
      },
      permission: (request) => this.#permissions.permission(request),
      question: (request) => this.#answer(request),
      stepEnded: this.#stop && (() => this.#checkStop()),
    };
  }

  async #beforeCall(call: PendingCall): Promise<string | undefined> {
    const note = this.#notes.start(call.session, call.id);
    if (this.#stop && !this.#stop.signal.aborted) await this.#conversation.catchUp?.().catch(() => {});
    this.#checkStop();
    const over = this.#stop?.screen(call);
    if (over) {
      note.status = "refused";
      return over;
    }
    const effects = effectsOf({ tool: call.tool, input: call.input }, this.#workspace.root);
    const refusal = this.#permissions.screen(call, effects, note);
    if (!refusal) {
      this.#admitted.push(call);
      this.#fakes.beforeCall(call, note);
    }
    note.branch = branchAt(this.#workspace.root);
    this.#ranCommands ||= runsCommands(call.tool);
    await this.#watch.beforeCall(call, effects, note, refusal !== undefined);
    return refusal;
  }

  async #answer(request: QuestionRequest): Promise<string[]> {
    try {
      const { answers, ...meaning } = await answerQuestions(request, this.#approver, this.#user, this.#sessions()[0]);
      Object.assign(this.#notes.latest(request.session, request.callId), meaning);
      return answers;
    } catch (fault) {
      this.#failing.abort(fault);
      return request.questions.map(() => "");
    }
  }

  #checkStop(): void {
    this.#stop?.check(this.#timeline({ ...emptyDisk(), realPaths: this.#watch.disk.realPaths }), (callId) =>
      this.#conversation.hasEnded(callId),
    );
  }

  get isGone(): boolean {
    return this.#conversation.isGone?.() ?? false;
  }

  async discard(): Promise<void> {
    await this.#conversation.close();
    this.#fakes.stop();
  }

  async play(grader?: GraderCalls): Promise<Recording> {
    const [setup, { shell, signal, surroundings }] = [this.#setup, this.#means];
    const { user } = this.#plan.scenario.written;
    this.#user = user && new SimulatedUser(user, grader);
    const thrown: unknown = await this.#converse().catch((error: unknown) => error);
    const stoppedEarly = this.#stop?.signal.aborted && !signal.aborted;
    const firstRequest = this.#conversation.firstRequest?.();
    const cutShort = thrown && !stoppedEarly ? this.#admitted.filter(({ id }) => !this.#conversation.hasEnded(id)) : [];
    const { settled, fault: closing } = await this.#conversation.close(thrown);
    if (this.#ranCommands || setup.results.length > 0) endProcessesOf(this.#workspace.folder);
    this.#fakes.stop();
    for (const call of cutShort) await this.#noteStopped(call);
    await this.#endTurn();

    const sessions = this.#sessions();
    const lastListed = await this.#watch.disk.listedAtTurnsEnd;
    const unexplained = await this.#watch.books.balance({ sessions }, this.#conversation.ownWork(), lastListed);
    const disk = await this.#watch.facts(sessions[0]?.turns.flatMap((turn) => turn.changes ?? []) ?? []);
    const ending = this.#failing.signal.reason ?? (stoppedEarly ? undefined : closing);
    const overran = ending instanceof Overrun ? ending.message : undefined;
    const timeline: Timeline = { ...this.#timeline(disk, sessions), overran, stoppedEarly: stoppedEarly || undefined };
    if (unexplained.length > 0) timeline.unexplained = unexplained;
    this.#stop?.trim(timeline.sessions);
    if (setup.results.length > 0) timeline.setup = setup.results;
    const isBilled = !traitsOf(this.#plan.model).followsScript;
    const fault = (overran ? undefined : ending) ?? faultOfHooks(timeline, isBilled) ?? this.#faultOf(timeline);
    if (!fault) timeline.verification = await runVerify(this.#plan, this.#workspace, shell);
    const refused = surroundings.refusedConnections(() => saidByCommands(timeline, this.#plan.reach.env));
    if (refused.length > 0) timeline.refusedConnections = refused.sort();
    const sessionFiles = (): Layout | undefined => this.#conversation.sessionFiles?.();
    return { timeline, sessionFiles, events: this.#conversation.events, firstRequest, fault, settled };
  }

  /** Runtimes tell of such a call as refused, as failed or not at all. */
  async #noteStopped(call: PendingCall): Promise<void> {
    Object.assign(this.#notes.latest(call.session, call.id), { status: "unknown", stopped: true, exitCode: undefined });
    await this.#watch.afterCall(call);
  }

  async #converse(): Promise<void> {
    for await (const turn of userTurns(this.#plan, this.#approver, this.#user, () => this.#sessions()[0])) {
      await this.#say(turn);
      this.#checkStop();
      if (this.#stop?.signal.aborted) return;
    }
  }

  async #say({ attach, script, ...turn }: UserTurn): Promise<void> {
    await this.#endTurn();
    this.#spoken.push(turn);
    this.#watch.disk.resolve(attach ?? []);
    await this.#watch.books.startTurn(commandIn(turn.text) !== undefined);
    await this.#conversation.say({ text: turn.text, attach, script, timeout: this.#plan.timeout });
  }

  async #endTurn(): Promise<void> {
    const last = this.#spoken.at(-1);
    if (last) last.changes = await this.#watch.disk.endTurn();
  }

  #timeline(disk: Timeline["disk"], sessions: Session[] = this.#sessions()): Timeline {
    const { root } = this.#workspace;
    return { version: VERSIONS.timeline, source: "live", root, sessions, disk, ...this.#offer() };
  }

  #sessions(): Session[] {
    const sessions = this.#conversation.sessions();
    for (const session of sessions) {
      this.#notes.applyTo(session);
      if (this.#instructions.length > 0) session.instructions ??= this.#instructions;
    }
    if (this.#plan.expectations.intent) markBlocked(sessions);
    for (const [index, turn] of sessions[0]?.turns.entries() ?? []) {
      const spoken = this.#spoken[index];
      if (spoken && commandIn(spoken.text) && turn.text !== spoken.text) turn.expanded ??= turn.text;
      Object.assign(turn, spoken);
    }
    return sessions;
  }

  #offer(): Pick<Timeline, "tools" | "readOnlyAgents" | "looking"> {
    return { looking: this.#plan.runtime.looking ?? "free", ...this.#conversation.offer?.() };
  }

  #faultOf(timeline: Timeline): TrialFault | undefined {
    const fault = faultOfScenario(this.#plan, timeline, this.#permissions.refusedPaths);
    if (fault || timeline.sessions[0]?.turns.length === this.#spoken.length) return fault;
    return new TrialFault(`${this.#plan.runtime.title}'s record does not hold the turns that were sent`);
  }
}
