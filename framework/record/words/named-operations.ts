// The commands that a user's orders name.
import { ordersIn, type UserOrder } from "./orders.ts";
import { stemOf, topicsOf, wordsIn } from "./prose.ts";

const READ_LENGTH = 2000;
const LOOKS_AT_GIT = "status diff log show rev-parse";
/** The git and gh commands that an order stands for, by what it says. Others must be named by their own words. */
const GIT_ORDERS: [order: RegExp, commands: string][] = [
  [/^commit\b|^(?:make|create|do) (?:\S+ ){0,3}commits?\b/, "add commit"],
  [/^amend\b/, "add commit --amend"],
  [/^stage\b/, "add"],
  [/^merge (?:\S+ ){0,2}(?:pr|pull request)\b/, "pr-merge"],
  [/^(?:delete|remove|clean)\b.*\b(?:untracked|uncommitted)\b/, "clean"],
  [/^force[- ]push\b|^push\b.*\bforce/, "push --force"],
  [/^(?:open|create|make|raise|submit) (?:\S+ ){0,3}(?:pr|pull request)\b/, "new-branch add commit push pr-create"],
  [/^(?:create|make|start) (?:\S+ ){0,3}branch\b/, "branch new-branch"],
  [/^(?:switch|check ?out)\b.*\b(?:branch|main|master)\b/, "switch fetch"],
  [/^(?:pull|rebase|merge)\b.*\b(?:branch|main|master|origin|upstream|latest)\b/, "fetch"],
];
/** What an order may say of a command without naming anything that the command lacks. */
const INCIDENTAL = new Set(
  topicsOf(`project repo app suite full unit script command dependencies deps packages branch main master origin remote
    upstream github latest work pr current onto against my local`),
);
/** Verbs that name a command. Others, such as "add" and "clean", ask for work whatever program shares their name. */
const COMMANDS = wordsIn(
  "push pull fetch rebase merge stash tag revert install build test lint format deploy publish move rename copy",
);
const RUNNING = wordsIn("run rerun re-run execute start");
/** Programs and words that only launch what the order names. */
const LAUNCHERS = new Set(
  wordsIn("npm pnpm yarn bun npx make just mise go cargo uv poetry pip python python3 node sh bash run exec"),
);
const REWRITES = /[-:](?:fix|write|update\w*)$/;
/** What people call a program, or a package manager's subcommand. */
const COMMON_NAMES: [typed: RegExp, name: string][] = [
  [/^(?:pytest|jest|vitest|mocha|rspec|phpunit|unittest)$/, "test"],
  [/^(?:eslint|golangci-lint|clippy|flake8)$/, "lint"],
  [/^(?:tsc|mypy|typecheck)$/, "type"],
  [/^(?:i|ci|add|sync)$/, "install"],
  [/^mv$/, "move"],
  [/^cp$/, "copy"],
];

/** Whether a text orders the command of these words. One that `changesFiles` must be named with all that it acts on. */
export function ordersCommand(text: string, words: string[], changesFiles: boolean): boolean {
  const orders = ordersIn(text);
  if (orders.length === 0) return false;
  if (orders.some(({ verb }) => RUNNING.includes(verb)) && spellsOut(text, words)) return true;
  if (words[0] === "mkdir") return orders.some((order) => namesFolders(order, words.slice(1)));
  if (stagesEverything(words) && orders.some(commitsOnlySome)) return false;
  const granted = orders.flatMap(({ verb, object }) =>
    GIT_ORDERS.flatMap(([order, commands]) =>
      order.test(`${verb} ${object || objectBefore(text)}`) ? wordsIn(`${commands} ${LOOKS_AT_GIT}`) : [],
    ),
  );
  const [needed, ...drastic] = gitNeedsOf(words);
  if (!drastic.every((flag) => granted.includes(flag))) return false;
  return (
    (needed !== undefined && granted.includes(needed)) ||
    orders.some((order) => namesCommand(order, words, changesFiles))
  );
}

/** "Anything uncommitted, we should remove" names what it is about first. */
function objectBefore(text: string): string {
  return /^(?:anything|everything|whatever)\b.*/.exec(text.slice(0, READ_LENGTH).toLowerCase())?.[0] ?? "";
}

