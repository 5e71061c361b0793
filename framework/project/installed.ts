// The dependencies that the user has installed in their checkout, as files to copy. No link to them is ever made.
import { existsSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { foldersAbove, readTracked, trackedIn, untrackedIn } from "../base/files/checkout.ts";
import { repositoryOf } from "../base/files/git.ts";
import { checkSize, type Layout, type LayoutEntry } from "../base/files/layout.ts";
import { isWithin } from "../base/files/paths.ts";
import { withoutConduct } from "./packages-of-conduct.ts";

export interface Installed {
  /** The top of the user's repository. Files given as `content` name it, and must be made to name the workspace's. */
  top: string;
  /** By path from `top`, as are `places`. */
  layout: Layout;
  /** The folders and files that hold all of it. */
  places: string[];
  /** The programs outside the repository that virtual environments link to. */
  interpreters: string[];
}

const MAX_FILES = 1_000_000;
const MAX_SCRIPT_BYTES = 64_000;
const DEPENDENCIES = /\/(?:node_modules|vendor(?:\/bundle)?|\.bundle|\.pnp\.[\w.]+|\.yarn(?:\/(?:cache|unplugged))?)$/;
const BUILD_OUTPUT = ["dist", "build", "lib", "out"];
const NOT_NEEDED = [".git", ".cache", ".conduct"];
/** Where installers write absolute paths: launchers, and the pointers of Python's editable installs. */
const NAMES_PATHS = /\/\.?bin\/[^/]+$|\.(?:pth|egg-link)$|\/(?:pyvenv\.cfg|__editable__[^/]*\.py)$/;
/** A virtual environment's interpreter finds its libraries through this link. */
const INTERPRETER = /\/bin\/(?:python|pypy)[\d.t]*$/;

/** Whether an untracked file or folder holds installed dependencies. */
export function isInstalled(path: string): boolean {
  return DEPENDENCIES.test(path) || existsSync(join(path, "pyvenv.cfg"));
}

/** What is installed in a project and in the folders above it, with the repository's packages that those link to. */
export async function readInstalled(root: string): Promise<Installed> {
  const top = repositoryOf(root) ?? root;
  const reader = new InstalledReader(top);
  // What lies in a hidden folder belongs to some tool, such as the runtime.
  for (const path of await untrackedIn(root))
    if (!/(?:^|\/)\.[^/]+\/node_modules$/.test(path) && isInstalled(join(root, path))) reader.take(join(root, path));
  for (const folder of foldersAbove(top, root).map((above) => join(root, above)))
    for (const path of readdirSync(folder).map((name) => join(folder, name)))
      if (isInstalled(path) && !isWithin(root, path)) reader.take(path);
  for (const linked of reader.linked) {
    if (reader.has(linked) || isWithin(root, linked)) continue;
    const tracked = await trackedIn(linked);
    if (tracked.length === 0) reader.take(linked);
    else if (!isWithin(linked, root)) await reader.takePackage(linked, tracked);
  }
  const { layout, places, interpreters } = reader;
  return {
    top,
    layout: await withoutConduct(top, layout),
    places: places.map((path) => relative(top, path)),
    interpreters,
  };
}

class InstalledReader {
  readonly layout = new Map<string, LayoutEntry>();
  readonly places: string[] = [];
  readonly interpreters: string[] = [];
  /** The repository's folders that links lead to. It grows as they are taken. */
  readonly linked = new Set<string>();
  readonly #top: string;

  constructor(top: string) {
    this.#top = top;
  }

  has(path: string): boolean {
    return this.places.some((place) => isWithin(path, place));
  }

  take(path: string): void {
    if (!existsSync(path)) return;
    this.places.push(path);
    this.#copy(realpathSync(path), path, []);
  }

  /** Another package of the repository, which is imported from its source or from its build. */
  async takePackage(folder: string, tracked: string[]): Promise<void> {
    this.places.push(folder);
    for (const [path, entry] of await readTracked(this.#top, folder, tracked)) this.#set(join(folder, path), entry);
    for (const path of await untrackedIn(folder))
      if (BUILD_OUTPUT.includes(path) || isInstalled(join(folder, path))) this.take(join(folder, path));
  }

  /** Takes the real path `source` as `place`, where the user's programs see it. `copied` are those under way. */
  #copy(source: string, place: string, copied: string[]): void {
    const visit = (from: string, to: string): void => {
      for (const item of readdirSync(from, { withFileTypes: true })) {
        const [path, at] = [`${from}/${item.name}`, `${to}/${item.name}`];
        if (item.isFile()) this.#set(at, this.#entryOf(path));
        else if (item.isDirectory() && !NOT_NEEDED.includes(item.name)) visit(path, at);
        else if (item.isSymbolicLink() && existsSync(path)) link(path, at);
      }
    };
    const link = (path: string, at: string): void => {
      const [written, real] = [resolve(dirname(path), readlinkSync(path)), realpathSync(path)];
      const pointAt = (target: string): void => this.#set(at, { link: relative(dirname(at), target) || "." });
      if (isWithin(written, source)) pointAt(join(place, relative(source, written)));
      else if (isWithin(real, this.#top)) {
        pointAt(real);
        if (statSync(real).isDirectory()) this.linked.add(real);
      } else if (INTERPRETER.test(at)) {
        this.#set(at, { link: written });
        this.interpreters.push(written);
      } else if (![...copied, source].some((each) => isWithin(each, real))) this.#copy(real, at, [...copied, source]);
    };
    const stats = statSync(source);
    if (stats.isDirectory()) visit(source, place);
    else if (stats.isFile()) this.#set(place, this.#entryOf(source));
  }

  #entryOf(file: string): LayoutEntry {
    const stats = NAMES_PATHS.test(file) ? statSync(file) : undefined;
    const content = stats && stats.size <= MAX_SCRIPT_BYTES ? readFileSync(file) : undefined;
    return stats && content?.includes(this.#top) && !content.includes(0)
      ? { content, executable: (stats.mode & 0o100) !== 0 }
      : { copyOf: file };
  }

  #set(place: string, entry: LayoutEntry): void {
    this.layout.set(place.slice(this.#top.length + 1), entry);
    checkSize(`What is installed in ${basename(this.#top)}`, this.layout.size, MAX_FILES);
  }
}
