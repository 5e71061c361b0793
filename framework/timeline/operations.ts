import { foldersOf, normalizePath } from "../files/paths.ts";
import type { FileChange } from "../files/snapshot.ts";
import { parseCommandLine } from "../shell/command-line.ts";
import { type CommandLine, commandsOf, type SimpleCommand } from "../shell/commands.ts";
import { isPlainPowerShell, withForwardSlashes } from "../shell/powershell.ts";
import { type LineRange, printedBy } from "../shell/printing.ts";
import { fileUseOf, isIncidental } from "../shell/programs.ts";
import { joinFolder } from "../shell/scope.ts";
import { isUnknown, spelled } from "../shell/words.ts";
import { matchesGlob } from "../text/patterns.ts";
import { patchedFiles } from "./patch.ts";
import { type Call, textInput } from "./timeline.ts";

/** The smallest thing that a rule can match: a call, one file of a patch, or one program of a shell command. */
export interface Operation {
  /** The call's tool, and those it stands for: a patch for write or edit, `cat` for read, a folder read for list. */
  tools: string[];
  /** Normalized paths, or globs where the shell was given one. */
  reads: string[];
  changes: Change[];
  /** Changes whose paths the record does not show, as the command spelled them. */
  unnamed: Change[];
  /** Lines of files that a shell command put before the model. */
  prints: { path: string; lines: LineRange }[];
  /** Folders that it made. */
  folders: string[];
  command?: SimpleCommand;
  /** Whether it is a program that may change files without naming them. */
  opaque: boolean;
  /** Absent where the record cannot tell, as for the left of a pipe. */
  ran?: boolean;
  succeeded?: boolean;
}

export interface Change {
  path: string;
  /** `move` is the place that a moved file left. */
  kind: "write" | "delete" | "move";
  /** Whether the file was new, where the record shows it. */
  created?: boolean;
}

/** What a call did or tried to do. */
export interface Effects {
  operations: Operation[];
  line?: CommandLine;
  /** Why some of it is unknown. */
  undecoded?: string;
}

export type Attempt = Pick<Call, "tool" | "input"> & Partial<Call>;

const DRIVE = /^[a-z]:[\\/]/i;
const DEVICES = /^\/dev\/(?:null|std(?:out|err|in)|tty|fd\/\d+)$/;

/** Reads a call, made or only proposed, against the working folder `root`. */
export function effectsOf(call: Attempt, root: string): Effects {
  if (call.tool === "bash" && !call.undecoded) return shellEffects(call, root);
  const operations = toolOperations(call, root);
  for (const change of operations.flatMap((operation) => operation.changes)) {
    const seen = call.changes?.find(({ path }) => path === change.path);
    if (seen) change.created = seen.kind === "added";
  }
  return { operations, undecoded: call.undecoded };
}

function operation(call: Attempt, details: Partial<Operation>): Operation {
  const { status = "unknown" } = call;
  const known = status !== "unknown";
  const plain: Operation = {
    tools: [call.tool],
    reads: [],
    changes: [],
    unnamed: [],
    prints: [],
    folders: [],
    command: undefined,
    opaque: false,
    ran: known ? status !== "refused" : undefined,
    succeeded: known ? status === "ok" : undefined,
  };
  return Object.assign(plain, details);
}

function toolOperations(call: Attempt, root: string): Operation[] {
  const named = (name: string): string[] => {
    const path = textInput(call, name);
    return path ? [normalizePath(root, path)] : [];
  };
  switch (call.tool) {
    case "read":
      return [
        operation(call, { reads: named("filePath"), tools: call.shown === "folder" ? ["read", "list"] : ["read"] }),
      ];
    case "grep":
    case "list":
      return [operation(call, { reads: named("path") })];
    case "write":
    case "edit":
      return [operation(call, { changes: named("filePath").map((path) => ({ path, kind: "write" })) })];
    case "apply_patch": {
      const operations = patchOperations(textInput(call, "patchText") ?? "", root, ".").map((each) =>
        operation(call, each),
      );
      return operations.length > 0 ? operations : [operation(call, {})];
    }
    default:
      return [operation(call, {})];
  }
}

function patchOperations(patchText: string, root: string, folder: string): Pick<Operation, "tools" | "changes">[] {
  const place = (path: string): string => normalizePath(root, path, folder);
  return patchedFiles(patchText).map(({ action, path, movedTo }) => {
    const kind = action === "delete" ? "delete" : movedTo ? "move" : "write";
    const changes: Change[] = [{ path: place(path), kind, created: action === "add" }];
    if (movedTo) changes.push({ path: place(movedTo), kind: "write" });
    return { tools: ["apply_patch", ...{ add: ["write"], update: ["edit"], delete: [] }[action]], changes };
  });
}

