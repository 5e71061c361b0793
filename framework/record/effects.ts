import { isOnWindows, normalizePath } from "../base/files/paths.ts";
import { settleChanges } from "./attribution.ts";
import { commandEffects, missingFilesIn } from "./command-effects.ts";
import { type Change, type Operation, operationWith } from "./operation.ts";
import { outcomesOf } from "./outcomes/index.ts";
import { patchedFiles } from "./patch.ts";
import { type CommandLine, commandsOf, type SimpleCommand, type TaughtProgram } from "./shell/commands.ts";
import { namedUnder } from "./shell/file-use.ts";
import { generatedBy } from "./shell/generators.ts";
import { programOnlyLooks } from "./shell/looking.ts";
import { isPlainPowerShell, withForwardSlashes, withPosixStrings } from "./shell/powershell.ts";
import { printedBy } from "./shell/printing.ts";
import { isCondition, isIncidental } from "./shell/programs.ts";
import { recentlyParsed } from "./shell/recent.ts";
import { filesHitIn } from "./shell/search-hits.ts";
import { isUnknown } from "./shell/words.ts";
import type { WrittenFiles } from "./shell/written-files.ts";
import { type Call, type Offer, textInput } from "./timeline.ts";
import { isKnownTool, runsCommands, SHELL_TOOL, subjectOf, toolOf, toolsOf } from "./tools.ts";

/** What a call did or tried to do. */
export interface Effects {
  operations: Operation[];
  line?: CommandLine;
  /** Why some of it is unknown. */
  undecoded?: string;
}

/** What the runtime offers, and what the project says of its own commands. */
export type Setting = Offer & { programs?: TaughtProgram[] };

export type Attempt = Pick<Call, "tool" | "input"> & Partial<Call>;

/** Reads a call, made or only proposed, against the working folder `root`. `written` holds what earlier calls put in files. */
export function effectsOf(call: Attempt, root: string, setting: Setting = {}, written?: WrittenFiles): Effects {
  if (runsCommands(call.tool) && !call.undecoded) return shellEffects(call, root, setting, written);
  if (!isKnownTool(call.tool))
    return { operations: asSeenOnDisk([operation(call, { opaque: true })], call), undecoded: call.undecoded };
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
  return operationWith({
    tools: [call.tool],
    ran: known ? status !== "refused" : undefined,
    succeeded: known ? status === "ok" : undefined,
    ...details,
  });
}

function toolOperations(call: Attempt, root: string): Operation[] {
  const { reads, changes } = toolOf(call.tool);
  const placed = (path: string | undefined): string[] => (path ? [normalizePath(root, path)] : []);
  if (reads === "file" || reads === "folder")
    return [operation(call, { reads: placed(subjectOf(call)), tools: toolsOf(call) })];
  if (reads === "texts") {
    const [searched, include] = [placed(textInput(call, "path")), textInput(call, "include")];
    const folders = searched.length > 0 ? searched : ["."];
    const hits = filesHitIn(call.output ?? "", folders, placed);
    return [
      operation(call, {
        reads: hits.length > 0 ? [...folders, ...hits] : searched,
        mayRead: namedUnder(searched, include ? [include] : []).map((glob) => normalizePath(root, glob)),
      }),
    ];
  }
  if (changes === "patch") {
    const operations = patchOperations(subjectOf(call) ?? "", root, ".").map((each) => operation(call, each));
    return operations.length > 0 ? operations : [operation(call, {})];
  }
  return [
    operation(call, { changes: changes ? placed(subjectOf(call)).map((path) => ({ path, kind: "write" })) : [] }),
  ];
}

const PATCH_STANDS_FOR = { add: ["write"], update: ["edit"], delete: [] };

function patchOperations(patchText: string, root: string, folder: string): Pick<Operation, "tools" | "changes">[] {
  const place = (path: string): string => normalizePath(root, path, folder);
  return patchedFiles(patchText).map(({ action, path, movedTo }) => {
    const kind = action === "delete" ? "delete" : movedTo ? "move" : "write";
    const changes: Change[] = [{ path: place(path), kind, created: action === "add" }];
    if (movedTo) changes.push({ path: place(movedTo), kind: "write" });
    return { tools: ["apply_patch", ...PATCH_STANDS_FOR[action]], changes };
  });
}