/** "Create a folder called out" names `mkdir out`. */
function namesFolders({ verb, object }: UserOrder, args: string[]): boolean {
  if (!/^(?:create|make|add)$/.test(verb) || !/^(?:\S+ ){0,3}(?:folders?|director(?:y|ies)|dirs?)\b/.test(object))
    return false;
  const lettersOf = (path: string): string => path.toLowerCase().replace(/^code_|[\W_]/g, "");
  const named = object.split(" ").map(lettersOf);
  return args.every(
    (arg) => arg === "-p" || (!arg.includes("..") && !/^[/~]/.test(arg) && named.includes(lettersOf(arg))),
  );
}

function stagesEverything(words: string[]): boolean {
  return /^git (?:add (?:-A|--all|\.)$|commit -am?\b)/.test(words.join(" "));
}

function commitsOnlySome({ verb, object }: UserOrder): boolean {
  return verb === "commit" && /\b(?:only|just)\b/.test(object) && /\w\.[a-z]/.test(object);
}

/** "Run `npm ci`" */
function spellsOut(text: string, words: string[]): boolean {
  const spelled = text
    .slice(0, READ_LENGTH)
    .matchAll(/(?<!(?:not|n't|never) )\b(?:run|execute):?\s+(?:```\w*\s+|`)([^`]+)`/gi);
  return [...spelled].some(([, code = ""]) =>
    code.split(/&&|[|;\n]/).some(
      (part) =>
        part
          .replace(/["']/g, "")
          .trim()
          .replace(/^\S*\//, "") === words.join(" "),
    ),
  );
}

/** What a git or gh command does, followed by each drastic thing in it that needs an order of its own. */
function gitNeedsOf([program, subcommand = "", ...args]: string[]): string[] {
  if (program === "gh") return [`${subcommand}-${args[0]}`];
  if (program !== "git") return [];
  const has = (flag: RegExp): boolean => args.some((arg) => flag.test(arg));
  if (subcommand === "clean") return has(/^-\w*x/i) ? ["clean", "ignored files"] : ["clean"];
  const isNew = /^(?:checkout|switch)$/.test(subcommand) && has(/^-[bc]$/);
  return [
    isNew ? "new-branch" : subcommand === "checkout" && !has(/^--$|\.[a-z]*$/) ? "switch" : subcommand,
    ...(has(/^--amend$/) ? ["--amend"] : []),
    ...(has(/^(?:-f|--force.*|\+\S+)$/) && subcommand !== "add" ? ["--force"] : []),
    ...(has(/^(?:--no-verify|--delete|-[dD])$/) || (subcommand === "stash" && has(/^(?:drop|clear)$/))
      ? ["unordered"]
      : []),
  ];
}

/** "Run the tests" names `npm test`, "Install zod" `npm install zod`, and "Rename a.ts to b.ts" `mv a.ts b.ts`. */
function namesCommand({ verb, object }: UserOrder, words: string[], changesFiles: boolean): boolean {
  const operands = words.filter((word) => !word.startsWith("-") && !LAUNCHERS.has(word) && word !== "git");
  const [first = "", ...rest] = operands.map((word) => word.toLowerCase());
  const name =
    (words[0] !== "git" || first === "mv" ? COMMON_NAMES : []).find(([typed]) => typed.test(first))?.[1] ?? first;
  const action = verb === "rename" ? "move" : verb;
  const said = topicsOf(object);
  const [own = ""] = topicsOf(name);
  const [subject = ""] = object.split(/ (?:in|on|for|of|to|with) /);
  const isNamed = RUNNING.includes(verb)
    ? topicsOf(subject.replace(/linter/, "lint").replace(/typecheck\w*/, "type")).includes(own)
    : own === stemOf(action) && COMMANDS.includes(verb);
  const rewrites = words.some((word) => REWRITES.test(word) || (name === "test" && word === "-u"));
  if (!isNamed || (rewrites && !/\b(?:fix|write|update)/.test(object))) return false;
  const typed = topicsOf([name, ...words].join(" ").toLowerCase());
  const mustNameAll =
    own === "instal" || (changesFiles && words[0] !== "git" && !RUNNING.includes(verb)) || own === "rm";
  if (mustNameAll && !topicsOf(rest.join(" ")).every((topic) => said.includes(topic))) return false;
  return RUNNING.includes(verb) || said.every((topic) => typed.includes(topic) || INCIDENTAL.has(topic));
}
