import {
  type AndOr,
  type Command,
  type For,
  forEachChild,
  type If,
  type Pipeline,
  parse,
  type Redirection,
  type Statement,
  type SyntaxNode,
} from "unbash";
import type { TaughtProgram } from "./commands.ts";
import { type CommandLine, commandsOf, type Guard, type SimpleCommand } from "./commands.ts";
import { exitsOnFailure, exitsQuietly, isNegated, negatedCondition } from "./flow.ts";
import { isShell } from "./interpreters.ts";
import { parseOptions } from "./options.ts";
import { redirectStreams, type Streams, standardInputOf } from "./redirects.ts";
import { remoteCommandOf } from "./remote.ts";
import { type ShellScope, updateScope } from "./scope.ts";
import { taughtLayersOf, taughtOf } from "./taught.ts";
import { expandArgument, expandWord, isUnknown, spelled, typedText, UNKNOWN } from "./words.ts";
import {
  assignedByWrappers,
  findActions,
  inlineScript,
  isSourcing,
  programOf,
  scriptFileOf,
  spellingsOf,
  writtenByWrappers,
} from "./wrappers.ts";
import { WrittenFiles } from "./written-files.ts";
import { NO_TEXT, type ShownText } from "./written-text.ts";

const MAX_COMMANDS = 2000;
const MAX_DEPTH = 100;
const MAX_LENGTH = 1_000_000;
/** What these pipe to a shell is a script that the agent did not write, like any other program. */
const PRINTS_A_FILE = new Set(["cat", "curl", "wget"]);
const SUBSTITUTED: Partial<Context> = { writes: [], output: "hidden", pipedFrom: undefined, decides: false };

interface Context
  extends Streams,
    Pick<
      SimpleCommand,
      "pipedFrom" | "follows" | "guard" | "conditional" | "fallbackFor" | "decides" | "assignments" | "remote"
    > {
  scope: ShellScope;
  depth: number;
  /** Set within a command that another runs. */
  launcher?: string;
  finder?: SimpleCommand;
  line: CommandLine;
  files: WrittenFiles;
  programs: TaughtProgram[];
  /** The scripts that are being followed, so that one which runs itself is read once. */
  scripts: string[];
  /** Syntax nodes that may still be visited: loops are unrolled, so nested ones multiply. */
  budget: { nodes: number };
}

/** Parses a shell command line into the programs it runs, in order. `folder` is where it starts, and `written` holds the scripts that it may run. */
export function parseCommandLine(
  text: string,
  folder: string = ".",
  ignoresSetE: boolean = false,
  written?: WrittenFiles,
  programs: TaughtProgram[] = [],
): CommandLine {
  const line: CommandLine = { commands: [] };
  if (text.length > MAX_LENGTH) return { ...line, problem: `it is longer than ${MAX_LENGTH} characters` };
  const variables = new Map([
    ["HOME", "~"],
    ["PWD", "."],
  ]);
  const scope: ShellScope = { variables, folder, ignoresSetE, exitsOnError: false, pipefail: false };
  const budget = { nodes: MAX_COMMANDS * 100 };
  // With every key present, the copies made on the way down share one shape, which is several times faster.
  const unset = {
    pipedFrom: undefined,
    follows: undefined,
    guard: undefined,
    launcher: undefined,
    finder: undefined,
    fallbackFor: undefined,
  };
  const streams: Streams = { writes: [], appends: [], inputs: [], output: "shown", errors: "shown" };
  const files = written?.fork() ?? new WrittenFiles("/");
  const start = {
    scope,
    line,
    budget,
    files,
    programs,
    scripts: [],
    assignments: [],
    remote: false,
    depth: 0,
    conditional: false,
    decides: true,
    ...streams,
    ...unset,
  };
  const success = visit(parse(text), start);
  if (!exitsQuietly(line.commands)) line.success = success;
  return line;
}

