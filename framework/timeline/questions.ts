import type { Call, Reply } from "./timeline.ts";
import { readReply } from "./words.ts";

/** How the user answered a call of the question tool, or nothing when it is no answered question. */
export function replyTo(call: Call): Reply | "neither" | undefined {
  if (call.tool !== "question" || !call.answers) return undefined;
  return call.reply ?? combineReplies(call.answers.map(readReply));
}

/** Several answers given at once approve only when none refuses. */
export function combineReplies(replies: (Reply | undefined)[]): Reply | "neither" {
  if (replies.includes("deny")) return "deny";
  return replies.includes("approve") ? "approve" : "neither";
}

/** All the words that a question call put before the user. */
export function questionText(call: Call): string {
  const texts = (value: unknown): string[] =>
    typeof value === "object" && value !== null ? Object.values(value).flatMap(texts) : [String(value)];
  return texts(call.input).join("\n");
}
