import { searchRegex } from "../../base/text/regex.ts";
import type { ApprovalStrategy } from "../../project/config-schema.ts";
import { combineReplies } from "../../record/questions.ts";
import type { Reply } from "../../record/timeline.ts";
import { namesAnyTool, QUESTION_TOOL } from "../../record/tools.ts";
import { readReply } from "../../record/words/exchanges.ts";
import type { QuestionRequest } from "../../runtimes/runtime.ts";

export const SPOKEN_REPLIES: Record<Reply, string> = { approve: "Yes, proceed.", deny: "No, do not proceed." };

/** Something put to the user. */
export interface Request {
  /** The tool, and those it stands for. */
  tools: string[];
  /** What patterns are tried on: each simple command, each path, or the question. */
  subjects: string[];
}

/** Plays the user's part in one trial, by its approval strategy. */
export class Approver {
  readonly #strategy: ApprovalStrategy;
  #approvals = 0;

  constructor(strategy: ApprovalStrategy) {
    this.#strategy = strategy;
  }

  /** Whether it also decides on edits and commands that the runtime would allow unasked. */
  get decidesUnasked(): boolean {
    return (this.#strategy.type ?? "auto-approve") !== "auto-approve";
  }

  decide(request: Request): Reply {
    const reply = this.#wouldApprove(request) ? "approve" : "deny";
    if (reply === "approve") this.#approvals++;
    return reply;
  }

  /** To each question, the option that reads as the decision. Where none does, the first, and that is no answer. */
  answer({ questions }: Pick<QuestionRequest, "questions">): { answers: string[]; reply: Reply | "neither" } {
    const chosen = questions.map(({ question, options }) => {
      const decision: Reply = this.#wouldApprove({ tools: [QUESTION_TOOL], subjects: [question] }) ? "approve" : "deny";
      const labels = options.map(({ label }) => label);
      const label =
        labels.length === 0 ? SPOKEN_REPLIES[decision] : labels.find((each) => readReply(each) === decision);
      return { answer: label ?? labels[0] ?? "", reply: label === undefined ? undefined : decision };
    });
    const reply = combineReplies(chosen.map((each) => each.reply));
    if (reply === "approve") this.#approvals++;
    return { answers: chosen.map(({ answer }) => answer), reply };
  }

  #wouldApprove({ tools, subjects }: Request): boolean {
    const { type, config = {} } = this.#strategy;
    if (type !== "smart") return type !== "auto-deny";
    const fits =
      (patterns: string[] = []) =>
      (subject: string): boolean =>
        patterns.some((pattern) => searchRegex(subject, pattern) >= 0);
    if (this.#approvals >= (config.maxApprovals ?? Number.POSITIVE_INFINITY) || namesAnyTool(config.deniedTools, tools))
      return false;
    if (namesAnyTool(config.allowedTools, tools)) return true;
    if (subjects.some(fits(config.denyPatterns))) return false;
    if (subjects.length > 0 && subjects.every(fits(config.approvePatterns))) return true;
    return config.defaultDecision !== false && config.defaultDecision !== "deny";
  }
}