/** Records the commands under a node, and returns what is known to have succeeded if the node did. */
function visit(node: SyntaxNode, outer: Context): Guard | undefined {
  if (node.type === "Word" && !node.parts) return outer.guard;
  const context = { ...outer, depth: outer.depth + 1 };
  if (context.depth > MAX_DEPTH || context.line.commands.length >= MAX_COMMANDS || --context.budget.nodes < 0) {
    context.line.problem ??= "it is too long or too deeply nested to follow";
    return undefined;
  }
  switch (node.type) {
    case "Script":
      if (node.errors?.[0]) context.line.problem ??= `it is not valid shell: ${node.errors[0].message}`;
      return visitList(node.commands, context);
    case "CompoundList":
      return visitList(node.commands, context);
    case "BraceGroup":
      return visit(node.body, context);
    case "Subshell":
      return visit(node.body, subshell(context));
    case "AndOr":
      return visitAndOr(node, context);
    case "Pipeline":
      return visitPipeline(node, context);
    case "If":
      return visitIf(node, context);
    case "For":
      return visitFor(node, context);
    case "Redirected":
      return visitGroup(node.command, redirected(node.redirects, context), context);
    case "Command":
      return visitCommand(node, context);
    case "TestCommand":
      visitChildren(node, context);
      return record(["[["], undefined, context);
    case "CommandExpansion":
    case "ProcessSubstitution":
      if (node.script) visit(node.script, { ...subshell(context), ...SUBSTITUTED });
      return context.guard;
    case "While":
      context.line.loops = true;
      visit(node.clause, { ...context, conditional: true, decides: false });
      visit(node.body, { ...context, conditional: true, inputs: [] });
      return context.guard;
    case "Case":
    case "Function":
    case "ArithmeticFor":
    case "Select":
      context.line.loops ||= node.type !== "Case";
      return visitChildren(node, { ...context, conditional: true });
    default:
      return visitChildren(node, context);
  }
}

function visitChildren(node: SyntaxNode, context: Context): Guard | undefined {
  forEachChild(node, (child) => visit(child, context));
  return context.guard;
}

function subshell(context: Context): Context {
  return { ...context, scope: { ...context.scope, variables: new Map(context.scope.variables) } };
}

function newShell(context: Context): Context {
  const inner = subshell(context);
  inner.scope.ignoresSetE = false;
  return inner;
}

function visitList(statements: readonly Statement[], context: Context): Guard | undefined {
  let { guard } = context;
  let success = guard;
  let follows: SimpleCommand[] | undefined;
  for (const [index, { command, background }] of statements.entries()) {
    const decides = context.decides && (index === statements.length - 1 || context.scope.exitsOnError);
    const here = { ...context, guard, decides, follows };
    success = visit(command, background ? subshell(here) : here);
    follows = background ? undefined : commandsOf(success, guard);
    if (background) success = guard;
    // `set -e` does not stop at a failure on the left of `&&`.
    else if (exitsOnFailure(command) || (command.type !== "AndOr" && context.scope.exitsOnError)) guard = success;
  }
  return success;
}

function visitAndOr(node: AndOr, context: Context): Guard | undefined {
  const lastOr = node.operators.lastIndexOf("||");
  let { guard } = context;
  let latest = guard;
  for (const [index, command] of node.commands.entries()) {
    const follows = index === 0 ? context.follows : undefined;
    const own = { ...context, follows, decides: context.decides && index > lastOr };
    if (node.operators[index - 1] !== "||") guard = latest = visit(command, { ...own, guard });
    else {
      latest = visit(command, { ...own, conditional: true, fallbackFor: commandsOf(latest, context.guard) });
      if (!exitsOnFailure(node)) guard = context.guard;
    }
  }
  return guard;
}

function visitPipeline(node: Pipeline, context: Context): Guard | undefined {
  let { pipedFrom, guard: success } = context;
  for (const [index, command] of node.commands.entries()) {
    const last = index === node.commands.length - 1;
    const own = last ? context : { ...context, writes: [], output: "piped" as const };
    const decides = context.decides && (last || context.scope.pipefail);
    const inputs = index === 0 ? context.inputs : [];
    const result = visit(command, { ...(node.commands.length > 1 ? subshell(own) : own), pipedFrom, decides, inputs });
    if (!context.scope.pipefail) success = result;
    else if (result && result !== context.guard) success = { command: result.command, previous: success };
    pipedFrom = context.line.commands.at(-1);
  }
  return isNegated(node) ? context.guard : success;
}

