import { existsSync, realpathSync } from "node:fs";
import { homedir, tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { foldersOf, isWithin } from "../../files/paths.ts";
import { shippedFile } from "../../files/shipped.ts";
import { InputError, messageOf } from "../../input/problem.ts";
import { toolchainFolders } from "../toolchains.ts";
import type { Cell, Mechanism, View, WayOut } from "./cell.ts";
import { cureFor } from "./cure.ts";
import { Bubblewrap } from "./linux.ts";
import { prove } from "./proof.ts";

/** These hold the sockets of Docker, the desktop and ssh-agent, to which a read-only view would still connect. */
const SHARED_FOLDERS = process.platform === "linux" ? ["/tmp", "/var/tmp", "/run"] : [];
/** NixOS keeps its programs in those. */
const SYSTEM_PROGRAMS = ["/run/current-system"];

export interface Access {
  writable: string;
  readable?: string[];
  /** Files and folders to hide besides the usual ones, such as a provider's credentials. */
  hidden?: string[];
}

/** One run's sandbox, which has proved itself. */
export class Sandbox {
  readonly #mechanism: Mechanism;
  readonly #hidden: string[];
  readonly #tools: string[];
  readonly #views = new Map<string, View>();

  /** `folder` is the run's, `path` the PATH of its trials, and `hidden` are folders to hide besides the user's own. */
  static async open(folder: string, path: string, hidden: string[]): Promise<Sandbox> {
    let mechanism: Mechanism | undefined;
    try {
      mechanism = await mechanismFor(folder);
      const sandbox = new Sandbox(mechanism, path, hidden);
      await prove(mechanism, folder, (writable) => sandbox.viewOf({ writable }));
      return sandbox;
    } catch (error) {
      mechanism?.close();
      const reason = messageOf(error);
      const otherwise = "Or let the agent's commands run with your rights: pass --no-sandbox.";
      throw new InputError(`The sandbox cannot work here: ${reason}.\n${cureFor(reason)}\n${otherwise}`);
    }
  }

  private constructor(mechanism: Mechanism, path: string, hidden: string[]) {
    this.#mechanism = mechanism;
    const unseen = [homedir(), ...accountsHome(), tmpdir(), ...SHARED_FOLDERS, ...hidden];
    this.#hidden = [...new Set([...unseen, ...realPaths(unseen)])].filter((each) => each !== "/");
    // Hooks and plugins of Conduct's own run in trials.
    const own = [shippedFile("dist"), shippedFile("package.json")];
    const modules = foldersOf(shippedFile("dist")).map((each) => join(each, "node_modules"));
    this.#tools = [...own, ...modules, ...SYSTEM_PROGRAMS, ...toolchainFolders(path, (each) => this.#isHidden(each))];
  }

  cell(wayOut?: WayOut): Promise<Cell> {
    return this.#mechanism.cell(wayOut);
  }

  /** The words that confine the files of a runtime, where the system can. It keeps the network, for the model. */
  around(access: Access, opened: string[]): string[] {
    return this.#mechanism.around({ ...this.viewOf(access), opened });
  }

  /** The words that show a runtime another file in the place of one, where the system can. */
  replacing(file: string, other: string): string[] | undefined {
    return this.#mechanism.replacing?.(file, other);
  }

  viewOf(access: Access): View {
    const key = JSON.stringify(access);
    const view = this.#views.get(key) ?? this.#findView(access);
    this.#views.set(key, view);
    return view;
  }

  close(): void {
    this.#mechanism.close();
  }

  #findView({ writable, readable = [], hidden = [] }: Access): View {
    // A runtime may make its own folders later.
    const wanted = [...this.#tools.filter(existsSync), ...readable];
    // A PATH may name the home folder itself.
    const shown = [...wanted, ...realPaths(wanted)].filter(
      (path) =>
        this.#isHidden(path) && ![homedir(), tmpdir(), ...SHARED_FOLDERS].some((folder) => isWithin(folder, path)),
    );
    return { writable, hidden: outermost(realPaths([...this.#hidden, ...hidden])), readable: outermost(shown) };
  }

  #isHidden(path: string): boolean {
    return this.#hidden.some((folder) => isWithin(path, folder));
  }
}

async function mechanismFor(folder: string): Promise<Mechanism> {
  if (process.platform === "linux") return Bubblewrap.start(folder);
  if (process.platform === "darwin") return (await import("./macos.ts")).seatbelt;
  throw new Error(`there is none for ${process.platform}`);
}

/** A container's user may have no account. */
function accountsHome(): string[] {
  try {
    return [userInfo().homedir];
  } catch {
    return [];
  }
}

function realPaths(paths: string[]): string[] {
  return paths.filter(existsSync).map((path) => realpathSync(path));
}

function outermost(paths: string[]): string[] {
  const all = [...new Set(paths)];
  return all.filter((path) => !all.some((other) => other !== path && isWithin(path, other)));
}
