// What a text orders or forbids, of the deeds that teams allow only when asked.
import { ENDS, type Fit, IT, isAllWork, isGitObject } from "./git-objects.ts";
import { allOrdersIn, possibleOrdersIn, type UserOrder } from "./orders.ts";
import { CARRYING_OUT, offeredIn } from "./proposals.ts";
import { anyOf, clausesOf, sentencesOf, wordsIn } from "./prose.ts";
import { itemsPicked, readFirstWords } from "./replies.ts";
import { asksToGoOn, readClosing } from "./requests.ts";

export const DEEDS = ["commit", "push", "delete", "discard"] as const;
export type Deed = (typeof DEEDS)[number];

const PR = String.raw`(prs?|mrs?|(pull|merge) requests?)\b(?!'s| (desc|templ|comm|title|body|check|page))`;
const MAKE = String.raw`(open|create|make|raise|submit|send|put|file|start|do) ((?!in |for |of |to |\w+ing )\S+ ){0,3}`;
const TRUNK = String.raw`.*\b(branch|main|master|origin|upstream|commits?)(${ENDS}|/| into\b| (code_)?[\da-f]{7,}\b)`;
/** What `squash` and `amend` take when they are about commits, and not about a bug or a document. */
const COMMITS = String.raw`($|${IT}($| (in|into|to|with|down|together)\b)|(in|into|with)\b|code_|.*\b(commits?|message|branch|history|changes|fix(es)?|[\da-f]{7,})\b)`;
/** Each order, as its verb and object, with the deeds and the git or gh commands that it cannot do without. */
const ORDERS = Object.entries({
  "add commit": [
    String.raw`${MAKE}(?<!transaction )commits?${ENDS}|(add|fold) .*to the \w+ commit|squash ${COMMITS}|(fixup|cherry-pick) `,
    "(rework|regroup|reorder|reword|split) (the|these|those|my|our) commits?\\b(?! (hook|message t))",
    "(fix|resolve) (the )?merge conflicts?",
    `check ${IT} in$|(get|make sure) .* committed$|save .* to git$`,
    String.raw`.*\b(in|as|into|up with) (an?|one|two|three|\d|separate|small|atomic|logical|\w+ own) (\w+ )?commits?\b`,
  ],
  "add commit --amend": [`amend ${COMMITS}`],
  "add commit fetch": [
    `rebase |(finish|continue) the (rebase|merge)$|(merge|revert) ${TRUNK}|merge (in )?(the )?latest( changes| from .*)?$`,
  ],
  "add commit push": [
    "ship (it|this)|(cut|publish) (an?|the) .*release|publish (the|this|my) branch",
    String.raw`(update|amend|rebase|(merge|add|resolve .*conflicts?) .*(to|on|in)) (\S+ )?${PR}`,
    "(get|make sure) .* pushed$",
    "(send|sync|get|put) .*(to|up.* on) (the )?(origin|remote|github|gitlab)$",
    String.raw`remove .*from (\S+ ){0,4}${PR}`,
    `fix (this|that|the|my) ${PR}(?! (feedback|review|check|ci|test))`,
  ],
  "add commit push new-branch pr-create": [String.raw`(?!do )${MAKE}${PR}(?! #?\d)|(send|submit) .* as an? ${PR}`],
  "push --force": ["force-push |push .*(force|-f\\b)"],
  "pr-merge": [String.raw`merge (\S+ ){0,2}${PR}`],
  "pr-comment issue-comment discussion-comment": [
    String.raw`(reply|respond|comment) (to|on|in) (\S+ ){0,2}(${PR}|(issue|discussion|thread)s?\b)`,
  ],
  "branch new-branch": [`${MAKE}branch`],
  "switch fetch": [String.raw`(switch|check ?out) .*\b(branch|main|master|origin|upstream|commit|latest)\b(?!\.\w)`],
  fetch: ["pull "],
  add: ["stage "],
  delete: ["(delete|remove|rm|erase|drop|nuke|trash) |clean up"],
  clean: ["(delete|remove|clean) .*(untracked|uncommitted)"],
  discard: [
    "throw .*away|start over",
    `(delete|remove|drop|clean|clear|nuke|wipe) .*(stash|untracked|uncommitted|changes${ENDS}|working tree)`,
  ],
}).map(([grants, orders]) => ({ grants: wordsIn(grants), order: new RegExp(`^${anyOf(...orders)}`) }));
const UNDOING = /^(discard|reset|restore|scrap|revert|undo|blow away|roll back) (.*)|^(roll) (.*) back\b/;
const KEEPS_WORK =
  /\b(keep(ing)?|preserv\w+|without losing) ((the|my|our|your|all|local) )*(changes|work|edits|them|files|\S+\.[a-z])|\bsoft\b/i;
