// The commands that a user's orders name.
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

/** Whether a text orders the command of these words. One that `changesFiles` must be named with all that it acts on. */
export function ordersCommand(text: string, words: string[], changesFiles: boolean): boolean {
  const orders = ordersIn(withPullRequestOrdered(text));
  if (orders.length === 0) return false;
  if (orders.some(({ verb }) => RUNNING.includes(verb)) && spellsOut(text, words)) return true;
  if (/^git (add (-A|--all|\.)$|commit -am?\b)/.test(words.join(" ")) && orders.some(commitsOnlySome)) return false;
  const granted = orders.flatMap(grantedBy);
  if (granted.includes("add")) granted.push("status", "diff", "log", "show", "rev-parse");
  const [needed = "", ...drastic] = gitNeedsOf(words);
  if (!drastic.every((flag) => granted.includes(flag))) return false;
  return granted.includes(needed) || orders.some((order) => namesCommand(order, words, changesFiles));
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
  const [subject = ""] = object.split(/ (?:in|on|for|of|to|with) /);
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
