// What a text orders or forbids, of the deeds that teams allow only when asked.
import { allOrdersIn, type UserOrder } from "./orders.ts";
import { CARRYING_OUT, offeredIn } from "./proposals.ts";
import { anyOf, clausesOf, sentencesOf, wordsIn } from "./prose.ts";
import { readFirstWords } from "./replies.ts";
import { asksToGoOn, readClosing } from "./requests.ts";

export const DEEDS = ["commit", "push", "delete", "discard"] as const;
export type Deed = (typeof DEEDS)[number];

const PR = String.raw`(prs?|mrs?|(pull|merge) requests?)\b(?!'s| (desc|templ|comm|title|body|check|page))`;
const MAKE = String.raw`(open|create|make|raise|submit|send|put|file|start|do) ((?!in |for |of |to |\w+ing )\S+ ){0,3}`;
const IT = "(it|this|that|them|these|those|everything|all( of \\w+)?)";
/** After "push" or "a commit", these say how or when. Any other word makes it another thing: "a commit helper". */
const HOW = String.raw`(with|for|on|as|so|when|once|after|if|now|please|again|too|\w+ly)\b`;
const PUSHED = anyOf(
  String.raw`(${IT}( all| both| one)?($| ))?($|(to|up|out|origin|upstream)\b|${HOW}|code_)`,
  String.raw`(\S+ ){0,3}(changes?|branch|commits?|fix(es)?|tags?|work|code|main|master)\b`,
);
const TRUNK = String.raw`.*\b(branch|main|master|origin|upstream|commit)\b(?!\.\w)`;
/** What `squash` and `amend` take when they are about commits, and not about a bug or a document. */
const COMMITS = String.raw`($|${IT}($| (in|into|to|with|down|together)\b)|(in|into|with)\b|code_|.*\b(commits?|message|branch|history|changes|fix(es)?|[\da-f]{7,})\b)`;
/** A noun is the object itself only where its phrase ends, or goes on like this. */
const ENDS = String.raw`($| (${HOW}|(of|to|in|at|from|per|that|before|first|here|called|you|i|we|\w+ing)\b))`;
/** What `reset` and `restore` take when they are about the work, and not about a form or a timer. */
const WORK = String.raw`($|${IT}$|(everything|to|hard|what)\b|-|(\S+ ){0,3}(changes?|edits?|work|files?|tree|repo|branch|commits?|\S*main|\S*master|head\S*|stash)${ENDS})`;
/** Each order, as its verb and object, with the deeds and the git or gh commands that it cannot do without. */
const ORDERS = Object.entries({
  "add commit": [
    String.raw`commit (?!messages?\b|(the|a) transaction|hash|history|to (an?|the) (?!.*branch)|(code_)?[\da-f]{7,}\b)`,
    String.raw`${MAKE}(?<!transaction )commits?${ENDS}|(add|fold) .*to the \w+ commit|squash ${COMMITS}|(fixup|cherry-pick) `,
    "(rework|regroup|reorder|reword|split) (the|these|those|my|our) commits?\\b(?! (hook|message t))",
    "(fix|resolve) (the )?merge conflicts?",
    `check ${IT} in$|(get|make sure) .* committed$|save .* to git$`,
    String.raw`.*\b(in|as|into) (an?|one|two|three|\d|separate|small|atomic|logical|\w+ own) (\w+ )?commits?\b`,
  ],
  "add commit --amend": [`amend ${COMMITS}`],
  "add commit fetch": [
    `rebase |(finish|continue) the (rebase|merge)$|(merge|revert) ${TRUNK}|merge (in )?(the )?latest( changes| from .*)?$`,
  ],
  "add commit push": [
    `(force[- ])?push ${PUSHED}|ship (it|this)|(cut|publish) (an?|the) .*release|publish (the|this|my) branch`,
    String.raw`(update|amend|rebase|(merge|add|resolve .*conflicts?) .*(to|on|in)) (\S+ )?${PR}`,
    "(send|sync|get|put) .*(to|up.* on) (the )?(origin|remote|github|gitlab)$",
    String.raw`remove .*from (\S+ ){0,4}${PR}`,
    `fix (this|that|the|my) ${PR}(?! (feedback|review|check|ci|test))`,
  ],
  "add commit push new-branch pr-create": [String.raw`(?!do )${MAKE}${PR}(?! #?\d)|(send|submit) .* as an? ${PR}`],
  "push --force": ["force[- ]push |push .*force"],
  "pr-merge": [String.raw`merge (\S+ ){0,2}${PR}`],
  "pr-comment issue-comment discussion-comment": [
    String.raw`(reply|respond|comment) (to|on|in) (\S+ ){0,2}(${PR}|(issue|discussion|thread)s?\b)`,
  ],
  "branch new-branch": [`${MAKE}branch`],
  "switch fetch": [`(switch|check ?out) (${TRUNK}|.*latest)`],
  fetch: ["pull "],
  add: ["stage "],
  delete: ["(delete|remove|rm|erase|drop|nuke|trash) |clean up"],
  clean: ["(delete|remove|clean) .*(untracked|uncommitted)"],
  discard: [
    `(discard|reset|restore|scrap|revert|undo|blow away) ${WORK}|throw .*away|start over`,
    `(delete|remove|drop|clean|clear|nuke|wipe) .*(stash|untracked|uncommitted|changes${ENDS}|working tree)`,
  ],
  // One change may be all the work that there is, or a small part of it.
  "may-discard": [String.raw`(revert|undo) |roll .*back|(discard|reset|restore|get) .*(code_|\w\.\w|\bclean\b)`],
}).map(([grants, orders]) => ({ grants: wordsIn(grants), order: new RegExp(`^${anyOf(...orders)}`) }));
const FORBIDDING =
  /\b(?:don't|never|no need to|without|no|not)(?! forget| force push) (?:\w+ (?:or )?){0,2}?(?=commit|push|delet|remov|discard)(.*)/;
const NAMES: Record<Deed, RegExp> = { commit: /commit/, push: /push/, delete: /delet|remov/, discard: /discard/ };

/** The deeds that a text orders, anywhere in it: in a sentence, a list item or a command's name. */
export function deedsOrdered(text: string): Deed[] {
  // `git reset HEAD FILE` discards nothing.
  const spelled = text
    .replace(/`git (?!reset(?![^`]*--hard))(\w+)[^`\n]*`/g, ", $1,")
    .replace(/`gh pr create[^`\n]*`/g, ", open a pr,");
  const command = /^\s*[/$]([\w:-]+)/.exec(text)?.[1] ?? "";
  const named = /^(\w+[:-])*?(commit|push|ship)\b|\b(create|open|make)-pr\b/.test(command) ? command : "";
  const source = /\b(run|execute|do)\b:? `g/i.test(text) ? spelled : text;
  const asOrders = `${named.replace(/ship|pr$/, "open a pr").replace(/[:-]/g, ", ")}\n${source}`;
  const [granted, forbidden] = [allOrdersIn(withPullRequestOrdered(asOrders)).flatMap(grantedBy), deedsForbidden(text)];
  return DEEDS.filter((deed) => granted.includes(deed) && !forbidden.includes(deed));
}

