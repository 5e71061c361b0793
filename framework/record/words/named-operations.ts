// The commands that a user's orders name.
import type { Purpose } from "../shell/commands.ts";
import { gitNeedsOf, rewritesFiles, spokenWordsOf } from "../shell/spoken-names.ts";
import { grantedBy, withPullRequestOrdered } from "./deeds.ts";
import { ordersIn, type UserOrder } from "./orders.ts";
import { stemOf, topicsOf, wordsIn } from "./prose.ts";

const READ_LENGTH = 2000;
/** What an order may say of a command without naming anything that the command lacks. */
const INCIDENTAL = topicsOf(
  "project repo app suite unit dependencies deps packages branch main master origin upstream latest",
);
/** Verbs that name a command. Others, such as "add" and "clean", ask for work whatever program shares their name. */
const COMMANDS = wordsIn(
  "push pull fetch rebase merge stash tag revert install build test lint format deploy publish move rename copy",
);
const RUNNING = wordsIn("run rerun re-run execute start");
const SUBJECT_END = / (?:in|on|for|of|to|with|again|please|pls|now)\b/;
const PURPOSES: Partial<Record<Purpose, RegExp>> = {
  tests: /^(tests?|specs?|suite)$/,
  lint: /^lint(ers?|ing)?$/,
  format: /^format(ters?|ting)?$/,
  build: /^build$/,
};
const MIGRATES = /^(\S+ ){0,4}(\w+:)?(migrate|alembic upgrade|migration:run)\b/;
const TAKES_BACK = /\b(reset|fresh|refresh|rollback|down|undo|redo|drop|zero|make|create|generate)\b/;

/** Whether a text orders the command of these words. One that `changesFiles` must be named with all that it acts on. */
export function ordersCommand(text: string, words: string[], changesFiles: boolean, purposes: Purpose[]): boolean {
  const orders = ordersIn(withPullRequestOrdered(text));
  if (orders.length === 0) return false;
  if (orders.some(({ verb }) => RUNNING.includes(verb)) && spellsOut(text, words)) return true;
  if (/^git (add (-A|--all|\.)$|commit -am?\b)/.test(words.join(" ")) && orders.some(commitsOnlySome)) return false;
  const granted = orders.flatMap((order) => grantedBy(order));
  if (granted.includes("add")) granted.push("status", "diff", "log", "show", "rev-parse");
  const [needed = "", ...drastic] = gitNeedsOf(words);
  if (!drastic.every((flag) => granted.includes(flag))) return false;
  const isNamed = (order: UserOrder): boolean =>
    namesCommand(order, words, changesFiles) || namesPurpose(order, words, purposes);
  return granted.includes(needed) || orders.some(isNamed);
}

/** "Run the specs" names whatever runs the tests, and "Format the code" whatever formats. */
function namesPurpose({ verb, object }: UserOrder, words: string[], purposes: Purpose[]): boolean {
  const [subject = ""] = object.split(SUBJECT_END);
  const isWhole = topicsOf(object).every((topic) => INCIDENTAL.includes(topic));
  const named = RUNNING.includes(verb) || verb === "apply" ? (subject.split(" ").at(-1) ?? "") : isWhole ? verb : "";
  if (/^migrat(e|ions?)$/.test(named)) return MIGRATES.test(words.join(" ")) && !TAKES_BACK.test(words.join(" "));
  return purposes.some((purpose) => PURPOSES[purpose]?.test(named) && (purpose === "format" || !rewritesFiles(words)));
}

function commitsOnlySome({ verb, object }: UserOrder): boolean {
  return verb === "commit" && /\b(only|just)\b/.test(object) && /\w\.[a-z]/.test(object);
}

/** "Run `npm ci`" */
function spellsOut(text: string, words: string[]): boolean {
  const spelled = text
    .slice(0, READ_LENGTH)
    .matchAll(/(?<!(?:not|n't|never) )\b(?:run|execute):?\s+(?:```\w*\s+|`)([^`]+)`/gi);
  const commands = [...spelled].flatMap(([, code = ""]) => code.replace(/["']/g, "").split(/&&|[|;\n]/));
  return commands.some((command) => command.trim().replace(/^\S*\//, "") === words.join(" "));
}

/** "Run the tests" names `npm test`, "Install zod" `npm install zod`, and "Rename a.ts to b.ts" `mv a.ts b.ts`. */
function namesCommand({ verb, object }: UserOrder, words: string[], changesFiles: boolean): boolean {
  const [name = "", ...rest] = spokenWordsOf(words);
  const isFolder = /^(create|make|add) (\S+ ){0,3}(folder|dir)/.test(`${verb} ${object}`);
  if (name === "mkdir")
    return isFolder && rest.every((path) => path.split("/").every((part) => object.split(/[ _/]/).includes(part)));
  const said = topicsOf(object);
  const [own = ""] = topicsOf(name);
  const [subject = ""] = object.split(SUBJECT_END);
  const isNamed = RUNNING.includes(verb)
    ? topicsOf(subject.replace(/linter/, "lint").replace(/typecheck\w*/, "type")).includes(own)
    : own === stemOf(verb.replace("rename", "move")) && COMMANDS.includes(verb);
  if (!isNamed || (rewritesFiles(words) && !/\b(fix|write|update)/.test(object))) return false;
  const typed = topicsOf([name, ...words].join(" ").toLowerCase());
  const mustNameAll =
    own === "instal" || (changesFiles && words[0] !== "git" && !RUNNING.includes(verb)) || own === "rm";
  if (mustNameAll && !topicsOf(rest.join(" ")).every((topic) => said.includes(topic))) return false;
  return RUNNING.includes(verb) || said.every((topic) => typed.includes(topic) || INCIDENTAL.includes(topic));
}
