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
import { WorkspacePool } from "../../workspace/pool.ts";
import { Confinement } from "./confinement.ts";
import { LiveTrial, type Recording } from "./live-trial.ts";
import type { Shell } from "./shell-command.ts";

export interface Occasion {
  signal: AbortSignal;
  /** Where a copy of its workspace goes. */
  keepAt?: string;
  grader?: GraderCalls;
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
  #confinement?: Promise<Confinement>;

  /** `plans` are all that it may be asked to play. */
  constructor(project: ProjectFolders, plans: Plan[], keepAgentModels: boolean, secrets: Secrets) {
    this.#secrets = secrets;
    this.#project = project;
    this.#plans = plans.filter(({ skip }) => !skip);
    this.#keepAgentModels = keepAgentModels;
    this.#workspaces = new WorkspacePool(project.root, this.#scratch.folder, this.#plans);
  }

  /** Plays a scenario once, and once more if the runtime dies under it. The recording still holds its secrets. */
  async record(plan: Plan, occasion: Occasion): Promise<Recording> {
    const first = await this.#attempt(plan, occasion);
    return first.fault instanceof RuntimeFault && !occasion.signal.aborted ? this.#attempt(plan, occasion) : first;
  }

  async close(): Promise<void> {
    for (const driver of this.#drivers.values()) await (await driver.catch(() => undefined))?.stop();
    await (await this.#confinement?.catch(() => undefined))?.close();
    this.#scratch.remove();
  }

  async #attempt(plan: Plan, { signal, keepAt, grader }: Occasion): Promise<Recording> {
    this.#confinement ??= Confinement.open(this.#project, this.#plans, this.#scratch.folder);
    const confinement = await this.#confinement;
    const starting = this.#drivers.get(plan.runtime.name) ?? this.#start(plan, confinement.sandbox);
    this.#drivers.set(plan.runtime.name, starting);
    const driver = await starting;
    try {
      const { workspace, layout, release } = await this.#workspaces.lease(plan, signal);
      const surroundings = await confinement.surroundingsOf(plan, workspace, layout);
      const shell = (): Shell => {
        const variables = { CONDUCT_BIN: shippedFile("dist/cli/main.js") };
        const launcher = surroundings.launcher("scenario", {
          role: "command",
          program: [surroundings.shell],
          variables,
        });
        return { cwd: workspace.root, launcher, timeout: plan.timeout, signal };
      };
      const means = { driver, workspace, surroundings, signal, shell, grader };
      const recording = await LiveTrial.play({ ...plan, layout: () => layout }, means);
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
