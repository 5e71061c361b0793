// This folder is the one place where prose is read. A scenario overrides its readings with `kind`, `agentAsks` and
// `waivesApproval`.
import { recalled } from "../../base/text/remember.ts";

const MAX_STEMS = 20_000;

export function anyOf(...phrases: string[]): string {
  return `(?:${phrases.join("|")})`;
}

/** A pattern for any of these phrases, as whole words. */
export function phrases(...list: string[]): RegExp {
  return new RegExp(String.raw`(?:^|\b|(?=\W))${anyOf(...list)}(?:(?<!\w)|\b)`);
}

/** The words of a list that is written as text. */
export function wordsIn(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** Without letter case, emphasis or typographic quotes, and with "do not" as "don't". */
export function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[*_]/g, "")
    .replace(/\b(?:do not|dont)\b/g, "don't");
}

/** The part of a user's turn that says what kind of turn it is. */
export function openingOf(text: string, length = 300): string {
  return text.trimStart().slice(0, length);
}

/** Plain sentences, without blocks of code or quotations that stand inside them. Inline code is one word, `code_…`. */
export function sentencesOf(text: string): string[] {
  return plain(text.replace(/```.*?(?:```|$)/gs, "\n"))
    .replace(/`[^`\n]*`/g, (code) => ["code", ...(code.match(/\w+(?:\.\w+)*/g) ?? [])].join("_"))
    .replace(/(?<=\w )"[^"\n]*\s[^"\n]*"/g, "quote")
    .split(/(?<=[.!?]|\.\))\s+|\n/)
    .map((sentence) => sentence.replace(/^[\s>"-]+/, "").trim())
    .filter(Boolean);
}

/** A line that leads in to a list, and that list. */
export const LED_LIST = /^(?! *(?:[-*]|\d+[.)]) )(.+)\n+((?: *(?:[-*]|\d+[.)]) .*\n?)+)/gm;

/** A text without each list whose lead-in ends with these words. */
export function withoutListsUnder(words: string, text: string): string {
  if (!text.includes("\n")) return text;
  const leadIn = new RegExp(String.raw`\b${words}\W*$`, "i");
  return text.replace(LED_LIST, (whole, lead: string) => (leadIn.test(lead.slice(-80)) ? `${lead}\n` : whole));
}

/** A part of some plain text that says one thing. A question keeps its mark. */
export interface Clause {
  text: string;
  /** The word that joins it to the clause before. */
  link?: string;
}

const CLAUSE_END =
  /(?<=\?)|[,.!:;](?![\w/])|\.{2,}|[,!()\n—–]|\s[-+]\s|\b(but|and|(?<!(?:do|it|think|say) )so(?! that))(?=\s)/;

export function linkedClausesOf(text: string): Clause[] {
  const clauses: Clause[] = [];
  let link: string | undefined;
  for (const [index, piece] of text.split(CLAUSE_END).entries()) {
    const words = piece?.replace(/^[\s"'`>#[-]+|[\s"'`\]]+$/g, "");
    if (!words) continue;
    // `split` puts what the pattern captured at the odd places.
    if (index % 2 === 0) clauses.push({ text: words, link });
    link = index % 2 === 0 ? undefined : words;
  }
  return clauses;
}

export function clausesOf(text: string): string[] {
  return linkedClausesOf(text).map((clause) => clause.text);
}

/** The grammar of a person, a time, a condition or a place. These words name no thing and order nothing. */
export const GRAMMAR = wordsIn(`i me my we us you first last next later yet only just until before after once when while
  if unless because since though by at as about like than over under within without instead not no never maybe what
  which where here is are was were be have will would can could should`);

/** Words that only point at things, or join their names. */
export const JOINING = wordsIn(`a an the this that these those it its them your all both each one ones two three rest of
  to in into with using for on up there again what's completely everything code logic`);
/** Words that say nothing of what is meant, or that point back at what was said. */
const EMPTY = new Set([
  ...GRAMMAR,
  ...JOINING,
  ...wordsIn(`they every any some from and or then now please pls thanks too also so out away right way second third four
    other remaining except option approach plan change fix suggestion proposal recommendation idea step item point thing
    proposed suggested recommended described said mentioned above small quick whole`),
]);

/** What plain text is about: its words without their endings, and files by their last name. Small numbers point back. */
export function topicsOf(text: string): string[] {
  return (text.replace(/(?<![\w.-])[\w.-]*\//g, "").match(/[\p{L}\d]+(?:\.[\p{L}\d]+)*/gu) ?? [])
    .filter((word) => !EMPTY.has(word) && !EMPTY.has(word.replace(/e?s$/, "")) && !EMPTY.has(word.replace(/s$/, "")))
    .filter((word) => !/^(?:\d\d?|[a-z])$/.test(word))
    .map(stemOf);
}

export const stemOf: (word: string) => string = recalled(MAX_STEMS, (word) => {
  if (/^doc(?:s|ument\w*)$/.test(word)) return "doc";
  return word.includes(".") ? word : word.replace(/(?<=...)(?:ing|ion|ed|es|e|s)$/, "").replace(/(.)\1$/, "$1");
});
