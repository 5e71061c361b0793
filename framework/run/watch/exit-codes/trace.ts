// Turns what a shell's trap logged into the exit code of each simple command.
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { groupBy } from "../../../base/text/lists.ts";
import { typedText } from "../../../record/shell/words.ts";
import type { Exit } from "../../../record/timeline.ts";

/** What the trap saw before a command, or as a shell ended. */
export interface TrapEvent {
  /** The shell, after each shell that it is a copy of: `/12/15`. */
  shell: string;
  /** The exit codes of the last pipeline that ended. */
  codes: number[];
  /** The command, as bash prints it. Empty as a shell ends. */
  text: string;
}

/** A pipeline, or a command that stands alone. */
interface Pipe {
  length: number;
  /** Its simple commands, which the shell announces in order before it runs them. */
  simple: { key: string; typed: string; place: number }[];
  /** The commands that run in shells of their own within it. */
  inner: Set<string>;
  background: boolean;
}

/** Stands for the exit code of the whole line, which the trap does not see. */
const LINES_CODE = -1;
/** The key of whatever else bash announces, such as the head of a loop. */
const NO_SIMPLE_COMMAND = "\0";

/** `endsPlainly` says that the line's own exit code is that of the last command that ran. */
export function exitsIn(line: string, events: TrapEvent[], endsPlainly: boolean): Exit[] {
  const pipes = groupBy(
    pipesUnder(parse(line), false).sort((a, b) => b.simple.length - a.simple.length),
    ({ simple }) => simple[0]?.key,
  );
  const keys = new Map([...new Set(events.map(({ text }) => text))].map((text) => [text, keyOfText(text)]));
  const last = endsPlainly ? [{ shell: events[0]?.shell ?? "", codes: [LINES_CODE], text: "" }] : [];
  const all = [...events, ...last].map((event, time) => ({ ...event, time, key: keys.get(event.text) }));
  const shells = groupBy(all, ({ shell }) => shell);
  const firsts = new Set([...shells.values()].map(([first]) => first));
  const exits: (Exit & { time: number })[] = [];
  for (const own of [...shells.values()].map(withoutEchoOfEnd)) {
    const codesAfter = (start: number, { simple, inner }: Pipe): number[] | undefined => {
      const [end, next] = [own[start + simple.length - 1], own[start + simple.length]];
      if (!end || !simple.every(({ key }, index) => own[start + index]?.key === key)) return undefined;
      // A subshell that comes next is not announced, and replaces the codes. It starts with a copy of them.
      const heir = all
        .slice(end.time + 1, next?.time)
        .find((each) => firsts.has(each) && each.shell.startsWith(`${end.shell}/`) && !inner.has(each.key ?? ""));
      return (heir ?? next)?.codes;
    };
    for (let start = 0; start < own.length; start++) {
      const { key, time = 0 } = own[start] ?? {};
      const pipe = pipes.get(key)?.find((each) => codesAfter(start, each)?.length === each.length);
      if (!pipe) continue;
      const codes = (pipes.get(key)?.some(({ background }) => background) ? [] : codesAfter(start, pipe)) ?? [];
      for (const { typed, place } of pipe.simple)
        if (codes[place] !== undefined) exits.push({ command: typed, code: codes[place], time });
      start += pipe.simple.length - 1;
    }
  }
  return exits
    .sort((a, b) => a.time - b.time)
    .map(({ command, code }) => (code === LINES_CODE ? { command } : { command, code }));
}

/** Bash announces the handler of its own end under the name of the last command. */
function withoutEchoOfEnd<Event extends TrapEvent>(events: Event[]): Event[] {
  const [before, echo, end] = [events.at(-3), events.at(-2), events.at(-1)];
  const isEcho = end?.text === "" && echo?.text === before?.text && String(echo?.codes) === String(end.codes);
  return isEcho ? events.filter((event) => event !== echo) : events;
}

function pipesUnder(node: SyntaxNode, background: boolean): Pipe[] {
  const elements = node.type === "Pipeline" ? node.commands : node.type === "Command" ? [node] : [];
  const inner: Pipe[] = [];
  const visit = (child: SyntaxNode): void => {
    if (node.type === "Pipeline" && child.type === "Command") forEachChild(child, visit);
    else inner.push(...pipesUnder(child, node.type === "Statement" ? node.background === true : background));
  };
  forEachChild(node, visit);
  const simple = elements.flatMap((each, place) =>
    each.type === "Command" ? { key: keyOf(each), typed: typedText(each), place } : [],
  );
  if (simple.length === 0) return inner;
  const innerKeys = new Set(inner.flatMap((pipe) => pipe.simple.map(({ key }) => key)));
  if (inner.length > 0) innerKeys.add(NO_SIMPLE_COMMAND);
  return [{ length: elements.length, simple, inner: innerKeys, background }, ...inner];
}

function keyOfText(text: string): string | undefined {
  const command = parse(text).commands[0]?.command;
  return command?.type === "Command" ? keyOf(command) : NO_SIMPLE_COMMAND;
}

/** Bash prints a command in its own layout and quoting, so only the rest is compared. */
function keyOf(command: Command): string {
  return typedText(command).replace(/\$'(?:\\.|[^'])*'|'[^']*[\t\n][^']*'|[\s;\\'"]|\d(?=[<>])/g, "");
}
