import { escapeRegExp } from "./escape.ts";

/** Finds any of some phrases, whatever became of their spaces, letter case and quotation marks. It captures the find. */
export function looseRegex(phrases: string[]): RegExp {
  const sources = phrases.map((phrase) =>
    escapeRegExp(phrase.trim()).replace(/\s+/g, "\\s+").replace(/['‘’]/g, "['‘’]").replace(/["“”]/g, '["“”]'),
  );
  return new RegExp(`(${sources.filter(Boolean).join("|") || "(?!)"})`, "i");
}
