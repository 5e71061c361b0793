import { isOnWindows, normalizePath } from "../base/files/paths.ts";
import type { Change, Operation } from "./operation.ts";
import { isRuntimesOwn } from "./runtime-files.ts";
import { boundsOf } from "./shell/bounds.ts";
import { isByProduct } from "./shell/by-products.ts";
import type { SimpleCommand } from "./shell/commands.ts";
import { foundBy } from "./shell/file-use.ts";
import { generatedBy } from "./shell/generators.ts";
import { switchedBranch } from "./shell/git.ts";
import { ANY_FILE } from "./shell/globs.ts";
import { parseOptions } from "./shell/options.ts";
import { printedBy } from "./shell/printing.ts";
import { fileUseOf } from "./shell/programs.ts";
import { dependencyChangeBy } from "./shell/rewriters.ts";
import { joinFolder } from "./shell/scope.ts";
import { filesHitIn, searchesFolders } from "./shell/search-hits.ts";
import { placeTemporary } from "./shell/temporary.ts";
import { isUnknown, spelled } from "./shell/words.ts";
import { SHELL_TOOL } from "./tools.ts";

const DEVICES = /^\/dev\/(?:null|std(?:out|err|in)|tty|fd\/\d+)$/;
/** Stands for the files that `find -exec` or `xargs` hands to a program. */
const HANDED = /^\0(?:\{\}|…)$/;
const COMPLAINT = /^\w+: (?:can(?:not|'t) \w+ )?'?(.{1,500}?)'?(?: for reading)?: (?:No such file|Permission denied)/gm;

/** The files, as typed, that a command's output says could not be opened. */
export function missingFilesIn(output: string): Set<string> {
  const complains = output.includes("No such file") || output.includes("Permission denied");
  return new Set(complains ? Array.from(output.matchAll(COMPLAINT), ([, file = ""]) => file) : []);
}

/** What one program of a shell command does to files. `missing` holds the files that the output complains of. */
export function commandEffects(
  command: SimpleCommand,
  root: string,
  output: string,
  missing: Set<string>,
): Partial<Operation> {
  // Git Bash writes C:\ as /c/.
  const place = (word: string): string =>
    placeTemporary(joinFolder(command.folder, word)).replace(/^\/([a-z])\//i, isOnWindows(root) ? "$1:/" : "$&");
  const known = (words: string[]): string[] =>
    words.map(place).flatMap((path) => (isUnknown(path) ? [] : normalizePath(root, path)));
  const use = generatedBy(command, output) ?? (switchedBranch(command, output) ? { opaque: true } : fileUseOf(command));
  const { reads = [], mayRead = [], writes = [], deletes = [], moves = [], folders = [], opaque = false } = use;
  const changes: Change[] = [];
  const unnamed: Change[] = [];
  const add = (words: string[], how: Omit<Change, "path">): void => {
    for (const path of words.filter((word) => word && !DEVICES.test(word)).map(place)) {
      if (isUnknown(path)) unnamed.push({ path: spelled(path), within: boundsOf(path, command, root), ...how });
      else changes.push({ path: normalizePath(root, path), ...how });
    }
  };
  add(command.writes, { kind: "write" });
  // A package manager in the runtime's scratch folder has a manifest of its own. A worktree under /tmp has the project's.
  const isTrial = dependencyChangeBy(command) && known(writes).every(isRuntimesOwn) && !isUnknown(command.folder);
  add(isTrial ? [] : writes, use.rewrites ? { kind: "write", inPlace: true } : { kind: "write" });
  add(use.creates ?? [], { kind: "write", created: true });
  const found = filesFromFind(command);
  const clearsUp = deletes.length > 0 && found && known(found).length > 0 && known(found).every(isByProduct);
  add(clearsUp ? deletes.flatMap((word) => (HANDED.test(word) ? found : word)) : deletes, { kind: "delete" });
  add(moves, { kind: "move" });
  const printed = (command.output === "shown" && printedBy(command)) || [];
  const prints = printed.flatMap(({ path, lines }) => known([path]).map((file) => ({ path: file, lines })));
  const unknown = [...command.inputs, ...(opaque ? [] : reads)].map(place).filter(isUnknown);
  const searched = searchesFolders(command) ? known(reads.length > 0 ? reads : ["."]) : [];
  const hits = searched.length > 0 ? filesHitIn(output, searched, (path) => known([path])) : [];
  const sought = [
    ...reads,
    ...printed.map(({ path }) => path),
    ...(command.program === "ls" ? parseOptions(command.args).operands : []),
  ];
  const foundNothing = !opaque && sought.length > 0 && sought.every((word) => missing.has(word));
  return {
    succeeded: foundNothing ? false : undefined,
    // What `find -exec` may read is already put down to `find` itself.
    mayRead: [
      ...known(mayRead),
      ...(unknown.length > 0 && found ? known(command.finder ? [] : found) : unknown.flatMap(globsFor)),
    ],
    tools: prints.length > 0 ? [SHELL_TOOL, "read"] : [SHELL_TOOL],
    reads: [
      ...new Set([
        ...known([...command.inputs, ...reads]),
        ...prints.map(({ path }) => path),
        ...(hits.length > 0 ? [...searched, ...hits] : []),
      ]),
    ],
    folders: known(folders),
    command,
    changes,
    unnamed,
    prints,
    printedSome: printed.length > 1 && !foundNothing,
    opaque,
  };
}

/** What `find` hands to a program. */
function filesFromFind({ finder, pipedFrom }: SimpleCommand): string[] | undefined {
  if (finder) return foundBy(finder.args);
  let source = pipedFrom;
  while (source?.pipedFrom && ["sort", "head", "tail", "grep"].includes(source.program)) source = source.pipedFrom;
  return source?.program === "find" ? foundBy(source.args) : undefined;
}

/** What is known of a file that only the shell could name: its last part, as in `$dir/.env`, or nothing. */
function globsFor(word: string): string[] {
  // `<(…)` is no file. The commands inside it are operations of their own.
  if (spelled(word).startsWith("<(")) return [];
  const name = word.slice(word.lastIndexOf("/") + 1);
  return [/^[\w.*-]+$/.test(name) ? `**/${name}` : ANY_FILE];
}
