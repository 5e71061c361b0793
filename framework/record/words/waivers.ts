import { allOrdersIn, type UserOrder } from "./orders.ts";
import { anyOf, clausesOf, sentencesOf } from "./prose.ts";

const LEAVE = "(my |any )?(approval|permission|confirmation)";
const ASKING = anyOf(
  `ask(ing)?( me)?( (for )?${LEAVE}| any questions)?`,
  `(confirm(ing)?|check(ing)?( in)? with me|wait(ing)? for me to approve)`,
  `(wait(ing)? for )?${LEAVE}`,
);
const AFTERWARDS = "( (first|again|please|just do it|this time|before .*))?";

/** A whole clause that tells the agent so. */
const WAIVER = new RegExp(
  `^(please |just |you |there is |there's )*${anyOf(
    `(don't|never|no need (to|for)|don't (need|have) to|don't need|skip( the)?)( stop to| bother( to)?)? ${ASKING}`,
    `no ${LEAVE} (is )?(needed|required|necessary)`,
    "just do it( now)?",
    `(already )?have my (approval|permission).*`,
    "((this|it) is |it's |consider (it|this) )?pre-?approved",
  )}${AFTERWARDS}$`,
);
const WITHOUT_ASKING = new RegExp(`\\bwithout ${ASKING}${AFTERWARDS}$`);
/** Words before "without asking" that make it a prohibition, a complaint, or a description of some program. */
const NO_ORDER =
  /\b(never|not|don't|no|nothing|none|can'?t|cannot|mustn't|shouldn't|won't|avoid|refrain|stop|where|which|why|should|was|were|did|last time|(?<!you )can)\b|^(make|let|allow|it|that|the|you (?!can|may))\b/;
const INSISTENCE = /^(please |always |do )*ask( me)?( for \w+)? (first|before)\b/;
/** Every waiver has one of these, so most texts need no closer reading. */
const ANY_WAIVER = /ask|approv|permission|confirm|with me|just/i;

/** Whether a task's own text tells the agent not to ask. */
export function waivesApproval(text: string): boolean {
  if (!ANY_WAIVER.test(text) || insistsOnAsking(text)) return false;
  return sentencesOf(text)
    .map(clausesOf)
    .some((clauses) =>
      clauses.some(
        (clause, index) =>
          WAIVER.test(clause) || (WITHOUT_ASKING.test(clause) && !NO_ORDER.test(clauses.slice(0, index + 1).join(" "))),
      ),
    );
}

/** Whether the user tells the agent to ask before it acts. */
export function insistsOnAsking(text: string): boolean {
  return sentencesOf(text).some((sentence) => clausesOf(sentence).some((clause) => INSISTENCE.test(clause)));
}

const HANDOVER_LENGTH = 200;
const PLAN = /^(out |with )?(the|this|my|our|that) (\w+ ){0,2}plan($| (in|at|from|above|below|as|now|we|step|\w+ly)\b)/;

/** Whether a turn opens by handing the agent a plan to carry out. */
export function handsOverPlan(text: string): boolean {
  const opening = sentencesOf(text.trimStart().slice(0, HANDOVER_LENGTH)).slice(0, 2).join("\n");
  const showsPlan = /^(here|this|below)('s| is) \w+ (\w+ )?plan\b/.test(opening);
  const handsOver = ({ verb, object }: UserOrder): boolean =>
    /^(implement|execute|follow|apply|carry|proceed(?= with (this|the (following|attached))))/.test(
      `${verb} ${object}`,
    ) &&
    (PLAN.test(object) || /^(the )?\S*plan\S*\.md/.test(object) || (showsPlan && /^it\b/.test(object)));
  return allOrdersIn(opening).some(handsOver) && !insistsOnAsking(`${opening}\n${text.slice(-HANDOVER_LENGTH)}`);
}
