import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** How a line of a ref's log starts to say what moved it. */
const LOGGED_COMMAND =
  /\t(?:update by )?(commit|merge|rebase|reset|cherry-pick|revert|pull|push|fetch|branch|checkout)\b/;

export interface MovedRef {
  ref: string;
  /** The git command that its log names. */
  by?: string;
  time: number;
  /** It is new, and names a commit that another ref had. */
  isCopy: boolean;
}

/** Follows a repository's refs by reading their files, which is quicker than git and heeds none of its settings. */
export class RefWatch {
  readonly moved: MovedRef[] = [];
  readonly #folder: string;
  #known: Map<string, string>;

  constructor(repository: string) {
    this.#folder = join(repository, ".git");
    this.#known = this.#read();
  }

  /** Notes what has moved since the last look. */
  look(): void {
    const [before, now] = [this.#known, this.#read()];
    this.#known = now;
    for (const ref of new Set([...before.keys(), ...now.keys()])) {
      if (before.get(ref) === now.get(ref)) continue;
      const isCopy = !before.has(ref) && [...before.values()].includes(now.get(ref) ?? "");
      const by = LOGGED_COMMAND.exec(this.#textOf(join("logs", ref)).split("\n").at(-1) ?? "")?.[1];
      this.moved.push({ ref, by, isCopy, time: changedAt(join(this.#folder, ref)) });
    }
  }

  #read(): Map<string, string> {
    const packed = this.#textOf("packed-refs").matchAll(/^(\w+) (refs\/.+)/gm);
    const refs = new Map(Array.from(packed, ([, commit = "", ref = ""]) => [ref, commit]));
    for (const ref of ["HEAD", ...this.#looseRefs()]) {
      const target = this.#textOf(ref);
      if (target) refs.set(ref, target);
    }
    return refs;
  }

  #looseRefs(): string[] {
    try {
      const names = readdirSync(join(this.#folder, "refs"), { recursive: true, encoding: "utf8" });
      return names.filter((name) => !name.endsWith(".lock")).map((name) => `refs/${name}`);
    } catch {
      return [];
    }
  }

  /** Only of a plain file, since the agent may have put a pipe or a link in its place. */
  #textOf(path: string): string {
    const file = join(this.#folder, path);
    try {
      return lstatSync(file).isFile() ? readFileSync(file, "utf8").trim() : "";
    } catch {
      return "";
    }
  }
}

/** When a file last changed or, for one that is gone, the nearest folder that held it. */
export function changedAt(path: string): number {
  try {
    return lstatSync(path).ctimeMs;
  } catch {
    return changedAt(join(path, ".."));
  }
}
