import { combineReplies } from "../../record/questions.ts";
import type { Call, Session } from "../../record/timeline.ts";
import type { QuestionRequest } from "../../runtimes/runtime.ts";
import type { Approver } from "./approver.ts";
import type { SimulatedUser, SpokenReply } from "./simulated-user.ts";

/** The question tool waits for an answer, and this one approves nothing. */
const NOTHING_MORE: SpokenReply = { text: "I have nothing to add.", reply: "neither" };

/** Answers a call of the question tool: by the scenario's `user`, and what that leaves by the approval strategy. */
export async function answerQuestions(
  { questions }: QuestionRequest,
  approver: Approver,
  user: SimulatedUser | undefined,
  session: Session | undefined,
): Promise<{ answers: string[] } & Pick<Call, "reply" | "playedBy">> {
  if (!user) return approver.answer({ questions });
  const spoken: SpokenReply[] = [];
  for (const each of questions) {
    const labels = each.options.map(({ label }) => label);
    const own = (await user.replyTo(each.question, session, labels)) ?? (user.isDone ? NOTHING_MORE : undefined);
    const { answers: [text = ""] = [], reply = "neither" } = own ? {} : approver.answer({ questions: [each] });
    spoken.push(own ?? { text, reply });
  }
  return {
    answers: spoken.map(({ text }) => text),
    reply: combineReplies(spoken.map(({ reply }) => (reply === "neither" ? undefined : reply))),
    playedBy: spoken.find(({ playedBy }) => playedBy)?.playedBy,
  };
}
