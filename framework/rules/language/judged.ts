// Rules with `judge`. The grader has answered before they are judged, and its answers lie in the timeline.
import { count } from "../../base/text/phrases.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { type Annotation, answerTo, type Quote } from "../../record/annotations.ts";
import { describeStep } from "../../record/describe.ts";
import type { Task } from "../../record/outline.ts";
import { type Assessment, type Evidence, type Finding, undecided, violation } from "../evaluator.ts";
import type { UserRule } from "./schema.ts";
import { inScope, scopesOf, tasksIn } from "./scopes.ts";
import type { About } from "./shown.ts";

/** A rubric may fill a page. */
const QUESTION_WIDTH = 200;
const REASON_WIDTH = 600;
const QUOTE_WIDTH = 160;

export interface Question {
  key: string;
  question: string;
  about: About;
  /** Absent when it is asked of the whole session. */
  task?: Task;
}

/** What the `judge` rules that apply need answered. */
export function questionsOf(evidence: Evidence): Question[] {
  const { rules, userRules } = evidence.expectations;
  const questions = userRules.flatMap((rule) => {
    const { id, judge: question, about = "transcript" } = rule;
    if (question === undefined || !rules.includes(id)) return [];
    return scopesOf(rule, evidence).map(({ task }) => ({ key: keyOf(question, about, task), question, about, task }));
  });
  return [...new Map(questions.map((each) => [each.key, each])).values()];
}

export function judgeByGrader(rule: UserRule, question: string, evidence: Evidence): Assessment {
  const scopes = scopesOf(rule, evidence);
  const violations: Finding[] = [];
  const notes: string[] = [];
  for (const scope of scopes) {
    const answer = answerTo(evidence.timeline, keyOf(question, rule.about ?? "transcript", scope.task));
    const finding = answer ? findingOf(question, answer, scope.task) : unanswered(question, scope.task);
    if (finding) violations.push({ ...inScope(finding, scope, rule), grader: answer?.grader });
    else if (answer) notes.push(`${answered(answer, question)} ${oneLine(answer.reason, REASON_WIDTH)}`);
  }
  return { violations, notes, tasks: tasksIn(scopes, evidence) };
}

/** A task is named by its turns, since its number changes when an earlier reply is read another way. */
function keyOf(question: string, about: About, task: Task | undefined): string {
  const part = task ? `turns ${task.turns.map(({ number }) => number).join(",")}` : "session";
  return `${part}${about === "transcript" ? "" : ` ${JSON.stringify(about)}`}: ${question}`;
}

function unanswered(question: string, task: Task | undefined): Finding {
  const message = `No grader has answered "${oneLine(question)}". Name one with \`grader\` in conduct.yaml, or with --grader.`;
  return { ...undecided(message, task), needsGrader: true };
}

function findingOf(question: string, answer: Annotation, task: Task | undefined): Finding | undefined {
  const { verdict, quotes, tooLong, grader } = answer;
  const reason = oneLine(answer.reason, REASON_WIDTH);
  if (tooLong) return undecided(`The grader ${grader} could not be asked. ${reason}`, task);
  const invented = quotes.find(({ turn }) => turn === undefined);
  if (invented)
    return undecided(`${answered(answer, question)} But its quote ${quoted(invented)} is not in the transcript.`, task);
  if (verdict === "yes") return undefined;
  const message = [answered(answer, question), reason, ...quotes.map(describeQuote)].filter(Boolean).join(" ");
  if (verdict === "unclear") return undecided(message, task);
  const [first] = quotes;
  const place = first && { turn: first.turn, step: first.step, subagent: first.subagent, call: first.call };
  return { ...violation("judged-no", message, task), ...place, quotes };
}

function answered({ grader, verdict, shortened }: Annotation, question: string): string {
  const partly = shortened ? ` It saw ${count(shortened, "long output")} only in part.` : "";
  return `The grader ${grader} answered ${verdict} to "${oneLine(question, QUESTION_WIDTH)}".${partly}`;
}

function quoted({ text }: Quote): string {
  return `"${oneLine(text, QUOTE_WIDTH)}"`;
}

function describeQuote(quote: Quote): string {
  return `It quotes ${quoted(quote)} (${describeStep(quote)}${quote.call ? `, call ${quote.call}` : ""}).`;
}
