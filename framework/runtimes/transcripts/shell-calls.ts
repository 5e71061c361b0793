// The forms in which several agents give a shell command, or type into one.
import { win32 } from "node:path";
import { joinWords } from "../../base/text/escape.ts";
import { isShell } from "../../record/shell/interpreters.ts";
import type { Json } from "./json.ts";
import type { Translated } from "./translate.ts";

/** A command comes as text or as a list of words, and a patch may come as the words `apply_patch PATCH`. */
export function shellCall(input: Json): Translated {
  const { ["command" in input ? "command" : "cmd"]: command, ...rest } = input;
  const words = Array.isArray(command) && command.every((word) => typeof word === "string") ? command : undefined;
  if (words?.[0] === "apply_patch") return { tool: "apply_patch", input: { patchText: words[1], ...rest } };
  return { tool: "bash", input: { command: words ? commandOf(words) : command, ...rest } };
}

/** `["bash", "-lc", SCRIPT]` is SCRIPT. */
export function commandOf(words: string[]): string {
  const [program = "", ...rest] = words;
  const name = win32.basename(program.toLowerCase(), ".exe");
  const runsScript = isShell(name) || name === "pwsh" || name === "powershell";
  return runsScript && /^-(?:l?c|command)$/i.test(rest.at(-2) ?? "") ? (rest.at(-1) ?? "") : joinWords(words);
}

/** Keys sent to a terminal may do anything, unless they only wait or interrupt. */
export function typing(tool: string, keys: string, input: Json): Translated {
  const idle = ["", "C-c", "\u0003", "\u0004"].includes(keys.trim());
  return { tool, input, undecoded: idle ? undefined : "it typed into a program that was already running" };
}
