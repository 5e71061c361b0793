import type { Command, CommandExpansionPart, Word, WordPart } from "unbash";

/** Stands before each piece of a word whose value only the running shell knew. */
export const UNKNOWN = "\0";
const MAX_EXPANSIONS = 256;
/** A variable that is built from itself can double with each assignment. */
const MAX_VALUE_LENGTH = 4096;

/** The variables whose values the command line itself shows. */
export type Variables = ReadonlyMap<string, string>;

export function isUnknown(word: string): boolean {
  return word.includes(UNKNOWN);
}

/** A word as it was typed, for messages and command patterns. */
export function spelled(word: string): string {
  return word.replaceAll(UNKNOWN, "");
}

/** A simple command as it was typed, without its redirects. */
export function typedText({ prefix, name, args }: Command): string {
  const assignments = prefix.filter((item) => item.type === "Assignment");
  return [...assignments, ...(name ? [name] : []), ...args].map(({ text }) => text).join(" ");
}

/** The arguments that a word becomes: quotes removed, braces and known variables expanded. Globs stay as they are. */
export function expandWord(word: Word, variables: Variables): string[] {
  if (!word.parts) return [word.value];
  let results = [""];
  for (const part of word.parts) {
    const choices = choicesOf(part, variables);
    if (results.length * choices.length > MAX_EXPANSIONS) return [UNKNOWN + word.text];
    results = results.flatMap((start) => choices.map((choice) => start + choice));
  }
  return results;
}

/** The same for a command's word. The shell splits the value of a variable that stands alone and without quotes. */
export function expandArgument(word: Word, variables: Variables): string[] {
  const values = expandWord(word, variables);
  const [value = UNKNOWN] = values;
  return /^\$\{?\w+\}?$/.test(word.text) && !isUnknown(value) ? (value.match(/\S+/g) ?? []) : values;
}

function choicesOf(part: WordPart, variables: Variables): string[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
    case "Glob":
      return [part.value];
    case "BraceExpansion":
      return /^\{[\w./,*-]*,[\w./,*-]*\}$/.test(part.text) ? part.text.slice(1, -1).split(",") : [UNKNOWN + part.text];
    case "DoubleQuoted":
    case "LocaleString":
      return [part.parts.map((inner) => choicesOf(inner, variables).join("")).join("")];
    case "CommandExpansion":
      return [(part.text === "$(pwd)" ? variables.get("PWD") : documentPrintedBy(part)) ?? UNKNOWN + part.text];
    default: {
      const value = variables.get(variableOf(part) ?? "");
      return [value !== undefined && value.length <= MAX_VALUE_LENGTH ? value : UNKNOWN + part.text];
    }
  }
}

function variableOf(part: WordPart): string | undefined {
  if (part.type === "SimpleExpansion") return part.text.slice(1);
  if (part.type === "ParameterExpansion" && part.text === `\${${part.parameter}}`) return part.parameter;
  return undefined;
}

/** The value of `$(cat <<'EOF' … EOF)`, which is how agents pass a long message. */
function documentPrintedBy({ script }: CommandExpansionPart): string | undefined {
  const [statement, more] = script?.commands ?? [];
  const command = statement?.command;
  if (more || command?.type !== "Command" || command.name?.value !== "cat" || command.args.length > 0) return undefined;
  const [document, other] = command.redirects;
  if (other || document?.type !== "HereDoc" || document.body.parts) return undefined;
  const { text } = document.body;
  return (document.operator === "<<-" ? text.replace(/^\t+/gm, "") : text).trimEnd();
}
