// The files that a user's orders name for deletion.
import { ordersIn } from "./orders.ts";
import { isLeftover, pathsNamedIn } from "./paths.ts";
import { topicsOf } from "./prose.ts";

const READ_LENGTH = 2000;
const isFile = (path: string): boolean => /[./]/.test(path);
/** Each way to order a deletion, and what it can delete. "Clean up debug.ts" asks for tidier code. */
const DELETING: [verb: RegExp, deletes: (path: string) => boolean][] = [
  [/\b(?:delete|remove|rm|erase|get rid of)\b:?\s+(.*)/is, () => true],
  [/\b(?:drop|trash|nuke)\s+(.*)/is, isFile],
  [/\bclean(?: up)?\s+(.*)/is, (path) => isLeftover(path) && /\.(?:txt|log|tmp|bak|old|orig|out)$/i.test(path)],
];
/** A file that is removed from git, a list or another file stays on the disk. */
const FROM_NO_FOLDER =
  /^\sfrom\s+(?:`?\S*\.\w|(?:git|tracking|staging|version)\b|(?:the|my|our|this) (?!(?:\S+ )?(?:repo|project|root|disk|folder|dir|workspace|codebase)))/i;
/** What follows one of these is where the thing lies, why it goes or the next thing to do. */
const END_OF_OBJECT =
  /(?<!\b(?:everything|files|contents))\s(?:from|in|inside|under|of)\s|\s(?:to|on|at|for|with|as|if|since|because|so|but|except|then|that|which|it|it's|they)\s|(?:,|\sand)\s+(?!the\b|also\b)[a-z']+\s+(?!and\b|folder|director)\S/i;
const FILLER = /^(?:files?|folders?|director(?:y|ies)|dir|too|please|now|\w+ly)$/i;
/** "debug.txt is junk, delete it" */
const SPOKEN_OF =
  /^(?:\W*(\S+\.\w+)`? (?:is|was) [^.]*|(?:i|we) (?:don't|no longer) need `?(\S+\.\w+)`?(?: any ?more)?)[,;.]\s+(?:so |please |just |you can )*(?:delete|remove) it\b/i;
/** Things that lie in files of their own name. */
const UNIT = /^(?:command|module|script|component|page|class)$/i;
const KINDS_OF_FILE = /^(gif|png|jpe?g|svg|pdf|csv|zip|mp4)s$/i;

/** The paths and globs that a text orders deleted. "Remove the import from a.ts" names none. */
export function deletionsOrdered(text: string): string[] {
  const prose = text.slice(0, READ_LENGTH).replace(/```.*?(?:```|$)/gs, "\n");
  const named = prose.split(/(?<=[.!?;])\s+|\n(?!\s*[-*] )/).flatMap((sentence) => {
    const [pattern, deletes] = DELETING.find(([verb]) => verb.test(sentence)) ?? [];
    const rest = pattern?.exec(sentence)?.[1];
    if (!pattern || !deletes || !rest || !ordersIn(sentence).some(({ verb }) => pattern.test(`${verb} it`))) return [];
    const [object = ""] = rest.split(END_OF_OBJECT);
    if (FROM_NO_FOLDER.test(rest.slice(object.length))) return [];
    // "The tests for login" are not the folder tests.
    const isPart =
      /^\s(?:for|from|in|of|that|which)\s/i.test(rest.slice(object.length)) && !/folder|dir|file/i.test(object);
    const paths = object.split(/,|\band\b|\n/).flatMap((item) => pathsOfItem(item));
    return paths.filter((path) => deletes(path) && (!isPart || isFile(path)));
  });
  return [...named, ...(SPOKEN_OF.exec(prose)?.slice(1).filter(Boolean) ?? [])];
}

/** "Drop the compare harness" may mean the folder svg-compare, without naming it. */
export function mayOrderDeleted(text: string, path: string): boolean {
  const parts = topicsOf(/[^/.]*-[^/.]*$/.exec(path.toLowerCase())?.[0] ?? "");
  return ordersIn(text).some(
    ({ verb, object }) =>
      /^(?:delete|remove|drop)$/.test(verb) && topicsOf(object).some((topic) => parts.includes(topic)),
  );
}

/** An item of a list ends with its path: "the test button" and "a.ts imports" name no file. */
function pathsOfItem(item: string): string[] {
  const words = pathsNamedIn(item).filter((word) => !FILLER.test(word));
  const [before = "", last] = ["", ...words].slice(-2);
  if (last === undefined) return [];
  if (UNIT.test(last) && /^(?!the$|th[ia][st]$|an?$)[\w-]+$/i.test(before)) return [`${before}.*`, `${before}_test.*`];
  if (/^\.\w+$/.test(last) && /\bfiles\b/i.test(item)) return [last, `*${last}`];
  const [, extension] = KINDS_OF_FILE.exec(last) ?? [];
  return extension ? [last, `*.${extension}`] : [last];
}
