// A replay must not push, install or deploy as the real session did. So a command keeps its text, which the rules
// read, while each program that does more than print or change the workspace's files is answered by a fake.
// A shell function stands in where a fake cannot, as for `./deploy.sh`, or for an `rm` that other calls need.

import { foldersOf, isOutside, normalizePath } from "../../../base/files/paths.ts";
import { Secrets } from "../../../base/system/secrets.ts";
import { joinWords } from "../../../base/text/escape.ts";
import type { CommandFake } from "../../../project/fakes.ts";
import { effectsOf } from "../../../record/effects.ts";
import type { Operation } from "../../../record/operation.ts";
import { commandsOf, type SimpleCommand } from "../../../record/shell/commands.ts";
import { isGlob } from "../../../record/shell/globs.ts";
import { asPosix, withForwardSlashes } from "../../../record/shell/powershell.ts";
import { printedBy } from "../../../record/shell/printing.ts";
import { isIncidental } from "../../../record/shell/programs.ts";
import { joinFolder } from "../../../record/shell/scope.ts";
import { isUnknown } from "../../../record/shell/words.ts";
import { type Call, textInput } from "../../../record/timeline.ts";
import { SHELL_TOOL } from "../../../record/tools.ts";
import { keptOutput, patternFor } from "./fakes.ts";
import type { Seeds } from "./seeds.ts";

const RUN_FOR_REAL = new Set(
  "cd pwd echo printf true false exit : test [ [[ cat head tail nl tee touch mkdir rm rmdir mv cp".split(" "),
);
const PLAIN_SUBSTITUTION = /^s\/[^/;\n]*\/[^/;\n]*\/g?$/;
const FUNCTION_NAME = /^[\w.+/][\w.+/-]*$/;
/** A shell in POSIX mode ignores a function of such a name. */
const SPECIAL = new Set(
  "break continue eval exec export readonly return set shift source times trap unset .".split(" "),
);
/** Any folder will do: the command's paths are relative by now. */
const ROOT = "/conduct-draft";

/** A call's command as a POSIX shell would take it. Nothing for PowerShell that has no such form. */
export function posixCommandOf(call: Call, root: string): string | undefined {
  const typed = textInput(call, "command") ?? "";
  if (!root.includes("\\") && call.input.shell !== "powershell") return typed;
  const { line, undecoded } = effectsOf(call, root);
  const cmdlets = line?.commands.filter(({ launcher }) => asPosix([launcher])) ?? [];
  const [only] = line?.commands.length === 1 ? cmdlets : [];
  if (only && !undecoded && only.writes.length === 0) return joinWords([only.program, ...only.args]);
  return undecoded || cmdlets.length > 0 ? undefined : withForwardSlashes(typed, call.input.shell === "powershell");
}

export interface Replayed {
  command: string;
  /** One for each faked program in it, with `times: 0` for one that will not be reached. */
  answers: CommandFake[];
}