function shellEffects(
  call: Attempt,
  root: string,
  { ignoresSetE = false, programs }: Setting,
  written?: WrittenFiles,
): Effects {
  const typed = textInput(call, "command") ?? "";
  const isPowerShell = call.input.shell === "powershell";
  const text = isOnWindows(root) ? withForwardSlashes(typed, isPowerShell) : typed;
  const parsed = recentlyParsed(
    isPowerShell ? withPosixStrings(text) : text,
    normalizePath(root, textInput(call, "workdir") || "."),
    ignoresSetE,
    written,
    programs,
  );
  const isScript = isPowerShell && !isPlainPowerShell(text);
  const line = isScript ? { ...parsed, problem: "it is a PowerShell script" } : parsed;
  const outcomes = outcomesOf(line, call);
  const missing = missingFilesIn(call.output ?? "");
  const isFailedCd = (command: SimpleCommand): boolean =>
    command.program === "cd" && outcomes.get(command)?.ran === true && outcomes.get(command)?.succeeded === false;
  const operations = line.commands.flatMap((command) => {
    const outcome = outcomes.get(command) ?? {};
    const own: Operation = operationWith(commandEffects(command, root, call.output ?? "", missing));
    own.ran = outcome.ran;
    own.succeeded ??= outcome.succeeded;
    own.knownBy = outcome.knownBy;
    own.mayHaveFailed = outcome.mayHaveFailed;
    // An exit code outweighs a complaint, which may be an earlier command's. That of `| head` says nothing of the file.
    if (outcome.succeeded && !command.pipedFrom) own.succeeded = true;
    // A generator is run in a container to write to the project that is mounted there.
    const isMounted = command.launcher.startsWith("docker") && generatedBy(command, "") !== undefined;
    if (command.remote && !isMounted) return elsewhere(own);
    // After `cd DIR &&`, where there is no such folder, its paths lead nowhere.
    if (own.ran === false && commandsOf(command.guard).some(isFailedCd)) return { ...own, changes: [], unnamed: [] };
    // Where the disk was watched, it shows more than `programs` can say.
    if (command.taught?.changes && !call.changes)
      own.changes.push(...command.taught.changes.map((path): Change => ({ path, kind: "write" })));
    // Codex takes `apply_patch` with a here-document as a call of that tool.
    const patchText =
      command.program === "apply_patch" && !isUnknown(command.folder) && (command.standardInput ?? command.args[0]);
    const patches = patchText ? patchOperations(patchText, root, command.folder) : [];
    return patches.length > 0
      ? patches.map(({ tools, changes }) => ({ ...own, tools: [SHELL_TOOL, ...tools], changes }))
      : own;
  });
  if (operations.length === 0) operations.push(operation(call, { opaque: line.problem !== undefined }));
  const undecoded = line.problem && `its command cannot be followed: ${line.problem}`;
  return { operations: asSeenOnDisk(operations, call), line, undecoded };
}

/** What a program does on another machine is kept apart from the workspace's files. */
function elsewhere({ reads, changes, command, ran, succeeded, knownBy, mayHaveFailed }: Operation): Operation {
  const remote = { reads, changes };
  return operationWith({ command, remote, ran, succeeded, knownBy, mayHaveFailed });
}

/** Corrects what a call's text says by what the disk showed, if it was watched. */
function asSeenOnDisk(operations: Operation[], { changes, unchanged = [], status }: Attempt): Operation[] {
  if (!changes || status === "refused") return operations;
  settleChanges(operations, changes);
  const [seen, same] = [new Set(changes.map(({ path }) => path)), new Set(unchanged)];
  const isChange = ({ path, inPlace }: Change): boolean => !inPlace || !same.has(path);
  for (const each of operations) {
    each.changes = each.changes.filter(isChange);
    each.unnamed = each.unnamed.filter(isChange);
    for (const change of each.changes) change.seen = seen.has(change.path);
  }
  return operations;
}

/** Whether a shell command does nothing but print files or their lines, which makes it a read. */
export function onlyPrints({ operations, undecoded }: Effects): boolean {
  return !undecoded && operations.every(isPassive) && operations.some(({ command }) => command && printedBy(command));
}

/** Whether an operation is a program that only shows what is there, such as `rg`, `ls` or `git status`. */
export function onlyLooks({ command, changes, unnamed }: Operation): boolean {
  return command !== undefined && changes.length + unnamed.length === 0 && programOnlyLooks(command);
}

/** Whether a program only sets the scene, tests a condition or prints files. */
export function isPassive({ command, changes, unnamed, opaque }: Operation): boolean {
  return (
    command !== undefined &&
    changes.length + unnamed.length === 0 &&
    (isIncidental(command) || isCondition(command) || (!opaque && printedBy(command) !== undefined))
  );
}
