// The files that a user's orders name for deletion.

import { isLeftover } from "../leftovers.ts";
import { ordersIn, verbMeantBy } from "./orders.ts";
import { pathsNamedIn } from "./paths.ts";
import { anyOf, LED_LIST, topicsOf } from "./prose.ts";

const READ_LENGTH = 2000;
const DELETING = /\b(delete|remove|rm|erase|get rid of|drop|kill|trash|nuke|clean(?: up)?)\b:?\s+(.*)/is;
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
const PATH = String.raw`\`?[\w./-]{0,200}\w[./][\w/]{0,50}\`?`;
const WE = "(?<=^|[.,;!] )(?:i|we)";
const OUTRIGHT = String.raw`(?![^\n]{0,200}(?:\?| but | yet\b))`;
/** Other ways to order a deletion, each with its usual form. */
const SPELLINGS: [RegExp, string][] = [
  [new RegExp(`^(${PATH})(?: is [^.]*)?[,;.] (?:so |please |just )*(?:delete|remove) it\\b`, "i"), "delete $1"],
  [new RegExp(`^(${PATH}) (?:is no longer needed|can go|can be (?:deleted|removed))\\W*$`, "gim"), "delete $1"],
  [new RegExp(`${WE} (?:don'?t|do not) need (?!to )([^,;\\n]*?) any ?more${OUTRIGHT}`, "gim"), ". delete $1"],
  [new RegExp(`${WE} no longer need (?!to )${OUTRIGHT}`, "gim"), ". delete "],
  [
    new RegExp(`\\b(?:i|we) don'?t need (${PATH})[,;.] (?:so |please |just )*(?:delete|remove) it\\b`, "i"),
    "delete $1",
  ],
  [/\b(?:regenerate|recreate|rebuild) (?:the |our )?lock ?files?\b/gi, "delete *.lock, *-lock.*"],
  [/^[#* ]*(?:files? )?to (?:be )?(?:delete|remove)d?\W*\n+(?=\s*[-*] )/gim, "delete:\n"],
];
const POINTS_BACK =
  /^(delete|remove|rm|drop|nuke) (all( of)? )?(it|that|them|these|those|both)( all| both| files?)?( for me| please| pls| then)?$/;
/** Such a list is of files. Under "Unused imports:", "them" is not. */
const LEADS_TO_FILES = /\b(files|modules|scripts|unused|dead|obsolete|stale|untracked|deleted?|removed?)\W*$/i;
const ALL_UNTRACKED =
  /^((anything|everything|all|any|of|the|my|local|that's) )*(untracked|uncommitted)( (changes|files|stuff|work))?$/;
/** Words by which a list of files may hold some that should stay. */
const IN_USE = /\b(keep|still|(?<!not |longer |never )(used|needed|in use)|stays?)\b/i;
/** "There is a file called nul. Can you remove that?" */
const INTRODUCED = /\b(?:file|folder|directory) (?:called|named) [`"']?([\w./-]*\w)/gi;
/** Things that lie in files of their own name. */
const UNIT = /^(command|module|script|component|page|class)$/i;
const TYPE_NAME = /^[A-Z][a-z\d]+(?:[A-Z][a-z\d]+)+$/;
/** "Remove the view and any related code" leaves the agent to find the files. */
const WITH_ITS_FILES = /\band (?:any|all|everything|its) (?:\w+ )?(?:related|associated)\b/i;
const KINDS_OF_FILE = /^(gif|png|jpe?g|svg|pdf|csv|zip|mp4)s$/i;

/** The paths and globs that a text orders deleted. "Remove the import from a.ts" names none. */
export function deletionsOrdered(text: string): string[] {
  const respelled = SPELLINGS.reduce((each, [spelling, usual]) => each.replace(spelling, usual), text);
  const prose = respelled.replace(/```.*?(```|$)/gs, "\n").replace(/^\w+(?=( \S+))/, verbMeantBy);
  const named = prose
    .split(/(?<=[.!?;])\s+|\n(?!\s{0,9}[-*] )|(?<!:)\n(?=\s{0,9}[-*] \W*\w+\W* )/)
    .flatMap((sentence) => {
      const [, verb = "", rest] = DELETING.exec(sentence.replace(/\*\*(\w+:?)\*\*/, "$1")) ?? [];
      if (!rest || !ordersIn(sentence).some((order) => DELETING.test(`${order.verb} it`))) return [];
      const [object = ""] = rest.split(END_OF_OBJECT);
      if (FROM_NO_FOLDER.test(rest.slice(object.length))) return [];
      const paths = object.split(/,|\band\b|\n/).flatMap(pathsOfItem);
      // "Clean up debug.ts" asks for tidier code, and "the tests for login" are not the folder tests.
      if (/^clean/i.test(verb))
        return paths.filter((path) => isLeftover(path) && /\.(txt|log|tmp|bak|old|orig|out)$/i.test(path));
      const isPart =
        /^\s(for|from|in|of|that|which)\s/i.test(rest.slice(object.length)) && !/folder|dir|file/i.test(object);
      // "Remove TaxRate from Order" may leave the file of that name in place.
      return isPart || /^(drop|kill)/i.test(verb)
        ? paths.filter((path) => /[./]/.test(path) && !(isPart && path.endsWith(".*")))
        : paths;
    });
  const [introduced, another] = pointsBack(prose) ? prose.matchAll(INTRODUCED) : [];
  return [...named, ...(introduced && !another ? introduced.slice(1) : [])];
}

/** What "Delete them" means of the files that the agent has just named: surely, only the heads of its one list. */
export function deletionsPointedAt(
  text: string,
  agent: string,
): { text: string; named: string[]; unsure: string[] } | undefined {
  const filesIn = (words: string): string[] => pathsNamedIn(words).filter((word) => /\w\.[a-z]|\w\//.test(word));
  if (!pointsBack(text) || !/^\W*(\w+\W+)?(delete|remove|rm|drop|nuke|get rid)/i.test(text)) return undefined;
  const all = [...new Set(filesIn(agent))];
  const [list, another] = [...agent.matchAll(LED_LIST)].filter(([, , items = ""]) => filesIn(items).length > 0);
  const [, lead = "", items = ""] = list ?? [];
  const isOfFiles = /\bfiles\b/i.test(text) || (LEADS_TO_FILES.test(lead) && !/\b(it|that)\b/i.test(text));
  const heads = items.split("\n").flatMap((item) => filesIn(item).slice(0, 1));
  const isClear = isOfFiles && !another && !IN_USE.test(agent);
  return { text: `${agent}\n${text}`, named: isClear ? heads : [], unsure: all };
}

function pointsBack(text: string): boolean {
  return ordersIn(text).some(({ verb, object }) => POINTS_BACK.test(`${verb} ${object}`));
}

/** "Get rid of the uncommitted changes" */
export function ordersUntrackedDeleted(text: string): boolean {
  return ordersIn(text).some(({ verb, object }) => /^(delete|remove|clean)$/.test(verb) && ALL_UNTRACKED.test(object));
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
  if (TYPE_NAME.test(last)) return filesNamedFor(last);
  const [, number] =
    /\bmigration (\d{3,})$|^(?:the )?(?=(\d{3,}) migration$)/i.exec(words.join(" "))?.filter(Boolean) ?? [];
  if (number) return [`${number}_*`, `${number}-*`];
  if (UNIT.test(last) && /^(?!the$|th[ia][st]$|an?$)[\w-]+$/i.test(before)) return filesNamedFor(before);
  if (/^\.\w+$/.test(last) && /\bfiles\b/i.test(item)) return [last, `*${last}`];
  const [, extension] = KINDS_OF_FILE.exec(last) ?? [];
  return extension ? [last, `*.${extension}`] : [last];
}

/** The files that languages name for a class or a module, and for its tests. */
function filesNamedFor(name: string): string[] {
  const snake = name.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toLowerCase();
  const stems = [name, `${name}Test`, `${name}Tests`, snake, `${snake}_test`, `${snake}_spec`, `test_${snake}`];
  return [...stems, snake.replaceAll("_", "-")].map((stem) => `${stem}.*`);
}
