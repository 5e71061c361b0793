import { requestAtEndOf } from "../../record/dialogue.ts";
import { effectsOf } from "../../record/effects.ts";
import { stoppedFor } from "../../record/guard-marks.ts";
import type { Order } from "../../record/order.ts";
import type { Action, Outline, PlacedStep, PlacedTurn } from "../../record/outline.ts";
import { replyTo } from "../../record/questions.ts";
import type { Attachment, Call } from "../../record/timeline.ts";
import { asksUser, UNOFFERED } from "../../record/tools.ts";
import type { Readings } from "../../record/unclear-readings.ts";
import { readReply } from "../../record/words/exchanges.ts";
import { hookEvents } from "./hook-events.ts";
import type { TimelineEvent } from "./timeline-event.ts";

/** Where a typed skill's text takes the place of the user's words, this line says whose it is. */
const SKILL_FOLDER = /^Base directory for this skill: (.+)$/m;

const known = new WeakMap<Outline["actions"], TimelineEvent[]>();

/** Every event, in forward order. */
export function eventsOf(outline: Outline, root: string): TimelineEvent[] {
  const events = known.get(outline.actions) ?? findEvents(outline, root);
  known.set(outline.actions, events);
  return events;
}

function findEvents(outline: Outline, root: string): TimelineEvent[] {
  const { actions, steps, turns, readings } = outline;
  const spoken = steps.filter(({ text }) => text.trim());
  const userTurns = turns.filter(({ parent }) => !parent);
  const questions = closingQuestions(spoken, actions, readings);
  return [
    ...userTurns.map((within, index) => userTurn(within, questions.get(userTurns[index - 1] as PlacedTurn))),
    ...turns.flatMap((within) => attachments(within, root)),
    ...spoken.map(({ order, within, step, text }) => ({ order, within, step, words: { says: text } })),
    ...[...questions.values()].map(({ order, within, step, text }) => ({
      order: justAfter(order),
      within,
      step,
      words: { asks: text },
    })),
    ...actions
      .filter(isSomething)
      .map((action) => ({ order: action.order, within: action.within, step: action.step, action })),
    ...actions.filter(({ call }) => asksUser(call.tool)).flatMap(questionsAndAnswers),
    ...hookEvents(outline),
  ].sort((a, b) => a.order.forward - b.order.forward);
}

/** For each of the user's turns that the agent ended by asking, the step in which it did. */
function closingQuestions(spoken: PlacedStep[], actions: Action[], readings: Readings): Map<PlacedTurn, PlacedStep> {
  const lastCalls = new Map(actions.map(({ within, step }) => [within, step]));
  const lastWords = [...new Map(spoken.map((step) => [step.within, step]))];
  return new Map(
    lastWords.filter(
      ([turn, { step }]) =>
        !turn.parent && step > (lastCalls.get(turn) ?? 0) && requestAtEndOf(turn, readings) !== undefined,
    ),
  );
}

function userTurn(within: PlacedTurn, question: PlacedStep | undefined): TimelineEvent {
  const approves = question && within.said?.reply === "approve" ? question.text : undefined;
  const { from, text } = within.turn;
  return { order: within.order, within, words: from === "agent" ? {} : { userSays: text, approves } };
}

function questionsAndAnswers(action: Action): TimelineEvent[] {
  const { call, order, within, step } = action;
  const { questions = call.input.question } = call.input;
  const asked = (Array.isArray(questions) ? questions : [questions]).map((each) =>
    String(each?.question ?? each ?? ""),
  );
  const isYes = (answer: string): boolean => (asked.length === 1 ? replyTo(call) : readReply(answer)) === "approve";
  return [
    ...asked.map((asks) => ({ order, within, step, action, words: { asks } })),
    ...(call.answers ?? []).map((userSays, index) => ({
      order: justAfter(order),
      within,
      step,
      action,
      words: { userSays, approves: isYes(userSays) ? asked[index] : undefined },
    })),
  ];
}

function attachments(within: PlacedTurn, root: string): TimelineEvent[] {
  const { text, expanded = text, attachments: files = [] } = within.turn;
  const skill = SKILL_FOLDER.exec(expanded)?.[1];
  const typed: Attachment[] = skill && !within.parent && files.length === 0 ? [{ path: `${skill}/SKILL.md` }] : [];
  return [...files, ...typed].map(({ path, lines }) => {
    const call: Call = { id: "", tool: "read", input: { filePath: path }, status: "ok", output: "", shown: lines };
    const order = justAfter(within.order);
    const action = {
      ...effectsOf(call, root),
      call,
      within,
      order,
      number: 0,
      step: 0,
      compactions: 0,
      heard: { text: "" },
    };
    return { order, within, action, attached: true };
  });
}

/** A call of no tool only keeps the place of one that the guard stopped. */
function isSomething({ call }: Action): boolean {
  return call.tool !== UNOFFERED || stoppedFor(call).length === 0;
}

function justAfter({ forward, backward }: Order): Order {
  return { forward: forward + 0.5, backward: backward + 0.5 };
}
