import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { LEDGER_FILE } from "../../intent/folder.ts";
import type { Repository } from "../../intent/git/repository.ts";
import { recordsIn } from "../../intent/ledger/reader.ts";
import { filesSetAside } from "../../intent/ledger/set-aside.ts";
import type { IntentFacts, TraceRecord } from "../../record/intents.ts";

const MAX_VERSIONS = 200;

/** Finds the records that a trial added to the ledger, on whichever branch they ended up. */
export class LedgerWatch {
  readonly #repository: Repository;
  readonly #first: string;
  readonly #startedAt = Date.now();

  constructor(repository: Repository) {
    this.#repository = repository;
    this.#first = this.#read();
  }

  /** `usedGit` says that commands moved between commits, and so may have swapped the ledger or merged others' into it. */
  async added(usedGit: boolean): Promise<Pick<IntentFacts, "records" | "unreadable" | "earlierIntact">> {
    const [first, ledger] = [this.#first, this.#read()];
    const unreadable: IntentFacts["unreadable"] = [];
    const read = (text: string, line: number): TraceRecord[] => [
      ...recordsIn(text, { onProblem: ({ line, message }) => unreadable.push({ line, message }) }, line),
    ];
    if (!usedGit && ledger.startsWith(first))
      return { records: read(ledger.slice(first.length), linesOf(first).length), unreadable, earlierIntact: true };

    const [checkedOut = [], ...versions] = usedGit ? await this.#committedVersions() : [];
    const committed = new Set([checkedOut, ...versions].flat());
    const [old, present] = [new Set(linesOf(first)), new Set(linesOf(ledger))];
    const ofThisBranch = new Set(checkedOut);
    const isKept = (line: string): boolean =>
      !line || present.has(line) || (committed.has(line) && !ofThisBranch.has(line));
    const known = new Set(old);
    // Lines that are not new are blanked, so that the others keep their numbers.
    const lines = [...linesOf(ledger), ...[...committed].filter((line) => !present.has(line))].map((line) => {
      const isNew = !known.has(line) && (!committed.has(line) || this.#isFromThisTrial(line));
      if (committed.has(line)) known.add(line);
      return isNew ? line : "";
    });
    const records = read(lines.join("\n"), 1);
    if (usedGit) records.sort((a, b) => timeOf(a) - timeOf(b));
    return { records, unreadable, earlierIntact: usedGit && [...old].every(isKept) };
  }

  #isFromThisTrial(line: string): boolean {
    return [...recordsIn(line)].some((record) => timeOf(record) >= this.#startedAt && timeOf(record) <= Date.now());
  }

  /** The ledger's lines in HEAD, then in each commit that changed it, those that a rebase or reset left behind included. */
  async #committedVersions(): Promise<string[][]> {
    const log = [
      "log",
      "-z",
      "--all",
      "--reflog",
      "--full-history",
      `-${MAX_VERSIONS}`,
      "--format=%H",
      "--",
      LEDGER_FILE,
    ];
    const versions: string[][] = [];
    for (const commit of ["HEAD", ...(await this.#repository.paths(log).catch(() => []))])
      versions.push(linesOf((await this.#repository.content(commit, LEDGER_FILE))?.bytes?.toString() ?? ""));
    return versions;
  }

  #read(): string {
    const files = [join(this.#repository.root, LEDGER_FILE), ...filesSetAside(this.#repository)];
    const texts = files.flatMap((file) =>
      statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : [],
    );
    return texts.join("\n");
  }
}

function linesOf(text: string): string[] {
  return text.split(/\r?\n/);
}

function timeOf({ timestamp = "" }: TraceRecord): number {
  return Date.parse(timestamp) || 0;
}
