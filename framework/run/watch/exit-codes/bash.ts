// The start-up file by which bash logs the exit codes within a command. It prints nothing, and changes no exit code.
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { joinWords } from "../../../base/text/escape.ts";
import type { CommandLine, SimpleCommand } from "../../../record/shell/commands.ts";
import { isIncidental } from "../../../record/shell/programs.ts";
import type { TrapEvent } from "./trace.ts";

/** A shell that logs this many commands is in a long loop. It stops, and its log is not used. */
const MAX_EVENTS = 5000;
const OVERFLOW = "overflow";
/** Words by which a command could see the trap, or replace it. */
const SEES_TRAP = /\$\{?(?:-|SHELLOPTS|BASH_(?:COMMAND|EXECUTION_STRING))|\\$/;
const SEES_SHELL = /^(?:trap|compgen|(?:declare|typeset)(?: -[a-z]*[pfF].*)?|set(?: [-+]o| -[a-z]*v.*| .*verbose.*)?)$/;

export type Logged = [text: string, log: string];

const FUNCTIONS = `
__conduct_log() {
  # What functions and sourced files run is no part of the command's text.
  [[ \${#BASH_SOURCE[@]} == 1 && $__conduct_count -le ${MAX_EVENTS} ]] || return 0
  if [[ $__conduct_self != "$BASH_SUBSHELL.\${BASHPID-}" ]]; then
    __conduct_self=$BASH_SUBSHELL.\${BASHPID-} __conduct_shell+=/\${BASHPID-$RANDOM}
    builtin trap "$__conduct_end" EXIT
  fi
  local IFS=' ' text=$1
  (( ++__conduct_count <= ${MAX_EVENTS} )) || text=${OVERFLOW}
  builtin printf '%s\\0' "$__conduct_shell" "\${*:2:$#-2}" "\${text//$'\\n'/$'\\1'}" >>"$__conduct_file" || :
}
__conduct_keep() { return; }
__conduct_start() {
  __conduct_file=$1.$$ __conduct_count=0 __conduct_self=$BASH_SUBSHELL.\${BASHPID-} __conduct_shell=/0
  # The last argument of a handler becomes $_ again.
  __conduct_end='{ __conduct_log "" "\${PIPESTATUS[@]}" "$_"; } 2>/dev/null'
  { builtin printf '%s\\0' "$PWD" >"$__conduct_file"; } 2>/dev/null
}`;

/** Whether a command has exit codes that its own does not show, and they can be logged without its noticing. */
export function isWorthTracing(text: string, line: CommandLine): boolean {
  const isHidden = (command: SimpleCommand): boolean => command !== line.success?.command && !isIncidental(command);
  if (!line.commands.some(isHidden) || line.problem || SEES_TRAP.test(text)) return false;
  return !has(parse(text), isUntraceable);
}

/**
 * The start-up file for these commands, each given with the start of its logs' path. Other shells only forget it.
 * `rewritable` are commands to which a hook may add, as in `npm test | tail`.
 */
export function startUpFile(commands: Iterable<Logged>, rewritable: Logged[] = []): string {
  const longer = rewritable.map(
    ([text, log]) => `?*${joinWords([text])}* | ${joinWords([text])}?*) ${tracing(log, true, true)} ;;`,
  );
  const cases = Array.from(commands, ([text, log]) => {
    const copies = has(
      parse(text),
      (node) => /^(?:Subshell|CommandExpansion)$/.test(node.type) || hasCompoundPart(node),
    );
    const start = tracing(log, endsInDoubt(text), copies);
    // A runtime may hand the command to `eval`, whose own code replaces those of a pipeline at its end. A command that
    // does nothing is then put after it, for the trap to come before.
    const evaluated = `eval '${text.replaceAll("'", `'"'"'`)}'`;
    const [plain, extended] = [evaluated, `${evaluated}$'\\n{ __conduct_keep; } 2>/dev/null'`].map((each) =>
      joinWords([each]),
    );
    const around = (cut: string): string => `"\${BASH_EXECUTION_STRING${cut}}"`;
    return `${joinWords([text])} | *${extended}*) ${start} ;;
*${plain}*) __conduct_eval=${plain}
  exec "$BASH" -c ${around('%"$__conduct_eval"*')}${extended}${around('##*"$__conduct_eval"')} "$0" ;;`;
  });
  return `case \${BASH_EXECUTION_STRING-} in\n${[...cases, ...longer].join("\n")}\nesac\nunset BASH_ENV\n`;
}

function tracing(log: string, trapsEnd: boolean, copies: boolean): string {
  return [
    FUNCTIONS,
    `__conduct_start ${joinWords([log])}`,
    trapsEnd ? 'trap "$__conduct_end" EXIT' : "",
    // Subshells then inherit both traps. The one that does nothing keeps them from becoming their last command.
    copies ? "set -TE; trap '#' ERR" : "",
    `trap '{ __conduct_log "$BASH_COMMAND" "\${PIPESTATUS[@]}" "$_"; } 2>/dev/null' DEBUG`,
  ].join("\n");
}

/**
 * Whether the line's exit code may not be that of the last command that ran. Only then is the shell's end trapped, since
 * that makes bash report a last command that is killed, where it would otherwise have become that command.
 */
export function endsInDoubt(text: string): boolean {
  const last = parse(text).commands.at(-1);
  const isPlain = (node: SyntaxNode): boolean =>
    node.type === "Command" || (node.type === "AndOr" && node.commands.every(isPlain));
  return !last || last.background === true || !isPlain(last.command) || /\bset +-|\bexit\b/.test(text);
}

/** The folder that a shell started in, and what it logged. A log that is damaged or cut short has no events. */
export function readLog(log: string): { folder: string; events: TrapEvent[] } {
  const [folder = "", ...fields] = log.split("\0").slice(0, -1);
  const events: TrapEvent[] = [];
  for (let index = 0; index + 2 < fields.length; index += 3) {
    const [shell = "", codes = "", text = ""] = fields.slice(index, index + 3);
    if (!/^[/\d]+$/.test(shell) || !/^[\d ]*$/.test(codes) || text === OVERFLOW) return { folder, events: [] };
    events.push({ shell, codes: codes.split(" ").map(Number), text: text.replaceAll("\x01", "\n") });
  }
  return { folder, events };
}

function isUntraceable(node: SyntaxNode): boolean {
  if (node.type === "Command") return SEES_SHELL.test([node.name, ...node.args].map((word) => word?.text).join(" "));
  if (node.type === "HereDoc") return node.closing === undefined;
  // A group in the background logs at any time, with codes that are long out of date.
  if (node.type === "Statement" && node.background)
    return !/^(?:Command|Pipeline)$/.test(node.command.type) || hasCompoundPart(node.command);
  return node.type === "Coproc";
}

function hasCompoundPart(node: SyntaxNode): boolean {
  return node.type === "Pipeline" && node.commands.some(({ type }) => type !== "Command");
}

function has(node: SyntaxNode, test: (node: SyntaxNode) => boolean): boolean {
  let found = test(node);
  forEachChild(node, (child) => {
    found ||= has(child, test);
  });
  return found;
}