function visitIf(node: If, context: Context): Guard | undefined {
  const branch = { ...context, conditional: true };
  let otherwise = branch;
  let success: Guard | undefined;
  for (const arm of [node, ...node.elif]) {
    const negated = negatedCondition(arm);
    success = visit(negated ?? arm.clause, { ...(arm === node ? context : branch), decides: false });
    const passed = { ...branch, guard: success };
    const failed = { ...branch, fallbackFor: commandsOf(success, context.guard) };
    visit(arm.then, negated ? failed : passed);
    otherwise = negated ? passed : failed;
  }
  if (node.else) visit(node.else, otherwise);
  return exitsOnFailure(node) ? success : context.guard;
}

function visitFor(node: For, context: Context): Guard | undefined {
  const { variables } = context.scope;
  for (const word of node.wordlist ?? []) visit(word, context);
  const values = node.wordlist?.flatMap((word) => expandWord(word, variables)) ?? [`${UNKNOWN}$@`];
  for (const value of values) {
    variables.set(node.name.value, value);
    visit(node.body, context);
  }
  return context.guard;
}

function redirected(redirects: readonly Redirection[], context: Context): Context {
  for (const redirect of redirects) visit(redirect, context);
  return { ...context, ...redirectStreams(context, redirects, context.scope.variables) };
}

/** In `{ A; B; } > FILE`, each command adds to the file. */
function visitGroup(group: SyntaxNode, own: Context, outer: Context): Guard | undefined {
  const replaced = own.writes.filter((path) => !outer.writes.includes(path) && !own.appends.includes(path));
  for (const path of replaced) own.files.set(path, NO_TEXT, own.scope.folder);
  return visit(group, { ...own, appends: own.writes });
}

function visitCommand(node: Command, context: Context): Guard | undefined {
  const { variables } = context.scope;
  const words: string[] = [];
  const assignments = [...context.assignments];
  for (const item of [...node.prefix, ...(node.name ? [node.name] : []), ...node.args]) {
    if (item.type === "Word") {
      visit(item, context);
      words.push(...expandArgument(item, variables));
    } else if (item.type === "Assignment") {
      visit(item, context);
      const [value] = item.value.type === "Word" && !item.append ? expandWord(item.value, variables) : [];
      if (words.length > 0) words.push(item.text);
      else assignments.push(value === undefined ? item.text : `${item.name}=${spelled(value)}`);
      if (words.length > 0 || !node.name) variables.set(item.name, value ?? `${UNKNOWN}$${item.name}`);
    }
  }
  const own = redirected(node.redirects, context);
  own.assignments = assignments;
  const idle = words.length + own.writes.length === 0 && own.inputs === context.inputs;
  if (idle) return context.guard;
  const { commands } = context.line;
  const first = commands.length;
  const success = record(words, standardInputOf(node.redirects), own);
  // The exit code of `sh -c SCRIPT` is that of the script's command, if it has only one.
  const [only] = commands.length === first + 1 || words[0] === "find" ? commands.slice(first) : [];
  const last = commands.at(-1);
  const command =
    only ?? (commands.length > first && last?.spellings[0] === spelled(words.join(" ")) ? last : undefined);
  if (command && context.launcher === undefined) command.typed = typedText(node);
  return success;
}