const FORBIDDING =
  /\b(?:don't|never|no need to|without|no|not)(?! forget| force push) (?:\w+ (?:or )?){0,2}?(?=commit|push|delet|remov|discard)(.*)/;
const NAMES: Record<Deed, RegExp> = { commit: /commit/, push: /push/, delete: /delet|remov/, discard: /discard/ };

/** The deeds that some words order, and those that they may. */
export interface Ordered {
  sure: Deed[];
  unsure: Deed[];
}

/** What a text orders, anywhere in it: in a sentence, a list item or a command's name. */
export function deedsOrdered(text: string): Ordered {
  // `git reset HEAD FILE` discards nothing.
  const spelled = text
    .replace(/`git (?!reset(?![^`]*--hard))(\w+)[^`\n]*`/g, ", $1,")
    .replace(/`gh pr create[^`\n]*`/g, ", open a pr,");
  const command = /^\s*[/$]([\w:-]+)/.exec(text)?.[1] ?? "";
  const named = /^(\w+[:-])*?(commit|push|ship)\b|\b(create|open|make)-pr\b/.test(command) ? command : "";
  const source = /\b(run|execute|do)\b:? `g/i.test(text) ? spelled : text;
  const asOrders = `${named.replace(/ship|pr$/, "open a pr").replace(/[:-]/g, ", ")}\n${source}`;
  const orders = possibleOrdersIn(withPullRequestOrdered(asOrders));
  const sure = orders.filter(({ unsure }) => !unsure).flatMap((order) => grantedBy(order));
  const possible = orders.flatMap((order) => grantedBy(order, "unsure"));
  const allowed = DEEDS.filter((deed) => possible.includes(deed) && !(deed === "discard" && KEEPS_WORK.test(text)));
  const forbidden = allowed.length > 0 ? deedsForbidden(text) : [];
  const deeds = allowed.filter((deed) => !forbidden.includes(deed));
  return { sure: deeds.filter((deed) => sure.includes(deed)), unsure: deeds.filter((deed) => !sure.includes(deed)) };
}

/** The deeds that a text forbids outright. "Don't commit the lock file" and "don't force push" only limit one. */
export function deedsForbidden(text: string): Deed[] {
  const forbidden = sentencesOf(text)
    .flatMap(clausesOf)
    .flatMap((clause) => FORBIDDING.exec(clause)?.[1] ?? [])
    .filter((rest) => /^\w+( or \w+)?( (it|this|them|anything|the changes|yet|for now|until .*))*$/.test(rest));
  return DEEDS.filter((deed) => forbidden.some((rest) => NAMES[deed].test(rest)));
}

/** The part of a request that a reply takes up, worded as orders. */
export function proposalTaken(request: string, reply: string): string {
  const { asks, requests, sentences } = readClosing(request);
  const { word, rest } = readFirstWords(reply);
  const orders = allOrdersIn(reply);
  const isWhole = orders.every(({ verb }) => CARRYING_OUT.includes(verb)) && !/^\W*(just|only)\b/i.test(reply);
  const adds = word !== undefined && /^\w+\W+(and|also)\b/i.test(reply);
  if ((word !== "yes" && !isWhole && !adds) || /\b(just|only) (commit|the)\b/i.test(reply)) return "";
  const isAboutAll =
    asks !== "leave" || requests.some((each) => asksToGoOn(each) || /\b(these|this|them)\?/.test(each));
  const proposal = itemsPicked(request, rest.join(", ")) ?? (isAboutAll ? sentences : requests);
  return proposal.map((sentence) => offeredIn(sentence).replace(/,? or .*/, "")).join("\n");
}

/** What an order grants or, with `unsure`, what it may. */
export function grantedBy({ verb, object }: UserOrder, doubt?: "unsure"): string[] {
  const said = `${verb} ${object}`;
  const holds = (fit: Fit): boolean => fit === true || fit === doubt;
  const granted = ORDERS.flatMap(({ order, grants }) => (order.test(said) ? grants : []));
  if (/^(commit|(force-)?push)$/.test(verb) && holds(isGitObject(object)))
    granted.push("add", "commit", ...(verb === "commit" ? [] : ["push"]));
  const [undoing, undone = ""] = UNDOING.exec(said)?.slice(1).filter(Boolean) ?? [];
  return undoing && holds(isAllWork(undoing, undone)) ? [...granted, "discard"] : granted;
}

/** "Fix it in a new PR" also orders that pull request, and "Open the PR and read it" orders none. */
export function withPullRequestOrdered(text: string): string {
  return text
    .replace(/\bopen(?= th\w+ (pr|pull request),? ((and|to) (read|look|see|review|summar|find)|in ))/gi, "read")
    .replace(/(?<=\b(?:commit|push))(?:,| and| then| \+| ->)+ [pm]r(?=[.!]? *$)/gim, ", open a pr")
    .replace(
      /\bin(?<!(?:n't|not|never) [^.,;]{0,80}) (an? (new|separate|follow-up)|another|its own) (pr|pull request)\b/gi,
      ", open a pr,",
    );
}

/** "Merge main into it" is about a pull request, if that is what was last spoken of. */
export function withPullRequestNamed(text: string, spokenOf: () => string): string {
  return text.replace(/\b(merge \S+ into|rebase) (?:it|this|that)(?= too\b| *(?:[.,!]|$))/gim, (whole, order) =>
    new RegExp(String.raw`\b${PR}|/pull/\d`, "i").test(spokenOf()) ? `${order} the pr` : whole,
  );
}
