import { isOnWindows, normalizePath } from "../base/files/paths.ts";
import type { Change, Operation } from "./operation.ts";
import { boundsOf } from "./shell/bounds.ts";
import type { SimpleCommand } from "./shell/commands.ts";
import { foundBy } from "./shell/file-use.ts";
import { ANY_FILE } from "./shell/globs.ts";
import { parseOptions } from "./shell/options.ts";
import { printedBy } from "./shell/printing.ts";
import { fileUseOf } from "./shell/programs.ts";
import { joinFolder } from "./shell/scope.ts";
import { placeTemporary } from "./shell/temporary.ts";
import { isUnknown, spelled } from "./shell/words.ts";
import { SHELL_TOOL } from "./tools.ts";

const DEVICES = /^\/dev\/(?:null|std(?:out|err|in)|tty|fd\/\d+)$/;
const COMPLAINT = /^\w+: (?:can(?:not|'t) \w+ )?'?(.{1,500}?)'?(?: for reading)?: (?:No such file|Permission denied)/gm;

/** The files, as typed, that a command's output says could not be opened. */
export function missingFilesIn(output: string): Set<string> {
  const complains = output.includes("No such file") || output.includes("Permission denied");
  return new Set(complains ? Array.from(output.matchAll(COMPLAINT), ([, file = ""]) => file) : []);
}

/** What one program of a shell command does to files. `missing` holds the files that the output complains of. */
export function commandEffects(command: SimpleCommand, root: string, missing: Set<string>): Partial<Operation> {
  // Git Bash writes C:\ as /c/.
  const place = (word: string): string =>
    placeTemporary(joinFolder(command.folder, word)).replace(/^\/([a-z])\//i, isOnWindows(root) ? "$1:/" : "$&");
  const known = (words: string[]): string[] =>
    words.map(place).flatMap((path) => (isUnknown(path) ? [] : normalizePath(root, path)));
  const use = fileUseOf(command);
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
  add(writes, use.rewrites ? { kind: "write", inPlace: true } : { kind: "write" });
  add(deletes, { kind: "delete" });
  add(moves, { kind: "move" });
  const printed = (command.output === "shown" && printedBy(command)) || [];
  const prints = printed.flatMap(({ path, lines }) => known([path]).map((file) => ({ path: file, lines })));
  const unknown = [...command.inputs, ...(opaque ? [] : reads)].map(place).filter(isUnknown);
  const found = filesFromFind(command);
  const sought = [
    ...reads,
    ...printed.map(({ path }) => path),
    ...(command.program === "ls" ? parseOptions(command.args).operands : []),
  ];
  const foundNothing = !opaque && sought.length > 0 && sought.every((word) => missing.has(word));
  return {
    succeeded: foundNothing ? false : undefined,
    mayRead: [...known(mayRead), ...(unknown.length > 0 && found ? known(found) : unknown.flatMap(globsFor))],
    tools: prints.length > 0 ? [SHELL_TOOL, "read"] : [SHELL_TOOL],
    reads: [...new Set([...known([...command.inputs, ...reads]), ...prints.map(({ path }) => path)])],
    folders: known(folders),
    command,
    changes,
    unnamed,
    prints,
    printedSome: printed.some(({ path }) => missing.has(path)) && !foundNothing,
    opaque,
  };
}

/** What `find` hands to a program. With `-exec`, that is already put down to `find` itself. */
function filesFromFind({ launcher, pipedFrom }: SimpleCommand): string[] | undefined {
  if (launcher === "find") return [];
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
