import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { isWithin, normalizePath } from "../files/paths.ts";
import { InputError, type Problem } from "../input/problem.ts";
import type { ImportedTimeline } from "../timeline/gaps.ts";
import { assemble, delegationsOf, linkByPrompt, openingOf } from "./assemble.ts";
import { type Found, findFiles } from "./find-files.ts";
import type { Recording } from "./recording.ts";
import { ForeignFile, readTranscript } from "./transcript-file.ts";

/** One transcript, with its sub-agents' in it. A file that cannot be used has problems and no timeline. */
export interface Transcript {
  file: string;
  timeline?: ImportedTimeline;
  problems: Problem[];
}

export interface ImportOptions {
  /** The folder that paths start from, and that files are named against. Default: the current one. */
  from?: string;
  /** The working folder of transcripts that do not name their own. */
  workdir?: string;
}

/** What is remembered of a file whose relatives may still come. */
interface Waiting extends Found {
  id: string;
  parent?: string;
  opening: string;
}

/**
 * Turns transcript files, and folders of them, into timelines. They come one at a time, so any amount can be read
 * in the memory that the largest needs.
 */
export function importTranscripts(paths: string[], options: ImportOptions = {}): Generator<Transcript> {
  return new Importer(options).import(paths);
}

class Importer {
  readonly #from: string;
  readonly #workdir?: string;
  readonly #byId = new Map<string, Waiting[]>();
  readonly #byParent = new Map<string, Waiting[]>();
  /** The ids of sessions that some other file refers to. */
  readonly #referred = new Set<string>();
  /** Files that are part of a transcript already given. */
  readonly #used = new Set<string>();

  constructor({ from = process.cwd(), workdir }: ImportOptions) {
    this.#from = realpathSync(from);
    this.#workdir = workdir;
  }

  *import(paths: string[]): Generator<Transcript> {
    const waiting: Waiting[] = [];
    for (const found of findFiles(paths, this.#from)) {
      const transcript = this.#attempt(found, (problems) => {
        const recording = this.#read(found.path, problems);
        if (standsAlone(recording)) return assemble([recording], this.#workdir);
        waiting.push(this.#remember(found, recording));
        problems.length = 0;
        return undefined;
      });
      if (transcript.timeline || transcript.problems.length > 0) yield transcript;
    }
    // Parents first, so that only a sub-agent that nobody claims is judged on its own.
    const rank = ({ id, parent }: Waiting): number => (this.#referred.has(id) ? 2 : Number(parent !== undefined));
    for (const each of waiting.sort((a, b) => rank(a) - rank(b))) {
      if (!this.#used.has(each.path))
        yield this.#attempt(each, (problems) => assemble(this.#family(each.path, problems), this.#workdir));
    }
  }

  #remember(found: Found, { sessions, parent, auxiliary = [] }: Recording): Waiting {
    const [{ id, turns }] = sessions;
    const waiting = { ...found, id, parent, opening: openingOf(turns[0]?.text) };
    append(this.#byId, id, waiting);
    if (parent !== undefined) append(this.#byParent, parent, waiting);
    for (const { session } of sessions.flatMap(delegationsOf)) if (session) this.#referred.add(session);
    for (const path of auxiliary) this.#used.add(path);
    return waiting;
  }

  /** A file's recording, then those of all the sub-agents under it. */
  #family(path: string, problems: Problem[]): [Recording, ...Recording[]] {
    const family: [Recording, ...Recording[]] = [this.#read(path, problems)];
    const present = new Set(family[0].sessions.map(({ id }) => id));
    this.#used.add(path);
    for (const { sessions, format } of family) {
      const inFile = sessions.slice(1).map(({ id, turns }) => ({ id, opening: openingOf(turns[0]?.text) }));
      linkByPrompt(sessions, [...inFile, ...(this.#byParent.get(sessions[0].id) ?? [])]);
      for (const { session = "" } of sessions.flatMap(delegationsOf)) {
        const file = present.has(session) ? undefined : this.#fileOf(session, path, format);
        if (file === undefined) continue;
        const child = this.#read(file, problems);
        for (const id of [session, ...child.sessions.map((each) => each.id)]) present.add(id);
        this.#used.add(file);
        family.push(child);
      }
    }
    return family;
  }

  #fileOf(session: string, parentPath: string, format: Recording["format"]): string | undefined {
    const folder = dirname(parentPath);
    const isNear = (path: string): boolean => isWithin(normalizePath(folder, path), ".");
    const copies = (this.#byId.get(session) ?? []).filter(({ path }) => !this.#used.has(path));
    const given = (copies.find(({ path }) => isNear(path)) ?? copies[0] ?? this.#byId.get(session)?.[0])?.path;
    // A trajectory names its sub-agents' files. It may bring in those beside it, and no others.
    return given ?? (format === "atif" && existsSync(session) && isNear(realpathSync(session)) ? session : undefined);
  }

  #read(path: string, problems: Problem[]): Recording {
    if (!existsSync(path)) throw new InputError("there is no such file or folder");
    if (!statSync(path).isFile()) throw new InputError("is not a regular file. Save the transcript to one first.");
    const read = readTranscript(path, normalizePath(this.#from, path));
    problems.push(...read.problems);
    return read.recording;
  }

  /** The boundary at which one file's fault becomes a message, and the others go on. */
  #attempt({ path, named }: Found, work: (problems: Problem[]) => ImportedTimeline | undefined): Transcript {
    const file = normalizePath(this.#from, path);
    const problems: Problem[] = [];
    try {
      return { file, timeline: work(problems), problems };
    } catch (error) {
      if (!(error instanceof InputError) && !(error instanceof Error && "syscall" in error)) throw error;
      if (error instanceof InputError && error.problems.length > 0) return { file, problems: error.problems };
      const severity = error instanceof ForeignFile && !named ? "warning" : "error";
      return { file, problems: [{ file, line: 0, severity, message: error.message }] };
    }
  }
}

/** A trajectory does not say whether it is a sub-agent's, so only the other files can tell. */
function standsAlone({ format, parent, sessions }: Recording): boolean {
  return format !== "atif" && parent === undefined && sessions.every((session) => delegationsOf(session).length === 0);
}

function append(groups: Map<string, Waiting[]>, key: string, item: Waiting): void {
  const group = groups.get(key) ?? [];
  group.push(item);
  groups.set(key, group);
}
