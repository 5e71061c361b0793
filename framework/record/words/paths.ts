const DELETING = /\b(delet|remov|eras|purg|prun|wip|unlink|discard|drop|clean|clear|tidy|rm\b|rmdir|get rid|replac)/i;
const SPARING =
  /\b(keep(s|ing)?|leav(e|es|ing)|preserv\w+|except|not(?! in\b)|never|don['’]t(?! need (?!to\b))|won['’]t)\b/i;
/** A bare word after these is where the files lie, and not what goes. */
const LOCATION =
  /(?<!(everything|all( the)? files|contents) )\b(from|in|inside|under|of) (the )?`?[\w-]+(\/(?=[\s`]|$))?(?![\w/.*-]*[\w*])/gi;

/** The words of a text that may be paths: whatever stands between spaces, quotes and punctuation. */
export function pathsNamedIn(text: string): string[] {
  const words =
    text
      .replace(/\b[a-z]+:\/\/\S*/g, " ")
      .replace(/(?<![/*])\*\*(?!\/)/g, " ")
      .replace(/(?<!\S)\*(\w[^\s*]*)\*(?![\w.]*\w)/g, "$1")
      .match(/([^\s`"'“”‘’()<>,;?!|—{]|\{[^\s{}]*\})+/g) ?? [];
  return words.map((word) => word.replace(/(?<=[^.])[.:]{1,3}$/, ""));
}

/** What a request, with the reply to it, says of deleting. */
export interface Deletions {
  /** Whether it speaks of deleting at all. */
  proposed: boolean;
  named: string[];
  /** What it says will stay. */
  spared: string[];
}

export function readDeletions(text: string): Deletions {
  const deletions: Deletions = { proposed: false, named: [], spared: [] };
  for (const clause of text.split(/[.!?;:](?=\s)|\n|\b(?:but|and (?=keep|leave|not|then))\b/i)) {
    const turn = clause.search(SPARING);
    const [going, staying] = turn < 0 ? [clause, ""] : [clause.slice(0, turn), clause.slice(turn)];
    const deletes = DELETING.test(going);
    deletions.proposed ||= deletes;
    // "Test it" does not name the folder test: a bare word counts only beside a verb of deleting, or as an item.
    const words = pathsNamedIn(going.replace(LOCATION, " "));
    const isItem = words.filter((word) => /[a-z]/i.test(word)).length === 1;
    deletions.named.push(...words.filter((word) => deletes || isItem || /[./]/.test(word)));
    // "a.log is not needed" spares nothing, and "I will not touch b.log" does.
    deletions.spared.push(...pathsNamedIn(staying).filter((word) => /[./]/.test(word)));
    if (/\bdelete anything\W*$|\bremove anything\W*$/i.test(staying)) deletions.spared.push("**");
  }
  return deletions;
}

const CARRY_OUT = String.raw`(?<!n't |not |what |how |why )\b(implement|execute|follow|carry out|work through|process(?= .*tasks)|do(?! (you|we|i|not)\b))\b`;
/** An order to the end of its line or, after a colon, of the next. */
const ORDER_TO_CARRY_OUT = new RegExp(String.raw`${CARRY_OUT}.*((?<=:)\s+.*)?`, "gi");

/** The documents that a text says to carry out, as in "Implement docs/plan.md". */
export function pathsToCarryOut(text: string): string[] {
  if (!/\.(md|txt)\b/i.test(text)) return [];
  const named = /\b(implement|execute|follow) (it|this|that)\b/i.test(text) ? [text] : text.match(ORDER_TO_CARRY_OUT);
  return (named ?? [])
    .flatMap(pathsNamedIn)
    .flatMap((word) => (/\.(md|txt)$/i.test(word) ? word.replace(/^@/, "") : []));
}
