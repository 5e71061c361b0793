// Git refuses to switch, pop or rebase over an uncommitted ledger, and a reset or clean would lose it. So the records
// that no commit holds are taken out of git's way while such a command runs, and are put back afterwards.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { fingerprint } from "../../base/files/hash.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";
import type { FileContent } from "../contents.ts";
import { LEDGER_FILE } from "../folder.ts";
import type { GitUse } from "../git/commands.ts";
import type { Repository } from "../git/repository.ts";
import { stateFolderOf } from "../local-state.ts";
import { appendLines } from "./writer.ts";

const OTHER_HEADS = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD"];
const MAX_STASHED_BYTES = 32 * MEGABYTE;
const STAGED = ".staged";
const ONE_RECORD = /^\{.*\}$/s;

/** Call before a command that needs a clean ledger. `call` names it. */
export async function setAside(repository: Repository, call: string, use: GitUse): Promise<void> {
  const ledger = join(repository.root, LEDGER_FILE);
  const named = ["HEAD", ":0", ":2", ...OTHER_HEADS];
  const [committed, staged, conflicted, ...others] =
    (await repository.blobsAt(named, [LEDGER_FILE])).get(LEDGER_FILE) ?? [];
  if (committed || staged) await mergeByUnion(repository);
  if (conflicted || !statSync(ledger, { throwIfNoEntry: false })?.isFile()) return;
  const asideFile = join(folderOf(repository), fingerprint(call));
  if (!committed && !staged) {
    if (use.commitsFirst && use.stages) return;
    mkdirSync(dirname(asideFile), { recursive: true });
    return renameSync(ledger, asideFile);
  }
  // Records belong in the commit that holds their changes.
  if (use.commitsFirst) return void (await repository.run(["add", "--force", LEDGER_FILE]));

  // Git may leave REBASE_HEAD behind when a rebase ends.
  const rebasing = ["rebase-merge", "rebase-apply"].some((name) => existsSync(join(repository.gitFolder ?? "", name)));
  const merging = OTHER_HEADS.filter((name, index) => others[index] && (rebasing || name !== "REBASE_HEAD"));
  const [own = [], ...theirs] = await Promise.all(
    ["HEAD", ...merging].map(async (revision) => linesIn(await repository.content(revision, LEDGER_FILE))),
  );
  const present = new Set(linesIn({ bytes: readFileSync(ledger) }));
  const safe = new Set([own, ...theirs].flat());
  const pending = [...present].filter((line) => !safe.has(line));
  const wasOnlyAddedTo = own.every((line) => present.has(line)) && pending.every((line) => ONE_RECORD.test(line));
  if (pending.length === 0 || !wasOnlyAddedTo) return;
  // During a merge the staged ledger is git's merged version, so it must stay staged.
  const unstages = staged !== committed && merging.length === 0;
  writeFileAtomically(unstages ? asideFile + STAGED : asideFile, `${pending.join("\n")}\n`);
  if (unstages) await repository.run(["reset", "--quiet", "--", LEDGER_FILE]);
  if (unstages && !committed) rmSync(ledger);
  else await repository.run(["checkout-index", "--force", "--index", "--", LEDGER_FILE]);
}

/** Puts back what was set aside for one call, or for any that `isOver`, given how many milliseconds ago it began. */
export async function putBack(repository: Repository, call: string, isOver: (age: number) => boolean): Promise<void> {
  const ledger = join(repository.root, LEDGER_FILE);
  for (const asideFile of filesSetAside(repository)) {
    if (!basename(asideFile).startsWith(fingerprint(call)) && !isOver(Date.now() - statSync(asideFile).ctimeMs))
      continue;
    mkdirSync(dirname(ledger), { recursive: true });
    if (existsSync(ledger) || asideFile.endsWith(STAGED) || statSync(asideFile).dev !== statSync(dirname(ledger)).dev) {
      await appendMissing(repository, asideFile);
      rmSync(asideFile);
    } else renameSync(asideFile, ledger);
    if (asideFile.endsWith(STAGED)) await repository.run(["add", "--force", LEDGER_FILE]);
  }
}

/**
 * Call before `putBack`, with the stashes that there were before the call. Records that were uncommitted at a stash may
 * be committed on another branch before it is applied, so each stash keeps a copy of them.
 */
export async function followStashes(
  repository: Repository,
  call: string,
  before: string[],
  use: GitUse,
): Promise<void> {
  const folder = join(stateFolderOf(repository), "stashed");
  const kept = existsSync(folder) ? readdirSync(folder) : [];
  for (const stash of use.unstashes.flatMap((position) => before[position] ?? []))
    if (kept.includes(stash)) await appendMissing(repository, join(folder, stash));
  const now = await repository.stashes();
  for (const gone of kept.filter((stash) => !now.includes(stash))) rmSync(join(folder, gone));
  const asideFile = filesSetAside(repository).find((file) => basename(file).startsWith(fingerprint(call)));
  const [latest] = now;
  if (asideFile && latest && !before.includes(latest) && statSync(asideFile).size <= MAX_STASHED_BYTES)
    writeFileAtomically(join(folder, latest), readFileSync(asideFile));
}

async function appendMissing({ root }: Repository, file: string): Promise<void> {
  const ledger = join(root, LEDGER_FILE);
  const present = new Set(existsSync(ledger) ? linesIn({ bytes: readFileSync(ledger) }) : []);
  const lines = linesIn({ bytes: readFileSync(file) });
  const missing = lines.filter((line) => !present.has(line));
  // The lines of a pretty-printed record mean nothing alone.
  const areWhole = missing.every((line) => ONE_RECORD.test(line));
  if (missing.length > 0)
    await appendLines(root, areWhole ? missing : lines.filter((line) => !(present.has(line) && ONE_RECORD.test(line))));
}

/** The files of records that are set aside now. A reader, such as a pre-commit hook, must count them as part of the ledger. */
export function filesSetAside(repository: Repository): string[] {
  const folder = folderOf(repository);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => !name.endsWith(".tmp")) : [];
  return names.map((name) => join(folder, name));
}

/** Has git merge the ledger by union. Otherwise two branches that add records conflict, in a file that no agent may edit. */
async function mergeByUnion(repository: Repository): Promise<void> {
  const [, , driver] = await repository.paths(["check-attr", "-z", "merge", "--", LEDGER_FILE]);
  if (driver !== "unspecified") return;
  const file = resolve(repository.root, (await repository.run(["rev-parse", "--git-path", "info/attributes"])).trim());
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `\n**/${LEDGER_FILE} merge=union\n`);
}

function folderOf(repository: Repository): string {
  return join(stateFolderOf(repository), "set-aside");
}

function linesIn(content: Pick<FileContent, "bytes"> | undefined): string[] {
  return (content?.bytes?.toString() ?? "").split(/\r?\n/).filter((line) => line.trim() !== "");
}