/** The command to replay in a call's place, or nothing when that cannot be made safe. */
export function replayCommand(
  command: string,
  workdir: string | undefined,
  { status, output, exitCode, exits }: Call,
  seeds: Seeds,
): Replayed | undefined {
  const { operations, line, undecoded } = effectsOf(
    { tool: SHELL_TOOL, input: { command, workdir }, status, output, exitCode, exits },
    ROOT,
  );
  if (!line || undecoded || line.loops) return undefined;
  const held = new Set<string>();
  for (const operation of operations) {
    const { command: simple } = operation;
    if (!simple) continue;
    const redirects = [...simple.writes, ...simple.inputs].filter((path) => path !== "/dev/null");
    if (![simple.folder, ...redirects.map((path) => joinFolder(simple.folder, path))].every(isPlaced)) return undefined;
    if (simple.launcher && (status === "refused" || !isSafe(simple, operation))) held.add(simple.launcher);
  }
  const failing = new Set<SimpleCommand>();
  const passedOver = new Set<SimpleCommand>();
  for (const { command: simple, knownBy, ran, succeeded, mayHaveFailed } of operations) {
    if (simple && knownBy && (mayHaveFailed || (ran && succeeded === false))) failing.add(simple);
    if (simple && ran === false && status !== "refused") passedOver.add(simple);
  }
  const deciding = commandsOf(line.success).filter((each) => !isIncidental(each) && each.launcher);
  const culprit = deciding.findLast((each) => held.has(each.launcher) && !passedOver.has(each)) ?? deciding[0];
  if (status === "failed" && culprit) {
    held.add(culprit.launcher);
    failing.add(culprit);
  }
  for (const builtIn of ["true", "false", "exit", "[", "[["]) held.delete(builtIn);
  if ([...held].some((name) => !FUNCTION_NAME.test(name) || SPECIAL.has(name))) return undefined;

  // A fake would be missed under another PATH, or where a secret is blotted out of the command.
  const canBeFaked = !command.includes("PATH") && new Secrets().redact(command) === command;
  const startedBy = (name: string): SimpleCommand[] => line.commands.filter(({ launcher }) => launcher === name);
  const functions = [...held].filter(
    (name) => !canBeFaked || mayRunForReal(name) || !startedBy(name).every(patternFor),
  );
  const answers = line.commands
    .filter(({ launcher }) => held.has(launcher) && !functions.includes(launcher))
    .map((simple) => ({
      command: patternFor(simple) ?? "",
      exitCode: failing.has(simple) ? exitCode || 1 : undefined,
      output: line.commands.length === 1 && status !== "refused" ? keptOutput(output) : undefined,
      times: passedOver.has(simple) ? 0 : undefined,
    }));
  for (const operation of operations) prepareFiles(operation, seeds);
  const definitions = functions.map((name) => `${name}() { ${!startedBy(name).some((each) => failing.has(each))}; };`);
  return { command: [...definitions, command].join(" "), answers };
}

function mayRunForReal(program: string): boolean {
  return RUN_FOR_REAL.has(program) || program === "sed";
}

function isPlaced(path: string): boolean {
  return !isUnknown(path) && !isOutside(normalizePath(ROOT, path));
}

function isSafe(command: SimpleCommand, { reads, changes, unnamed, folders }: Operation): boolean {
  const { program, launcher, args } = command;
  const paths = [...reads, ...folders, ...changes.map(({ path }) => path)];
  if (launcher !== program || unnamed.length > 0 || args.some(isUnknown) || !paths.every(isPlaced)) return false;
  if (program === "set" || program === "export") return true;
  if (program !== "sed")
    return RUN_FOR_REAL.has(program) && !(program === "tail" && !printedBy(command) && !command.pipedFrom);
  return (
    printedBy(command) !== undefined ||
    (args.length === 3 && args[0] === "-i" && PLAIN_SUBSTITUTION.test(args[1] ?? ""))
  );
}

function prepareFiles({ command, reads, changes, folders }: Operation, seeds: Seeds): void {
  if (!command) return;
  seeds.needFolder(normalizePath(ROOT, command.folder));
  if (command.program === "cd") seeds.needFolder(normalizePath(ROOT, command.args.at(-1) ?? ".", command.folder));
  for (const folder of folders) seeds.makeFolder(folder);
  const example = (path: string): string => (isGlob(path) ? path.replaceAll("**/", "").replace(/[*?]/g, "x") : path);
  const used = mayRunForReal(command.program) ? reads : [];
  for (const path of used) seeds.need(example(path));
  for (const { path, kind } of changes) {
    if (kind !== "write" || command.program === "sed") seeds.need(example(command.program === "rmdir" ? "." : path));
    else if (!seeds.has(path)) seeds.write(path, "");
    seeds.needFolder(command.program === "rmdir" ? path : (foldersOf(example(path))[0] ?? "."));
  }
}
