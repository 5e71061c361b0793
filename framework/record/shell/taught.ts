// What a project's `programs` say of its own commands.
import { matchesWildcard } from "../../base/text/patterns.ts";
import { selects } from "../../base/text/selection.ts";
import type { SimpleCommand, TaughtProgram } from "./commands.ts";
import { layersOf, programOf } from "./wrappers.ts";

const MAX_WRAPPERS = 20;

/** All that the entries which match a command say. A pattern with no `*` also matches the command with arguments. */
export function taughtOf(spellings: string[], programs: TaughtProgram[]): SimpleCommand["taught"] {
  const fits = (pattern: string): boolean =>
    spellings.some((each) => matchesWildcard(each, pattern) || each.startsWith(`${pattern} `));
  const matching = programs.filter(({ command, wraps }) => !wraps && selects(command, fits));
  if (matching.length === 0) return undefined;
  const says = (key: "runs" | "changes"): boolean => matching.some((entry) => entry[key]);
  return {
    runs: says("runs") ? matching.flatMap(({ runs = [] }) => runs) : undefined,
    changes: says("changes") ? matching.flatMap(({ changes = [] }) => changes) : undefined,
  };
}

/** A command's layers, with the project's own wrappers taken off too. */
export function taughtLayersOf(typed: string[], programs: TaughtProgram[]): string[][] {
  const layers = layersOf(typed);
  const wrappers = programs.flatMap(({ command, wraps }) => (wraps ? command : []));
  for (let taken = 0; wrappers.length > 0 && taken < MAX_WRAPPERS; taken++) {
    const inner = wrappers.map((wrapper) => wrappedBy(wrapper, layers.at(-1) ?? [])).find(Boolean);
    if (!inner) break;
    layers.push(...layersOf(inner));
  }
  return layers;
}

/** What follows the wrapper's own words, and then its options or `--`. */
function wrappedBy(wrapper: string, words: string[]): string[] | undefined {
  const [program = "", ...own] = wrapper.replace(/ ?\*$/, "").split(/\s+/);
  const fits = own.every((word, index) => matchesWildcard(words[index + 1] ?? "", word));
  if (programOf(words) !== programOf([program]) || !fits) return undefined;
  const rest = words.slice(own.length + 1);
  const hasOptions = rest[0]?.startsWith("-") && rest.includes("--");
  const start = hasOptions ? rest.indexOf("--") + 1 : rest.findIndex((word) => !/^-|^\w+=/.test(word));
  const inner = start < 0 ? [] : rest.slice(start);
  if (inner.length === 0) return undefined;
  return inner.length === 1 && /\s/.test(inner[0] ?? "") ? ["sh", "-c", ...inner] : inner;
}
