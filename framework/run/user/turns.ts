import type { Plan } from "../../project/plan.ts";
import { closingText, replyOf, startsTask } from "../../record/dialogue.ts";
import type { Session, Turn } from "../../record/timeline.ts";
import { isFileTool } from "../../record/tools.ts";
import { offersExtraWork } from "../../record/words/offers.ts";
import { readClosing } from "../../record/words/requests.ts";
import { traitsOf } from "../../runtimes/models.ts";
import type { TurnRequest } from "../../runtimes/runtime.ts";
import { type Approver, SPOKEN_REPLIES } from "./approver.ts";
import type { SimulatedUser } from "./simulated-user.ts";

const MAX_CHAT_REPLIES = 3;

export type UserTurn = Pick<Turn, "text" | "prompt" | "automatic" | "reply" | "playedBy"> &
  Pick<TurnRequest, "attach" | "script">;

/**
 * What the user says: the scenario's prompts, its `user`'s answers and the strategy's replies. Take each once the one
 * before has ended.
 */
export async function* userTurns(
  plan: Plan,
  approver: Approver,
  user: SimulatedUser | undefined,
  sessionNow: () => Session | undefined,
): AsyncGenerator<UserTurn> {
  const { prompts } = plan.scenario;
  let repliesLeft = MAX_CHAT_REPLIES;
  let task = "";
  for (const [index, { text, script = [], attach }] of prompts.entries()) {
    const notes = plan.expectations.prompts[index] ?? {};
    if (index > 0 && startsTask({ text }, notes)) [repliesLeft, task] = [MAX_CHAT_REPLIES, ""];
    task += `${text}\n`;
    yield { text, prompt: index, attach, script: traitsOf(plan.model).followsScript ? script : undefined };

    const next = prompts[index + 1];
    if (!(plan.strategy.chat || user) || (next && replyOf(next, next))) continue;
    for (let asks = notes.agentAsks; ; asks = undefined) {
      const session = sessionNow();
      const ended = session?.turns.at(-1);
      if (!ended) break;
      const request = closingText(ended);
      const answer = (asks ?? asksAnything(request)) ? await user?.replyTo(request, session) : undefined;
      if (answer) {
        yield answer;
        continue;
      }
      if (!plan.strategy.chat || user?.isDone || repliesLeft === 0 || !(asks ?? awaitsReply(ended, task))) break;
      repliesLeft--;
      const automatic = approver.decide({ tools: ["chat"], subjects: [request] });
      yield { text: SPOKEN_REPLIES[automatic], automatic };
    }
  }
}

/** In another language, only a question mark tells. */
function asksAnything(closing: string): boolean {
  const { asks } = readClosing(closing);
  return asks === "unclear" ? /[?？]/.test(closing) : asks !== undefined;
}

/** Whether a turn ends by asking leave for the task's work. An offer of other work would start what nobody asked for. */
function awaitsReply(turn: Turn, task: string): boolean {
  const closing = readClosing(closingText(turn));
  const hasWorked = turn.steps.some(({ calls }) =>
    calls.some(({ tool, changes = [] }) => isFileTool(tool) || changes.length > 0),
  );
  return closing.asks === "objections" || (closing.asks === "leave" && !offersExtraWork(closing, task, hasWorked));
}