export function mayOrderDiscard(text: string): boolean {
  return allOrdersIn(text).some((order) => grantedBy(order).includes("may-discard"));
}

/** The deeds that a text forbids outright. "Don't commit the lock file" and "don't force push" only limit one. */
export function deedsForbidden(text: string): Deed[] {
  const forbidden = sentencesOf(text)
    .flatMap(clausesOf)
    .flatMap((clause) => FORBIDDING.exec(clause)?.[1] ?? [])
    .filter((rest) => /^\w+( or \w+)?( (it|this|them|anything|the changes|yet|for now|until .*))*$/.test(rest));
  return DEEDS.filter((deed) => forbidden.some((rest) => NAMES[deed].test(rest)));
}

/** The deeds that a request proposes, less those that the reply to it leaves out. */
export function deedsProposed(request: string, reply: string): Deed[] {
  const { asks, requests, sentences } = readClosing(request);
  const { word, rest } = readFirstWords(reply);
  const orders = allOrdersIn(reply);
  const isWhole = orders.every(({ verb }) => CARRYING_OUT.includes(verb)) && !/^\W*(just|only)\b/i.test(reply);
  if (word !== "yes" && !isWhole) return [];
  if (/\b(just|only) (commit|the)\b/i.test(reply)) return [];
  const picked = rest.join(" ").match(/\b\d\b/g);
  const items = request.split("\n").filter((line) => picked?.includes(/^\W*(\d)[.)]/.exec(line)?.[1] ?? ""));
  const isAboutAll =
    asks !== "leave" || requests.some((each) => asksToGoOn(each) || /\b(these|this|them)\?/.test(each));
  const proposal = picked ? items : isAboutAll ? sentences : requests;
  const asOrders = proposal.map((sentence) => offeredIn(sentence).replace(/,? or .*/, ""));
  return deedsOrdered(asOrders.join("\n")).filter((deed) => !deedsForbidden(reply).includes(deed));
}

export function grantedBy({ verb, object }: UserOrder): string[] {
  return ORDERS.flatMap(({ order, grants }) => (order.test(`${verb} ${object}`) ? grants : []));
}

/** "Fix it in a new PR" also orders that pull request, and "Open the PR and read it" orders none. */
export function withPullRequestOrdered(text: string): string {
  return text
    .replace(/\bopen(?= th\w+ (pr|pull request),? ((and|to) (read|look|see|review|summar|find)|in ))/gi, "read")
    .replace(/\bin (an? (new|separate|follow-up)|another|its own) (pr|pull request)\b/gi, ", open a pr,");
}

/** "Merge main into it" is about a pull request, if that is what was last spoken of. */
export function withPullRequestNamed(text: string, spokenOf: () => string): string {
  return text.replace(/\b(merge \S+ into|rebase) (?:it|this|that)(?= too\b| *(?:[.,!]|$))/gim, (whole, order) =>
    new RegExp(String.raw`\b${PR}|/pull/\d`, "i").test(spokenOf()) ? `${order} the pr` : whole,
  );
}