function record(typed: string[], standardInput: string | undefined, outer: Context): Guard | undefined {
  const layers = taughtLayersOf(typed, outer.programs);
  const logs = writtenByWrappers(layers);
  const context = { ...outer, launcher: outer.launcher ?? typed[0] ?? "" };
  if (logs.length > 0) context.writes = [...context.writes, ...logs];
  const words = layers.at(-1) ?? typed;
  if (layers.length > 1) context.assignments = [...context.assignments, ...assignedByWrappers(layers)];
  const inline = inlineScript(words) ?? (scriptFileOf(words) === "-" ? standardInput : undefined);
  if (inline !== undefined) return visitScript(inline, programOf(words), context);

  const { scope, launcher, writes, appends, inputs, output, errors, assignments, remote } = context;
  const { pipedFrom, follows, guard, conditional, fallbackFor, decides } = context;
  const program = programOf(words);
  const command: SimpleCommand = {
    program,
    args: words.slice(1),
    spellings: spellingsOf(layers),
    assignments,
    remote,
    followed: false,
    taught: undefined,
    typed: undefined,
    launcher,
    folder: scope.folder,
    writes,
    appends,
    inputs,
    standardInput,
    output,
    errors,
    pipedFrom,
    finder: context.finder,
    follows,
    guard,
    conditional,
    fallbackFor,
    decides,
  };
  if (context.programs.length > 0) command.taught = taughtOf(command.spellings, context.programs);
  const within = context.depth < MAX_DEPTH ? recordStartedBy(command, words, context) : undefined;
  context.line.commands.push(command);
  if (!command.followed) context.files.note(command);
  if (isUnknown(program)) context.line.problem ??= `it runs a program that only the shell knew: ${spelled(program)}`;
  for (const action of context.depth < MAX_DEPTH ? findActions(words) : []) {
    record(action, undefined, { ...context, finder: command, conditional: true, depth: context.depth + 1 });
  }
  updateScope(command, scope);
  return { command, previous: within ?? guard };
}

function visitScript(text: string, program: string, context: Context): Guard | undefined {
  return visit(parse(spelled(text)), program === "eval" || isSourcing(program) ? context : newShell(context));
}

/** Records the commands that one runs elsewhere or from a script, as far as the record has their text. */
function recordStartedBy(command: SimpleCommand, words: string[], context: Context): Guard | undefined {
  const remoteWords = remoteCommandOf(words);
  if (remoteWords) {
    const there = { ...newShell(context), remote: true, writes: [], assignments: [], depth: context.depth + 1 };
    there.scope.folder = ".";
    // Only a shell is given the standard input, which may be a local file.
    const fed = context.files.scriptOf(command, "-");
    return record(remoteWords, fed?.whole ? fed.text : undefined, { ...there, inputs: [], pipedFrom: undefined });
  }
  const named = scriptFileOf(words);
  // `bash <(A)` runs what `A | bash` does.
  const isSubstituted = named?.startsWith(`${UNKNOWN}<(`);
  const file = isSubstituted ? "-" : named;
  const fed = isSubstituted ? { ...command, pipedFrom: context.line.commands.at(-1) } : command;
  const script = file === undefined ? undefined : context.files.scriptOf(fed, file);
  const source = file === "-" ? fed.pipedFrom?.program : undefined;
  if (source !== undefined && !script?.whole && !PRINTS_A_FILE.has(source))
    context.line.problem ??= `it runs whatever ${source} prints`;
  if (!script || context.scripts.includes(script.text)) return undefined;
  command.followed = script.whole;
  return visitWritten(script, command, context);
}

/** Of a script that is only known in part, nothing says which lines ran. */
function visitWritten({ text, whole }: ShownText, { program, args }: SimpleCommand, outer: Context): Guard | undefined {
  const context = {
    ...outer,
    scripts: [...outer.scripts, text],
    pipedFrom: undefined,
    inputs: [],
    appends: outer.writes,
  };
  if (!whole) {
    const { problem } = context.line;
    visit(parse(text), { ...newShell(context), conditional: true, decides: false });
    context.line.problem = problem;
    return undefined;
  }
  if (isSourcing(program)) return visit(parse(text), context);
  const shell = newShell(context);
  shell.scope.exitsOnError = /^#!.* -\w*e/.test(text) || (isShell(program) && /^-\w*e/.test(args[0] ?? ""));
  const values = isShell(program) ? parseOptions(args, "o O").rest.slice(1) : args;
  for (const [index, value] of values.entries()) shell.scope.variables.set(String(index + 1), value);
  return visit(parse(text), shell);
}
