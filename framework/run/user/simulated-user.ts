import { oneLine } from "../../base/text/terminal.ts";
import type { GraderCalls } from "../../grader/grader.ts";
import { userRequest } from "../../grader/requests.ts";
import { type Entry, transcriptFrom } from "../../grader/transcript.ts";
import type { SimulatedUserKeys } from "../../project/scenarios/schema.ts";
import type { Reply, Session } from "../../record/timeline.ts";
import { asksUser } from "../../record/tools.ts";
import { sentencesOf } from "../../record/words/prose.ts";
import { containsText } from "../../rules/language/text-patterns.ts";
import { TrialFault } from "../../runtimes/faults.ts";

export const DEFAULT_MAX_TURNS = 6;

export interface SpokenReply {
  text: string;
  reply: Reply | "neither";
  /** The grader that wrote it. */
  playedBy?: string;
}

/** Answers the agent's questions in one trial, as the scenario's `user` says. */
export class SimulatedUser {
  readonly #keys: SimulatedUserKeys;
  readonly #grader?: GraderCalls;
  #repliesLeft: number;

  constructor(keys: SimulatedUserKeys, grader?: GraderCalls) {
    this.#keys = keys;
    this.#grader = grader;
    this.#repliesLeft = keys.maxTurns ?? DEFAULT_MAX_TURNS;
  }

  /** Whether it has said all that it will. */
  get isDone(): boolean {
    return this.#repliesLeft === 0;
  }

  /** Nothing where it has no answer, or is done. `offered` are the options of a question tool's question. */
  async replyTo(asked: string, session: Session | undefined, offered?: string[]): Promise<SpokenReply | undefined> {
    if (this.isDone) return undefined;
    // Counted first, since the questions of one step are answered side by side.
    this.#repliesLeft--;
    const spoken = this.#fixedAnswer(asked) ?? (await this.#played(asked, session, offered));
    if (!spoken && this.#keys.brief === undefined) this.#repliesLeft++;
    return spoken;
  }

  /** What the message asks counts before what it only mentions. */
  #fixedAnswer(asked: string): SpokenReply | undefined {
    const questions = sentencesOf(asked).filter((sentence) => sentence.includes("?"));
    const { answers = [] } = this.#keys;
    const answer =
      answers.find(({ when }) => when && containsText(questions.join("\n"), when)) ??
      answers.find(({ when }) => !when || containsText(asked, when));
    return answer && { text: answer.say, reply: replyOfKind(answer.kind) };
  }

  async #played(asked: string, session: Session | undefined, offered?: string[]): Promise<SpokenReply | undefined> {
    const { brief } = this.#keys;
    if (brief === undefined) return undefined;
    if (!this.#grader)
      throw new TrialFault(
        `The agent asked "${oneLine(asked, 200)}", and only a grader can answer from the user's \`brief\`. Name one with \`grader\` in conduct.yaml or with --grader, or add to \`answers\`.`,
      );
    const seen = [...seenByUser(session), ...(offered ? [{ question: asked, options: offered }] : [])];
    const { reply, kind } = await this.#grader.ask(userRequest(brief, transcriptFrom(seen)));
    if (kind !== "done") return { text: reply, reply: replyOfKind(kind), playedBy: this.#grader.name };
    this.#repliesLeft = 0;
    return undefined;
  }
}

function replyOfKind(kind: Reply | "answer" = "answer"): SpokenReply["reply"] {
  return kind === "answer" ? "neither" : kind;
}

/** The talk alone: no call, output, summary or sub-agent. */
function seenByUser(session: Session | undefined): Entry[] {
  return (session?.turns ?? []).flatMap(({ text, steps }, index) => {
    const turn = index + 1;
    const said = steps.flatMap((step): Entry[] => [
      ...(step.text.trim() && !step.compaction ? [{ turn, agent: step.text }] : []),
      ...step.calls
        .filter(({ tool, answers }) => asksUser(tool) && answers)
        .map(({ input, answers }) => ({ turn, questions: input.questions, answers })),
    ]);
    return [{ turn, user: text }, ...said];
  });
}
