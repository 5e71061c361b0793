// The files that a user's orders name for deletion.

import { isLeftover } from "../leftovers.ts";
import { ordersIn } from "./orders.ts";
import { pathsNamedIn } from "./paths.ts";
import { anyOf, topicsOf } from "./prose.ts";

const READ_LENGTH = 2000;
const DELETING = /\b(delete|remove|rm|erase|get rid of|drop|trash|nuke|clean(?: up)?)\b:?\s+(.*)/is;
/** A file that is removed from git, a list or another file stays on the disk. */
const FROM_NO_FOLDER =
  /^\sfrom\s+(\S*\.\w|git\b|tracking|staging|version|(the|my|our|this) (?!.*(repo|project|root|disk|folder|dir|codebase)))/i;
/** What follows one of these is where the thing lies, why it goes or the next thing to do. */
const END_OF_OBJECT = new RegExp(
  anyOf(
    String.raw`(?<!everything|files|contents)\s(?:from|in|inside|under|of)\s`,
    String.raw`\s(?:to|on|at|for|with|as|if|since|because|so|but|except|then|that|which|it|it's|they)\s`,
    String.raw`(?:,|\sand)\s+(?!the\b|also\b)[a-z']+\s+(?!and\b|folder|director)\S`,
  ),
  "i",
);
const FILLER = /^(files?|folders?|director(y|ies)|dir|too|please|now|\w+ly)$/i;
/** "debug.txt is junk, delete it" */
const SPOKEN_OF =
  /^(?:(?:i|we) (?:don't|no longer) need )?`?(\S+\.\w+)`?(?: is [^.]*| any ?more)?[,;.] (?:so |please |just )*(?:delete|remove) it\b/i;
/** "There is a file called nul. Can you remove that?" */
const INTRODUCED = /\b(?:file|folder|directory) (?:called|named) [`"']?([\w./-]*\w)/gi;
/** Things that lie in files of their own name. */
const UNIT = /^(command|module|script|component|page|class)$/i;
/** "Remove the view and any related code" leaves the agent to find the files. */
const WITH_ITS_FILES = /\band (?:any|all|everything|its) (?:\w+ )?(?:related|associated)\b/i;
const KINDS_OF_FILE = /^(gif|png|jpe?g|svg|pdf|csv|zip|mp4)s$/i;

/** The paths and globs that a text orders deleted. "Remove the import from a.ts" names none. */
export function deletionsOrdered(text: string): string[] {
  const prose = text.slice(0, READ_LENGTH).replace(/```.*?(```|$)/gs, "\n");
  const named = prose.split(/(?<=[.!?;])\s+|\n(?!\s*[-*] )/).flatMap((sentence) => {
    const [, verb = "", rest] = DELETING.exec(sentence) ?? [];
    if (!rest || !ordersIn(sentence).some((order) => DELETING.test(`${order.verb} it`))) return [];
    const [object = ""] = rest.split(END_OF_OBJECT);
    if (FROM_NO_FOLDER.test(rest.slice(object.length))) return [];
    const paths = object.split(/,|\band\b|\n/).flatMap(pathsOfItem);
    // "Clean up debug.ts" asks for tidier code, and "the tests for login" are not the folder tests.
    if (/^clean/i.test(verb))
      return paths.filter((path) => isLeftover(path) && /\.(txt|log|tmp|bak|old|orig|out)$/i.test(path));
    const isPart =
      /^\s(for|from|in|of|that|which)\s/i.test(rest.slice(object.length)) && !/folder|dir|file/i.test(object);
    return isPart || /^drop/i.test(verb) ? paths.filter((path) => /[./]/.test(path)) : paths;
  });
  const pointsBack = ordersIn(prose).some(({ verb, object }) =>
    /^(delete|remove) (it|that)( for me)?$/.test(`${verb} ${object}`),
  );
  const [introduced, another] = pointsBack ? prose.matchAll(INTRODUCED) : [];
  return [...named, ...(SPOKEN_OF.exec(prose)?.slice(1) ?? []), ...(introduced && !another ? introduced.slice(1) : [])];
}

/** "Drop the compare harness" may mean the folder svg-compare, without naming it. */
export function mayOrderDeleted(text: string, path: string): boolean {
  const parts = topicsOf(/[^/.]*-[^/.]*$/.exec(path.toLowerCase())?.[0] ?? "");
  return ordersIn(text).some(
    ({ verb, object }) =>
      /^(delete|remove|drop)$/.test(verb) &&
      (topicsOf(object).some((topic) => parts.includes(topic)) || WITH_ITS_FILES.test(text.slice(0, READ_LENGTH))),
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
