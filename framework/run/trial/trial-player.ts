import { join } from "node:path";
import { shippedFile } from "../../base/files/shipped.ts";
import type { Sandbox } from "../../base/system/sandbox/sandbox.ts";
import { makeScratch, type Scratch } from "../../base/system/scratch.ts";
import type { Secrets } from "../../base/system/secrets.ts";
import type { GraderCalls } from "../../grader/grader.ts";
import type { Plan } from "../../project/plan.ts";
import type { ProjectFolders } from "../../project/project.ts";
import { RuntimeFault } from "../../runtimes/faults.ts";
import type { Driver } from "../../runtimes/runtime.ts";
import { keepSessionFiles, keepWorkspace } from "../../workspace/keep.ts";
import { type Lease, WorkspacePool } from "../../workspace/pool.ts";
import { mayOpenAhead } from "./ahead.ts";
import { Confinement } from "./confinement.ts";
import { LiveTrial, type Recording } from "./live-trial.ts";
import type { Shell } from "./shell-command.ts";

export interface Occasion {
  signal: AbortSignal;
  /** Where a copy of its workspace goes. */
  keepAt?: string;
  grader?: GraderCalls;
}

interface OpenTrial extends Omit<Lease, "layout"> {
  trial: LiveTrial;
}

/** Gives each trial of a run a runtime's driver and a workspace, all in one scratch folder. */
export class TrialPlayer {
  readonly #secrets: Secrets;
  readonly #project: ProjectFolders;
  readonly #plans: Plan[];
  readonly #keepAgentModels: boolean;
  readonly #scratch: Scratch = makeScratch();
  readonly #drivers = new Map<string, Promise<Driver>>();
  readonly #workspaces: WorkspacePool;
  readonly #ahead: { plan: Plan; opening: Promise<OpenTrial | undefined> }[] = [];
  #confinement?: Promise<Confinement>;

  /** `plans` are all that it may be asked to play. */
  constructor(project: ProjectFolders, plans: Plan[], keepAgentModels: boolean, secrets: Secrets) {
    this.#secrets = secrets;
    this.#project = project;
    this.#plans = plans.filter(({ skip }) => !skip);
    this.#keepAgentModels = keepAgentModels;
    this.#workspaces = new WorkspacePool(project.root, this.#scratch.folder, this.#plans);
  }

  /** Readies a trial of this plan for a later `record`, where that is safe and saves time. */
  openAhead(plan: Plan, signal: AbortSignal): void {
    if (!mayOpenAhead(this.#project.root, plan)) return;
    // One that fails is opened again in its turn, which reports the fault.
    this.#ahead.push({ plan, opening: this.#open(plan, signal).catch(() => undefined) });
  }

  /** Plays a scenario once, and once more if the runtime dies under it. The recording still holds its secrets. */
  async record(plan: Plan, occasion: Occasion): Promise<Recording> {
    const index = this.#ahead.findIndex((each) => each.plan === plan);
    const [ahead] = index < 0 ? [] : this.#ahead.splice(index, 1);
    const first = await this.#attempt(plan, occasion, ahead?.opening);
    return first.fault instanceof RuntimeFault && !occasion.signal.aborted ? this.#attempt(plan, occasion) : first;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#ahead.splice(0).map(async ({ opening }) => (await opening)?.trial.discard()));
    for (const driver of this.#drivers.values()) await (await driver.catch(() => undefined))?.stop();
    await (await this.#confinement?.catch(() => undefined))?.close();
    this.#scratch.remove();
  }

  async #attempt(
    plan: Plan,
    { signal, keepAt, grader }: Occasion,
    opening?: Promise<OpenTrial | undefined>,
  ): Promise<Recording> {
    // A run that cannot have these ends, where any other fault is one trial's.
    await this.#meansFor(plan);
    try {
      const { trial, workspace, release } = (await stillFit(await opening)) ?? (await this.#open(plan, signal));
      const recording = await trial.play(grader);
      if (keepAt) {
        keepWorkspace(workspace, keepAt, this.#secrets);
        keepSessionFiles(recording.sessionFiles?.() ?? new Map(), join(keepAt, "../sessions"), this.#secrets);
      }
      // A workspace that the runtime may still be writing in is never used again.
      if (recording.settled) release();
      return recording;
    } catch (fault) {
      return { events: [], fault, settled: false };
    }
  }

  async #open(plan: Plan, signal: AbortSignal): Promise<OpenTrial> {
    const { confinement, driver } = await this.#meansFor(plan);
    const { workspace, layout, release } = await this.#workspaces.lease(plan, signal);
    const surroundings = await confinement.surroundingsOf(plan, workspace, layout);
    const shell = (): Shell => {
      const variables = { CONDUCT_BIN: shippedFile("dist/cli/main.js") };
      const launcher = surroundings.launcher("scenario", { role: "command", program: [surroundings.shell], variables });
      return { cwd: workspace.root, launcher, timeout: plan.timeout, signal };
    };
    const means = { driver, workspace, surroundings, signal, shell };
    return { trial: await LiveTrial.open({ ...plan, layout: () => layout }, means), workspace, release };
  }

  async #meansFor(plan: Plan): Promise<{ confinement: Confinement; driver: Driver }> {
    this.#confinement ??= Confinement.open(this.#project, this.#plans, this.#scratch.folder);
    const confinement = await this.#confinement;
    const starting = this.#drivers.get(plan.runtime.name) ?? this.#start(plan, confinement.sandbox);
    this.#drivers.set(plan.runtime.name, starting);
    return { confinement, driver: await starting };
  }

  async #start({ runtime: { name, project, start }, prompt }: Plan, sandbox?: Sandbox): Promise<Driver> {
    const plans = this.#plans.filter(({ runtime }) => runtime.name === name);
    const { folder } = this.#scratch;
    return start({
      project,
      prompt,
      folder,
      models: [...new Set(plans.map(({ model }) => model))],
      keepAgentModels: this.#keepAgentModels,
      intents: plans.some(({ expectations, scenario }) => expectations.intent || scenario.written.guard),
      secrets: this.#secrets,
      sandbox: plans.some(({ reach }) => reach.sandbox) ? sandbox : undefined,
    });
  }
}

/** A runtime that died while its trial waited must not cost that trial one of its two tries. */
async function stillFit(opened: OpenTrial | undefined): Promise<OpenTrial | undefined> {
  if (!opened?.trial.isGone) return opened;
  await opened.trial.discard();
  opened.release();
  return undefined;
}
