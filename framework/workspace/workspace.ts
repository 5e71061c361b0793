import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { LaidFolder } from "../base/files/laid-folder.ts";
import { type Layout, layered } from "../base/files/layout.ts";
import { Snapshot, stampOf, takeSnapshot } from "../base/files/snapshot.ts";
import { ownedBy } from "../base/system/processes.ts";
import { installationOf } from "../base/system/toolchains.ts";
import type { Installed } from "../project/installed.ts";
import type { TrialFolders } from "../runtimes/runtime.ts";
import { History } from "./history.ts";
import { ignoredFiles } from "./ignored-files.ts";
import { relocatedFiles } from "./relocate.ts";

/** What stays the same for all the trials of a workspace. */
export interface WorkspaceShape {
  /** Where the project lies in its repository, for layouts that reach above it. */
  place?: string;
  installed?: Installed;
}

/**
 * A folder that trials take turns in, since a runtime can be several times slower in a folder that is new to it. Between
 * trials it is brought back to exactly a layout, committed to a git repository.
 */
export class Workspace implements TrialFolders {
  /** Holds the repository, and the home and temporary folders of its shell commands. */
  readonly folder: string;
  readonly repository: string;
  readonly root: string;
  readonly home: string;
  readonly temp: string;
  /** The file that bash runs before each of them. */
  readonly shellStartUp: string;
  readonly shellEnvironment: Record<string, string>;
  /** Owns the processes of commands, as against those of the runtime, its hooks and its servers. No such folder exists. */
  readonly commandsOwner: string;
  /** Where the project's installed dependencies lie. */
  readonly installed: string[];
  /** The folders outside it that those need, to run. */
  readonly toolchains: string[];
  /** Under `fixture: .`, the repository. */
  readonly copyOfCheckout?: string;
  readonly #place: string;
  readonly #dependencies: Layout;
  readonly #surroundings: LaidFolder;
  readonly #files: LaidFolder;
  readonly #history: History;

  constructor(folder: string, { place = ".", installed }: WorkspaceShape = {}) {
    this.folder = folder;
    this.repository = join(folder, "workspace");
    this.root = join(this.repository, place);
    this.home = join(folder, "home");
    this.temp = join(folder, "tmp");
    this.shellStartUp = join(folder, "shell", "start-up.sh");
    this.shellEnvironment = {
      ...ownedBy(folder),
      HOME: this.home,
      TMPDIR: this.temp,
      BASH_ENV: this.shellStartUp,
    };
    this.commandsOwner = join(folder, "commands");
    this.installed = installed?.places.map((path) => join(this.repository, path)) ?? [];
    this.toolchains = installed?.interpreters.flatMap(installationOf) ?? [];
    this.copyOfCheckout = installed && this.repository;
    this.#place = place;
    this.#dependencies = installed ? relocatedFiles(installed, this.repository) : new Map();
    // A driver may keep the packages of the project's custom tools in node_modules.
    this.#surroundings = new LaidFolder(folder, ["workspace", "node_modules"]);
    this.#files = new LaidFolder(this.repository, [".git"]);
    // Beside the folder, so that a sandboxed agent cannot write the settings of a git that runs unconfined.
    this.#history = new History(`${folder}.history`, this.repository, installed?.places ?? []);
  }

  /** The variables that point git at a repository whose settings the agent cannot have changed. */
  get observer(): NodeJS.ProcessEnv {
    return this.#history.observer;
  }

  /** Returns the paths that had to be written or removed. */
  async reset(layout: Layout): Promise<string[]> {
    const place = this.#place;
    const nested = place !== ".";
    const placed = nested ? new Map([...layout].map(([path, entry]) => [posix.join(place, path), entry])) : layout;
    await this.#surroundings.lay(new Map(), ["home", "tmp"]);
    const all = this.#dependencies.size > 0 ? layered(this.#dependencies, placed) : placed;
    const touched = await this.#files.lay(all, nested ? [place] : []);
    await this.#history.reset(placed);
    return nested ? touched.map((path) => posix.relative(`/${place}`, `/${path}`)) : touched;
  }

  /** The files that git tracks or does not ignore, and ignored ones that `globs` name. A deleted workspace has none. */
  async snapshot(globs: string[] = []): Promise<Snapshot> {
    if (!lstatSync(this.root, { throwIfNoEntry: false })?.isDirectory()) return new Snapshot();
    const { observer } = this.#history;
    const [snapshot, ignored] = await Promise.all([
      takeSnapshot(this.root, observer),
      ignoredFiles(this.root, globs, observer),
    ]);
    for (const path of ignored) {
      const stamp = stampOf(join(this.root, path));
      if (stamp !== undefined) snapshot.set(path, stamp);
    }
    return snapshot;
  }
}