function shellEffects(call: Attempt, root: string): Effects {
  const typed = textInput(call, "command") ?? "";
  const text = DRIVE.test(root) ? withForwardSlashes(typed) : typed;
  const line = parseCommandLine(text, normalizePath(root, textInput(call, "workdir") || "."));
  if (call.input.shell === "powershell" && !isPlainPowerShell(text)) line.problem ??= "it is a PowerShell script";
  const vouchedFor = new Set(call.status === "ok" ? commandsOf(line.success) : []);
  const operations = line.commands.flatMap((command) => {
    const certain =
      !command.conditional && commandsOf(command.guard).every((guard) => isIncidental(guard) || vouchedFor.has(guard));
    const failed = call.status === "failed" && line.success?.command === command;
    const outcome =
      call.status === "refused"
        ? { ran: false, succeeded: false }
        : {
            ran: (certain && call.status !== "unknown") || vouchedFor.has(command) || undefined,
            succeeded: failed ? false : vouchedFor.has(command) || undefined,
          };
    const own: Operation = Object.assign(operation(call, commandEffects(command, root)), outcome);
    // Codex takes `apply_patch` with a here-document as a call of that tool.
    const patchText =
      command.program === "apply_patch" && !isUnknown(command.folder) && (command.standardInput ?? command.args[0]);
    const patches = patchText ? patchOperations(patchText, root, command.folder) : [];
    return patches.length > 0
      ? patches.map(({ tools, changes }) => ({ ...own, tools: ["bash", ...tools], changes }))
      : own;
  });
  if (operations.length === 0) operations.push(operation(call, { opaque: line.problem !== undefined }));
  if (call.changes) settleChanges(operations, call.changes);
  return { operations, line, undecoded: line.problem && `its command cannot be followed: ${line.problem}` };
}

function commandEffects(command: SimpleCommand, root: string): Partial<Operation> {
  // Git Bash writes C:\ as /c/.
  const place = (word: string): string =>
    joinFolder(command.folder, word).replace(/^\/([a-z])\//i, DRIVE.test(root) ? "$1:/" : "$&");
  const known = (words: string[]): string[] =>
    words.map(place).flatMap((path) => (isUnknown(path) ? [] : normalizePath(root, path)));
  const { reads = [], writes = [], deletes = [], moves = [], folders = [], opaque = false } = fileUseOf(command);
  const changes: Change[] = [];
  const unnamed: Change[] = [];
  for (const [kind, words] of [
    ["write", [...command.writes, ...writes]],
    ["delete", deletes],
    ["move", moves],
  ] as const) {
    for (const path of words.filter((word) => word && !DEVICES.test(word)).map(place)) {
      if (isUnknown(path)) unnamed.push({ path: spelled(path), kind });
      else changes.push({ path: normalizePath(root, path), kind });
    }
  }
  const printed = (command.output === "shown" && printedBy(command)) || [];
  const prints = printed.flatMap(({ path, lines }) => known([path]).map((file) => ({ path: file, lines })));
  return {
    tools: prints.length > 0 ? ["bash", "read"] : ["bash"],
    reads: [...new Set([...known([...command.inputs, ...reads]), ...prints.map(({ path }) => path)])],
    folders: known(folders),
    command,
    changes,
    unnamed,
    prints,
    opaque,
  };
}

export function isGlob(path: string): boolean {
  return /[*?]/.test(path);
}

/**
 * Puts what was seen to change on disk in place of what the command's text left open: a folder, a glob, a variable.
 * A file that no program names goes to the first that could have changed it.
 */
export function settleChanges(operations: Operation[], seen: FileChange[]): void {
  const byPath = new Map<string, { owner: Operation; change: Change }>();
  for (const owner of operations) for (const change of owner.changes) byPath.set(change.path, { owner, change });
  const globs = [...byPath.keys()].filter(isGlob);
  const fallback = operations.find(couldChangeUnnamed) ?? operations[0];
  const replaced = new Set<Change>();
  for (const { path, kind } of seen) {
    const exact = byPath.get(path);
    if (exact) {
      exact.change.created = kind === "added";
      continue;
    }
    const holders = [path, ...foldersOf(path)];
    const covering =
      holders.find((holder) => byPath.has(holder)) ??
      globs.find((glob) => holders.some((holder) => matchesGlob(holder, glob)));
    const named = byPath.get(covering ?? ".");
    if (named) replaced.add(named.change);
    const gone = named?.change.kind === "move" ? "move" : "delete";
    (named?.owner ?? fallback)?.changes.push({
      path,
      kind: kind === "deleted" ? gone : "write",
      created: kind === "added",
    });
  }
  for (const each of operations) {
    each.changes = each.changes.filter((change) => !replaced.has(change));
    // Ignored files are not watched, so a deletion that showed nothing may still have removed some.
    each.unnamed = each.changes.length > 0 ? [] : each.unnamed.filter(({ kind }) => kind === "delete");
  }
}

export function couldChangeUnnamed({ opaque, unnamed, ran }: Operation): boolean {
  return ran !== false && (opaque || unnamed.length > 0);
}

/** Whether a shell command does nothing but print files or their lines, which makes it a read. */
export function onlyPrints({ operations, undecoded }: Effects): boolean {
  const harmless = ({ command, changes, unnamed }: Operation): boolean =>
    command !== undefined &&
    changes.length + unnamed.length === 0 &&
    (isIncidental(command) || printedBy(command) !== undefined);
  return (
    !undecoded && operations.every(harmless) && operations.some(({ command }) => command && !isIncidental(command))
  );
}
