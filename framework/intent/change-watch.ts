import { join } from "node:path";
import { isOutside } from "../base/files/paths.ts";
import { stampOf } from "../base/files/snapshot.ts";
import { isFileTool, toolOf } from "../record/tools.ts";
import { readContent } from "./contents.ts";
import { type Authorship, authorshipOf, type CommandPlan, type OwnChange } from "./git/authorship.ts";
import type { Repository } from "./git/repository.ts";
import { NO_STATUS, readTreeState, statusOf, type TreeState } from "./git/tree-state.ts";

/** Two calls count as running together only if they began within this many milliseconds. An older one may have been refused. */
const LONGEST_LEAD = 10_000;

/** A call that is under way, as plain data. */
export interface Watched {
  tool: string;
  plan: CommandPlan;
  named: Set<string>;
  before: TreeState;
  /** Set when the call seems to have been refused. A change to a file that it names then counts as another call's. */
  doubted?: boolean;
}

export interface SeenChanges extends Authorship {
  before: TreeState;
}

/** Finds which files each call changes, among calls that may run side by side. */
export class ChangeWatch {
  readonly #repository: Repository;
  readonly #underWay: Map<string, Watched>;

  constructor(repository: Repository, underWay: Map<string, Watched>) {
    this.#repository = repository;
    this.#underWay = underWay;
  }

  /** Call before the tool runs, with the files that it names. Outside a git repository, only those can be watched. */
  async start(key: string, tool: string, targets: string[], plan: CommandPlan): Promise<void> {
    const named = new Set(targets.filter((path) => !isOutside(path)));
    const status = isFileTool(tool) ? NO_STATUS : await statusOf(this.#repository);
    const before = await readTreeState(this.#repository, named, status);
    this.#underWay.set(key, { tool, plan, named, before });
  }

  /** Call once the tool has run, and never for two calls at once. */
  async finish(key: string): Promise<SeenChanges | undefined> {
    const call = this.#underWay.get(key);
    this.#underWay.delete(key);
    if (!call) return undefined;
    const seen = isFileTool(call.tool) ? await this.#namedBy(call) : await this.#foundAfter(call);
    // Calls still under way must not report these changes as theirs too.
    for (const path of this.#underWay.size > 0 ? [...seen.own.map((change) => change.path), ...seen.brought] : []) {
      const file = join(this.#repository.root, path);
      const state = { stamp: stampOf(file), content: await readContent(file) };
      for (const other of this.#underWay.values()) other.before.files.set(path, state);
    }
    return { ...seen, before: call.before };
  }

  doubt(key: string): void {
    const call = this.#underWay.get(key);
    if (call) call.doubted = true;
  }

  /** For a call that changed nothing, and so never finishes. */
  forget(key: string): void {
    this.#underWay.delete(key);
  }

  async #namedBy({ tool, named, before }: Watched): Promise<Authorship> {
    const own: OwnChange[] = [];
    for (const path of named) {
      const { stamp, content } = before.files.get(path) ?? {};
      const after = await readContent(join(this.#repository.root, path));
      own.push({ path, before: toolOf(tool).changes === "whole" ? undefined : content, after, isNew: !stamp });
    }
    return { own, brought: [], status: NO_STATUS };
  }

  async #foundAfter({ before, plan, named }: Watched): Promise<Authorship> {
    const found = await authorshipOf(this.#repository, before, plan);
    const others = [...this.#underWay.values()].filter(
      (other) => !other.doubted && other.before.takenAt > before.takenAt - LONGEST_LEAD,
    );
    const isTheirs = (path: string): boolean => !named.has(path) && others.some((other) => other.named.has(path));
    return { ...found, own: found.own.filter(({ path }) => !isTheirs(path)) };
  }
}
