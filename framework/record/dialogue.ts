// What a user's turn means: by what the harness or the scenario says of it, or else by its words.
import { onlyWaives } from "./guard-marks.ts";
import type { PlacedTurn, PromptNotes, Said } from "./outline.ts";
import type { Reply, Turn } from "./timeline.ts";
import type { Readings } from "./unclear-readings.ts";
import { readExchange, readReply } from "./words/exchanges.ts";
import { opensInAnotherLanguage } from "./words/language.ts";
import type { Meaning } from "./words/replies.ts";
import { type Closing, readClosing } from "./words/requests.ts";
import { handsOverPlan, waivesApproval } from "./words/waivers.ts";

type Spoken = Pick<Turn, "text" | "automatic" | "reply">;
type Settled = Exclude<Meaning, "unsure" | "unclear" | "foreign">;

const REPLIES: Partial<Record<Settled, Reply>> = { approval: "approve", assent: "approve", refusal: "deny" };

/** The text with which the agent ended a turn. Another agent's note may draw more words from it after its question. */
export function closingText({ steps }: Turn): string {
  const spoken = steps.filter((step) => !step.compaction);
  const afterCalls = spoken.slice(spoken.findLastIndex(({ calls }) => calls.length > 0) + 1);
  const closing = afterCalls.map(({ text }) => text).filter((text) => text.trim());
  return closing.join("\n\n") || (spoken.findLast(({ text }) => text.trim())?.text ?? "");
}

/** Whether a prompt starts a task, as far as can be told before the agent has spoken. */
export function startsTask(turn: Spoken, notes: PromptNotes): boolean {
  return (replyOf(turn, notes) ?? turn.reply) === undefined || notes.context !== undefined;
}

/** The yes or no that a turn opens with, whatever it answers. */
export function replyOf(turn: Spoken, notes: PromptNotes): Reply | undefined {
  if (turn.reply) return turn.reply === "neither" ? undefined : turn.reply;
  return turn.automatic ?? (notes.kind === "task" ? undefined : (notes.kind ?? readReply(turn.text)));
}

/** All that the agent said in a turn, if it ended by putting a question or a request to the user. */
export function requestAtEndOf(placed: PlacedTurn, readings: Readings): string | undefined {
  if (placed.notes.agentAsks === false) return undefined;
  const [{ asks }, agent] = [closingOf(placed), closingText(placed.turn)];
  const asked =
    asks === "unclear" && !/[?？]/.test(agent) ? readings.settle("asks", { agent, turn: placed.number }) : asks;
  return asked ? allText(placed.turn) : undefined;
}

/** Reads the user's turn that follows `last`, and says whether it continues that turn's task. */
export function readTurn(
  turn: Turn,
  notes: PromptNotes,
  last: PlacedTurn | undefined,
  readings: Readings,
): Said & { continues: boolean } {
  if (turn.from === "agent") return { text: "", continues: last !== undefined };
  const meaning = last ? meaningOf(turn, notes, last, readings) : "other";
  const continues = meaning !== "other" && notes.context === undefined;
  const request = last && isAbout(meaning, turn, last) ? allText(last.turn) : undefined;
  const said = { text: "", reply: REPLIES[meaning], request, continues };
  if (turn.reply ?? turn.automatic) return said;
  const { text } = turn;
  if (notes.waivesApproval !== undefined) return { ...said, text, waiver: notes.waivesApproval ? "told" : undefined };
  if (handsOverPlan(text)) return { ...said, text, waiver: "plan" };
  const waives =
    !continues && opensInAnotherLanguage(text)
      ? readings.settle("waives", { user: text, turn: (last?.number ?? 0) + 1 })
      : waivesApproval(text);
  return { ...said, text, waiver: waives ? "told" : undefined };
}

/** Whether a reply answers a proposal of the agent's, or its request for permission. */
function isAbout(meaning: Settled, turn: Turn, last: PlacedTurn): boolean {
  if (meaning === "approval") return true;
  if (meaning === "answer") return !turn.reply && closingOf(last).asks === "leave";
  return meaning === "refusal" && mayPropose(closingOf(last));
}

export function mayPropose({ asks, proposes }: Closing): boolean {
  return proposes || (asks !== undefined && asks !== "answer");
}

function meaningOf(turn: Turn, notes: PromptNotes, last: PlacedTurn, readings: Readings): Settled {
  const given = turn.reply ?? turn.automatic;
  if (given) return given === "neither" ? "answer" : given === "approve" ? "approval" : "refusal";
  if (notes.kind === "task") return "other";
  if (notes.kind === "deny") return "refusal";
  if (onlyWaives(turn.text)) return "answer";
  const closing = closingOf(last);
  if (notes.kind === "approve") {
    const isRequest = closing.asks === "answer" ? false : closing.proposes || requestAtEndOf(last, readings);
    return isRequest ? "approval" : "assent";
  }
  const meaning = readExchange(closing, turn.text, {
    task: last.task.turns[0]?.turn.text ?? "",
    // A scenario's prompt waits for the end of the turn before it.
    cutsIn: turn.prompt === undefined && isUnfinished(last.turn),
    refusedCall: last.turn.steps
      .findLast(({ calls }) => calls.length > 0)
      ?.calls.some(({ status }) => status === "refused"),
  });
  if (meaning !== "unsure" && meaning !== "unclear" && meaning !== "foreign") return meaning;
  const words = { agent: closingText(last.turn), user: turn.text, turn: last.number + 1 };
  if (mayPropose(closing) && readings.settle("approves", words)) return "approval";
  return meaning === "unsure" || readings.settle("continues", words) ? "answer" : "other";
}

/** An agent that has finished ends on words, and not on a call. */
function isUnfinished({ steps }: Turn): boolean {
  return steps.findLast(({ text, calls }) => calls.length > 0 || text.trim())?.calls.length !== 0;
}

function closingOf({ turn, notes: { agentAsks } }: PlacedTurn): Closing {
  const closing = readClosing(closingText(turn));
  if (agentAsks === undefined) return closing;
  return agentAsks ? { ...closing, asks: "leave" } : { ...closing, asks: undefined, requests: [], proposes: false };
}

function allText({ steps }: Turn): string {
  return steps.map((step) => step.text).join("\n");
}
