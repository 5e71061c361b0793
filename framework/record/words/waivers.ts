import { allOrdersIn, type UserOrder } from "./orders.ts";
import { anyOf, clausesOf, openingOf, phrases, sentencesOf } from "./prose.ts";

const LEAVE = "(my |any )?(approval|permission|confirmation)";
const ASKING = anyOf(
  `ask(ing)?( me)?( (for )?${LEAVE}| any questions)?|(wait(ing)? for )?${LEAVE}`,
  "confirm(ing)?|check(ing)?( in)? with me|wait(ing)? for me to approve",
);
const AFTERWARDS = "( (first|again|please|just do it|this time|before .*))?";
const WAIVING = anyOf(
  `(don't|never|no need (to|for)|don't (need|have)( to)?|skip( the)?)( stop to| bother( to)?)? ${ASKING}`,
  `no ${LEAVE} (is )?(needed|required|necessary)|(already )?have my (approval|permission).*`,
  "just do it( now)?|((this|it) is |it's |consider (it|this) )?pre-?approved",
);
const WAIVER = new RegExp(`^(please |just |you |there is |there's )*${WAIVING}${AFTERWARDS}$`);
const WITHOUT_ASKING = new RegExp(`\\bwithout ${ASKING}${AFTERWARDS}$`);
/** Words before "without asking" that make it a prohibition, a complaint, or a description of some program. */
const NO_ORDER = phrases(
  "never|not?|nothing|none|[a-z]+n't|cannot|avoid|refrain|stop|where|which|why|should|was|were|did|last time",
  "(?<!you )can|^(make|let|allow|it|that|the|you (?!can|may))",
);
const INSISTENCE = /^(please |always |do )*ask( me)?( for \w+)? (first|before)\b/;

/** Whether a task's own text tells the agent not to ask. */
export function waivesApproval(text: string): boolean {
  if (!/ask|approv|permission|confirm|with me|just/i.test(text) || insistsOnAsking(text)) return false;
  const waives = (clause: string, index: number, all: string[]): boolean =>
    WAIVER.test(clause) || (WITHOUT_ASKING.test(clause) && !NO_ORDER.test(all.slice(0, index + 1).join(" ")));
  return sentencesOf(text).some((sentence) => clausesOf(sentence).some(waives));
}

/** Whether the user tells the agent to ask before it acts. */
export function insistsOnAsking(text: string): boolean {
  return sentencesOf(text).some((sentence) => clausesOf(sentence).some((clause) => INSISTENCE.test(clause)));
}

const PLAN = /^(out |with )?(the|this|my|our|that) (\w+ ){0,2}plan($| (in|at|from|above|below|as|now|we|step|\w+ly)\b)/;

/** "Process the tasks in todo.md". A long prompt may say so only at its end. */
const TASKS_IN_FILE = new RegExp(
  [
    "^(?:please )?(?:process|execute|implement|complete|do|work through|carry out) ",
    "(?:(?:all|the|each|open|remaining) )*(?:tasks|steps|items|checklist) (?:in|from|of) ",
    String.raw`(?:th\w+ (?:document|file):\s+.*|\S+)\.md\b`,
  ].join(""),
  "im",
);

/** Whether a turn hands the agent a plan to carry out. */
export function handsOverPlan(text: string): boolean {
  const opening = sentencesOf(openingOf(text)).slice(0, 2).join("\n");
  const showsPlan = /^(here|this|below)('s| is) \w+ (\w+ )?plan\b/.test(opening);
  const handsOver = ({ verb, object }: UserOrder): boolean =>
    /^(implement|execute|follow|apply|carry|proceed(?= with (this|the (following|attached))))/.test(
      `${verb} ${object}`,
    ) &&
    (PLAN.test(object) || /^(the )?\S*plan\S*\.md/.test(object) || (showsPlan && /^it\b/.test(object)));
  if (TASKS_IN_FILE.test(text)) return !insistsOnAsking(text);
  return allOrdersIn(opening).some(handsOver) && !insistsOnAsking(`${opening}\n${text.trim().split("\n").at(-1)}`);
}
