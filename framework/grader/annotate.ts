// Finds what only a grader can say of a timeline, and asks it.

import { fingerprint } from "../base/files/hash.ts";
import type { Secrets } from "../base/system/secrets.ts";
import { wholeFigure } from "../base/text/figures.ts";
import { distinct, groupBy } from "../base/text/lists.ts";
import type { Annotation } from "../record/annotations.ts";
import type { Timeline } from "../record/timeline.ts";
import type { UnclearReading } from "../record/unclear-readings.ts";
import { evidenceOf } from "../rules/assessor.ts";
import type { Evaluator } from "../rules/evaluator.ts";
import type { Expectations } from "../rules/expectations.ts";
import { unclearReadings } from "../rules/judge.ts";
import { type Question, questionsOf } from "../rules/language/judged.ts";
import { ContextOverflow } from "../runtimes/faults.ts";
import { excerptOf } from "./excerpts.ts";
import { type GraderCalls, TRIES } from "./grader.ts";
import { type Ruling, rulingRequest } from "./requests.ts";
import { type Entry, type GraderTranscript, MAX_TRANSCRIPT, transcriptFrom } from "./transcript.ts";

/** How many questions an exchange of unclear words can lead to, as each answer opens the next. */
export const READINGS_A_TURN = 4;
/** What is shown of each side of an exchange: the end of the agent's words, and the start of the user's. */
const KEPT_OF_WORDS = 8000;

export interface Subject {
  timeline: Timeline;
  expectations: Expectations;
  evaluators: readonly Evaluator[];
  secrets: Secrets;
}

interface Asking extends Pick<Annotation, "key" | "asked"> {
  question: string;
  /** Absent when it is too long. */
  transcript?: GraderTranscript;
  /** Set when it is about the unclear words of this turn. */
  turn?: number;
}

export interface Annotated {
  answers: Annotation[];
  /** Why some are missing. Those that were paid for are kept. */
  fault?: unknown;
}

/** The answers that judging needs. Those that the timeline has for the same question, words and grader are reused. */
export async function annotate(subject: Subject, grader: GraderCalls): Promise<Annotated> {
  const known = [...(subject.timeline.annotations ?? [])];
  let fault: unknown;
  for (;;) {
    const { answers, readings, questions } = survey(subject, grader.name, known);
    // How words are read decides where tasks begin, and so what the questions are about.
    const open = readings.length > 0 ? firstOfEachTurn(readings) : questions;
    if (open.length === 0 || fault) return { answers, fault };
    for (const result of await Promise.allSettled(requestsOf(open).map((askings) => ask(askings, grader)))) {
      if (result.status === "fulfilled") known.push(...result.value);
      else fault ??= result.reason;
    }
  }
}

/** The most calls that annotating can take. */
export function mostCallsToAnnotate(subject: Subject, grader: string): number {
  const { readings, questions } = survey(subject, grader, subject.timeline.annotations ?? []);
  if (readings.length === 0) return TRIES * requestsOf(questions).length;
  // Until the words are read, each turn that has unclear ones may begin a task of its own or join another.
  const turns = firstOfEachTurn(readings).length;
  const judged = judgeRulesIn(subject.expectations).length;
  return TRIES * (Math.max(readings.length, READINGS_A_TURN * turns) + requestsOf(questions).length + judged * turns);
}

export function judgeRulesIn({ rules, userRules }: Expectations): Expectations["userRules"] {
  return userRules.filter(({ id, judge }) => judge !== undefined && rules.includes(id));
}

function survey(
  { timeline, expectations, evaluators, secrets }: Subject,
  grader: string,
  known: Annotation[],
): { answers: Annotation[]; readings: Asking[]; questions: Asking[] } {
  const answers: Annotation[] = [];
  const annotated = { ...timeline, annotations: answers };
  const unanswered = (askings: Asking[]): Asking[] =>
    askings.filter(({ key, asked }) => {
      if (answers.some((each) => each.key === key)) return false;
      const answer = known.find((each) => each.key === key && each.asked === asked && each.grader === grader);
      if (answer) answers.push(answer);
      return !answer;
    });
  let readings: Asking[] = [];
  for (let settled = -1; settled < answers.length; ) {
    settled = answers.length;
    readings = unanswered(
      unclearReadings(annotated, expectations, evaluators).map((each) => aboutWords(each, secrets)),
    );
  }
  const evidence = evidenceOf(annotated, expectations);
  const byPart = groupBy(questionsOf(evidence), ({ about, task }) => JSON.stringify([about, task?.number]));
  const questions = [...byPart.values()].flatMap((alike) => {
    const [{ about, task }] = alike as [Question];
    const excerpt = excerptOf(about, evidence, secrets, task);
    return alike.map(({ key, question }) => askingOf(key, question, excerpt));
  });
  return { answers, readings, questions: unanswered(questions) };
}

function firstOfEachTurn(readings: Asking[]): Asking[] {
  return distinct(readings, ({ turn }) => turn);
}

function aboutWords({ key, question, turn, ...words }: UnclearReading, secrets: Secrets): Asking {
  const { agent, user } = secrets.redact(words);
  const entries: Entry[] = [
    ...(agent ? [{ turn, agent: agent.slice(-KEPT_OF_WORDS) }] : []),
    ...(user ? [{ turn, user: user.slice(0, KEPT_OF_WORDS) }] : []),
  ];
  return { ...askingOf(key, question, transcriptFrom(entries)), turn };
}

function askingOf(key: string, question: string, transcript: GraderTranscript | undefined): Asking {
  return { key, question, transcript, asked: fingerprint(JSON.stringify([question, transcript?.text])) };
}

/** The questions about one text go in one request. Each reading of unclear words has its own. */
function requestsOf(askings: Asking[]): Asking[][] {
  return [...groupBy(askings, (each) => (each.turn === undefined ? each.transcript?.text : each)).values()];
}

async function ask(askings: Asking[], grader: GraderCalls): Promise<Annotation[]> {
  const [{ transcript, turn }] = askings as [Asking];
  const annotations = (answer: (index: number) => Ruling & Partial<Annotation>): Annotation[] =>
    askings.map(({ key, question, asked }, index) => ({ key, question, asked, grader: grader.name, ...answer(index) }));
  const tooLong = (reason: string): Annotation[] =>
    annotations(() => ({ tooLong: true, verdict: "unclear", reason, quotes: [] }));
  if (!transcript)
    return tooLong(
      `The transcript is over ${wholeFigure(MAX_TRANSCRIPT)} characters even with long outputs shortened, or the file in question cannot be read. With \`about\`, a rule shows only the answer or the changes.`,
    );
  try {
    const questions = askings.map(({ question }) => question);
    const rulings = await grader.ask(rulingRequest(questions, transcript, turn === undefined ? "rule" : "words"));
    return annotations((index) => {
      const ruling = rulings[index] as Ruling;
      const invents = turn !== undefined && ruling.quotes.some((quote) => quote.turn === undefined);
      return { ...ruling, ...(invents && { verdict: "unclear" }), shortened: transcript.shortened || undefined };
    });
  } catch (fault) {
    if (fault instanceof ContextOverflow) return tooLong(`${fault.message}.`);
    throw fault;
  }
}
