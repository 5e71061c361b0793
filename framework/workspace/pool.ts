import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { repositoryOf } from "../base/files/git.ts";
import { copyWithTimes } from "../base/files/laid-folder.ts";
import type { Layout, LayoutEntry } from "../base/files/layout.ts";
import { normalizePath } from "../base/files/paths.ts";
import { isCheckout } from "../project/fixture.ts";
import { type Installed, readInstalled } from "../project/installed.ts";
import type { Plan } from "../project/plan.ts";
import { Workspace } from "./workspace.ts";

const FILES_AT_A_TIME = 200;

/** A workspace that one trial has to itself. */
export interface Lease {
  workspace: Workspace;
  /** The plan's files, as they were when the run began. */
  layout: Layout;
  /** Lets a later trial have the workspace. */
  release(): void;
}

/**
 * A run's workspaces, and the one copy of the user's files that they are all laid from. An overlay in the sandbox would
 * spare the copying on ext4, but a runtime's file tools work outside the sandbox and would not see it.
 */
export class WorkspacePool {
  readonly #root: string;
  readonly #folder: string;
  readonly #plans: Plan[];
  readonly #copies = new Map<LayoutEntry, LayoutEntry>();
  readonly #free = new Map<string, Workspace[]>();
  #copied?: Promise<Installed | undefined>;
  #made = 0;

  /** `root` is the project's folder, and `folder` the run's. */
  constructor(root: string, folder: string, plans: Plan[]) {
    this.#root = root;
    this.#folder = folder;
    this.#plans = plans;
  }

  /** The first call copies every plan's files, so that no later edit to the checkout reaches a trial. */
  async lease(plan: Plan, signal: AbortSignal): Promise<Lease> {
    this.#copied ??= this.#copyAll(signal);
    const all = await this.#copied;
    const layout = this.#fromCopies(plan.layout());
    const installed = isCheckout(this.#root, plan.scenario.fixture) ? all : undefined;
    const nested = installed || [...layout.keys()].some((path) => path.startsWith("../"));
    const place = nested ? normalizePath(repositoryOf(this.#root) ?? this.#root, this.#root) : ".";
    // Dependencies are slow to lay, so a workspace that has them serves only trials that need them.
    const kind = JSON.stringify([plan.runtime.name, place, installed !== undefined]);
    const free = this.#free.get(kind) ?? [];
    this.#free.set(kind, free);
    const workspace = free.pop() ?? new Workspace(join(this.#folder, `w${++this.#made}`), { place, installed });
    return { workspace, layout, release: () => free.push(workspace) };
  }

  async #copyAll(signal: AbortSignal): Promise<Installed | undefined> {
    mkdirSync(join(this.#folder, "files"));
    for (const fixture of new Set(this.#plans.map(({ fixture }) => fixture))) await this.#copy(fixture, signal);
    if (!this.#plans.some(({ scenario }) => isCheckout(this.#root, scenario.fixture))) return undefined;
    const installed = await readInstalled(this.#root);
    await this.#copy(installed.layout, signal);
    return { ...installed, layout: this.#fromCopies(installed.layout) };
  }

  async #copy(layout: Layout, signal: AbortSignal): Promise<void> {
    for (const entry of layout.values()) {
      if (!("copyOf" in entry)) continue;
      const copyOf = join(this.#folder, "files", String(this.#copies.size));
      copyWithTimes(entry.copyOf, copyOf);
      this.#copies.set(entry, { ...entry, copyOf });
      if (this.#copies.size % FILES_AT_A_TIME === 0) await nextTurn(undefined, { signal });
    }
  }

  #fromCopies(layout: Layout): Layout {
    const copied = new Map<string, LayoutEntry>();
    for (const [path, entry] of layout) copied.set(path, this.#copies.get(entry) ?? entry);
    return copied;
  }
}
