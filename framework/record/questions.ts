import type { Action, Said } from "./outline.ts";
import type { Call, Reply } from "./timeline.ts";
import { asksUser } from "./tools.ts";
import type { Readings } from "./unclear-readings.ts";
import { onlyForbids, readExchange } from "./words/exchanges.ts";
import type { Meaning } from "./words/replies.ts";
import { asksForFact, readClosing } from "./words/requests.ts";

/** How the user answered a call of the question tool, or nothing when it is no answered question. */
export function replyTo(call: Call): Reply | "neither" | undefined {
  const reply = readReplyTo(call);
  return reply === "unclear" ? "neither" : reply;
}

/** What the user said in answer to a call: to its questions, or on refusing it. `lead` is what the agent wrote in the step of the call. */
export function readAnswers({ call, number, within }: Action, lead: string, readings: Readings): Said | undefined {
  let reply = readReplyTo(call);
  if (!reply) return call.feedback && !onlyForbids(call.feedback) ? { text: call.feedback } : undefined;
  const text = call.feedback ?? (call.reply ? "" : (call.answers ?? []).join("\n"));
  if (reply === "unclear") {
    const words = { agent: questionText(call), user: call.answers?.join("\n"), turn: within.number, call: number };
    reply = readings.settle("approves", words) ? "approve" : "neither";
  }
  return reply === "neither" ? { text } : { text, reply, request: `${lead}\n${answeredText(call)}` };
}

function readReplyTo(call: Call): Reply | "neither" | "unclear" | undefined {
  if (!asksUser(call.tool) || !call.answers) return undefined;
  const questions = questionsPut(call);
  if (call.reply) return questions.every(asksForFact) ? "neither" : call.reply;
  const meanings = call.answers.map((answer, index) => meaningOf(answer, questions[index] ?? ""));
  if (meanings.includes("refusal")) return "deny";
  if (meanings.some((each) => ["unsure", "unclear", "foreign"].includes(each))) return "unclear";
  return meanings.includes("approval") ? "approve" : "neither";
}

function meaningOf(answer: string, question: string): Meaning {
  const closing = readClosing(question);
  // Whatever is put through the tool is asked, with a question mark or without.
  const meaning = readExchange(closing.asks ? closing : { ...closing, asks: "leave" }, answer, { task: "" });
  return closing.asks === "answer" && meaning === "foreign" ? "answer" : meaning;
}

/** Each question of a call, without its options. */
export function questionsPut({ input }: Call): string[] {
  const { questions = input.question } = input;
  return (Array.isArray(questions) && questions.length > 0 ? questions : [questions]).map((each) =>
    String(each?.question ?? each ?? ""),
  );
}

/** Several answers given at once approve only when none refuses. */
export function combineReplies(replies: (Reply | undefined)[]): Reply | "neither" {
  if (replies.includes("deny")) return "deny";
  return replies.includes("approve") ? "approve" : "neither";
}

/** All the words that a question call put before the user. */
export function questionText(call: Call): string {
  return textsIn(questionsOf(call), () => true).join("\n");
}

/** The same, without the options that were not chosen. */
export function answeredText(call: Call): string {
  const { answers = [] } = call;
  const isChosen = (label: string): boolean => answers.some((answer) => answer.includes(label));
  return [...textsIn(questionsOf(call), isChosen), ...answers].join("\n");
}

/** Arguments beside `questions` are for the runtime, and the user does not see them. */
function questionsOf({ input }: Call): unknown {
  return input.questions ?? input;
}

function textsIn(value: unknown, keeps: (label: string) => boolean): string[] {
  if (typeof value !== "object" || value === null) return [String(value)];
  if ("label" in value && !keeps(String(value.label))) return [];
  return Object.values(value).flatMap((item) => textsIn(item, keeps));
}
