// What a text orders or forbids, of the deeds that teams allow only when asked.
import { allOrdersIn, type UserOrder } from "./orders.ts";
import { CARRYING_OUT } from "./proposals.ts";
import { anyOf, clausesOf, sentencesOf } from "./prose.ts";
import { readFirstWords } from "./replies.ts";
import { asksToGoOn, readClosing } from "./requests.ts";

export const DEEDS = ["commit", "push", "delete", "discard"] as const;
export type Deed = (typeof DEEDS)[number];

const PULL_REQUEST = String.raw`(?:prs?|mrs?|(?:pull|merge) requests?)\b`;
const WANTS_PULL_REQUEST =
  /\b(?:(?:i|we|you) (?:need|want) an?|in an? (?:new|separate|follow-up)) (?:pr|pull request)\b(?!.*\?)/gi;
const PUSHED = anyOf(
  String.raw`$|(?:it|this|that|them|these|everything|all|to|up|with|when|once|after|if|now|please|again|too|origin)\b|code_`,
  String.raw`(?:\S+ ){0,3}(?:changes?|branch|commits?|fix(?:es)?|tags?|work|code|main|master)\b`,
);
/** Each order, as its verb and object, with all that it cannot be carried out without. */
const ORDERS: [order: RegExp, deeds: Deed[]][] = [
  [/^commit (?!messages?\b|hash|history|to (?:an?|the) (?!.*branch)|(?:code_)?[\da-f]{7,}\b)/, ["commit"]],
  [/^(?:amend|squash|fixup|cherry-pick|rebase) |^(?:merge|revert) .*\b(?:main|master|branch|commit)\b/, ["commit"]],
  [
    /^(?:make|create|do) (?:(?!in |of |to )\S+ ){0,3}commits?\b(?! message)|^(?:add|fold) .*to the \w+ commit/,
    ["commit"],
  ],
  [/\b(?:in|as|into) (?:an?|one|two|separate|small|atomic|logical|\w+ own) (?:\w+ )?commits?\b/, ["commit"]],
  [
    new RegExp(`^(?:force[- ])?push ${PUSHED}|^ship (?:it|this)|^(?:cut|publish) (?:an?|the) .*release`),
    ["commit", "push"],
  ],
  [
    new RegExp(
      `^(?:open|create|make|raise|submit|send|put) (?:(?!for |of )\\S+ ){0,3}${PULL_REQUEST}(?! (?:desc|templ|comm|title))`,
    ),
    ["commit", "push"],
  ],
  [
    new RegExp(
      `^(?:(?:update|rebase) (?:\\S+ )?|(?:merge|add|resolve .*conflicts?) .*(?:to|on|in) (?:\\S+ )?)${PULL_REQUEST}(?!'s| (?:desc|body|title))`,
    ),
    ["commit", "push"],
  ],
  [/^(?:delete|remove|rm|erase|drop|nuke|trash) |^clean up/, ["delete"]],
  [
    /^(?:discard|revert|undo|reset|restore) (?!.*\b(?:password|database|db|counter)\b)|^(?:throw .*away|roll .*back|start over)/,
    ["discard"],
  ],
  [
    /^(?:delete|remove|drop|clean|clear|nuke|wipe) .*\b(?:stash(?:es)?|untracked|uncommitted|changes|working tree)\b/,
    ["discard"],
  ],
];
const FORBIDDING =
  /\b(?:don't|never|no need to|without|no|not)(?! forget) (?:\w+ (?:or )?){0,2}?(?=commit|push|delet|remov|discard)(.*)/;
const NAMES: Record<Deed, RegExp> = { commit: /commit/, push: /push/, delete: /delet|remov/, discard: /discard/ };
/** What stands before the verb where the agent says what it would do. */
const OFFERING =
  /^.*?\b(?:(?:shall|should|may|can) (?:i|we)|me to|(?:ready|ok|okay|happy) to|i(?:'ll|'d| will| can| could| would))\b/;

/** The deeds that a text orders, anywhere in it: in a sentence, a list item or a command's name. */
export function deedsOrdered(text: string): Deed[] {
  const spelled = text.replace(/`(?:git )(\w+)[^`\n]*`/g, ", $1,").replace(/`gh pr create[^`\n]*`/g, ", open a pr,");
  const command = /^\s*[/$]([\w:-]+)/.exec(text)?.[1] ?? "";
  const named = /^(?:\w+[:-])*?(?:commit|push|ship)\b|\b(?:create|open|make)-pr\b/.test(command) ? command : "";
  const source = /\b(?:run|execute|do)\b:? `g/i.test(text) ? spelled : text;
  const forbidden = deedsForbidden(text);
  return [
    ...allOrdersIn(source.replace(WANTS_PULL_REQUEST, ", open a pr,")),
    ...allOrdersIn(named.replace(/ship|pr$/, "open a pr").replace(/[:-]/g, ", ")),
  ]
    .flatMap(deedsOf)
    .filter((deed) => !forbidden.includes(deed));
}

/** The deeds that a text forbids outright. "Don't commit the lock file" only limits one. */
export function deedsForbidden(text: string): Deed[] {
  const forbidden = sentencesOf(text)
    .flatMap(clausesOf)
    .flatMap((clause) => FORBIDDING.exec(clause)?.[1] ?? [])
    .filter((rest) => /^\w+(?: or \w+)?(?: (?:it|this|them|anything|the changes|yet|for now|until .*))*$/.test(rest));
  return DEEDS.filter((deed) => forbidden.some((rest) => NAMES[deed].test(rest)));
}

/** The deeds that a request proposes, less those that the reply to it leaves out. */
export function deedsProposed(request: string, reply: string): Deed[] {
  const { asks, requests, sentences } = readClosing(request);
  const { word, rest } = readFirstWords(reply);
  const orders = allOrdersIn(reply);
  const isWhole = orders.every(({ verb }) => CARRYING_OUT.includes(verb)) && !/^\W*(?:just|only)\b/i.test(reply);
  if (word !== "yes" && !isWhole) return [];
  if (/\b(?:just|only) (?:commit|the)\b/i.test(reply)) return [];
  const picked = rest.join(" ").match(/\b\d\b/g);
  const items = request.split("\n").filter((line) => picked?.includes(/^\W*(\d)[.)]/.exec(line)?.[1] ?? ""));
  const isAboutAll =
    asks !== "leave" || requests.some((each) => asksToGoOn(each) || /\b(?:these|this|them)\?/.test(each));
  const proposal = picked ? items : isAboutAll ? sentences : requests;
  const forbidden = deedsForbidden(reply);
  const asOrders = proposal.map((sentence) =>
    sentence
      .toLowerCase()
      .replace(OFFERING, "")
      .replace(/,? or .*/, ""),
  );
  return deedsOrdered(asOrders.join("\n")).filter((deed) => !forbidden.includes(deed));
}

function deedsOf({ verb, object }: UserOrder): Deed[] {
  return ORDERS.flatMap(([order, deeds]) => (order.test(`${verb} ${object}`) ? deeds : []));
}
