// How many calls the grader may get, known before anything is played.

import { judgeRulesIn, READINGS_A_TURN } from "../grader/annotate.ts";
import { TRIES } from "../grader/grader.ts";
import type { Plan } from "../project/plan.ts";
import { reachOf } from "../rules/language/scopes.ts";
import { DEFAULT_MAX_TURNS } from "./user/simulated-user.ts";

export interface GraderAllowance {
  grader: string;
  calls: number;
}

/** For one trial: each text that `judge` rules are about, the unclear words of each prompt, and each reply of a briefed user. */
export function mostGraderCalls({ grader, scenario, expectations }: Plan): number {
  if (!grader) return 0;
  const { prompts, written } = scenario;
  const texts = judgeRulesIn(expectations).flatMap((rule) => {
    const parts = reachOf(rule) === "task" ? [...prompts.keys()] : ["session"];
    return parts.map((part) => JSON.stringify([part, rule.about ?? "transcript"]));
  });
  const replies = written.user?.brief === undefined ? 0 : (written.user.maxTurns ?? DEFAULT_MAX_TURNS);
  return TRIES * (new Set(texts).size + READINGS_A_TURN * prompts.length + replies);
}

/** For so many trials, of whichever of these plans. */
export function allowanceFor(plans: Plan[], trials: number): GraderAllowance | undefined {
  const grader = plans.find((plan) => plan.grader)?.grader?.name;
  const most = plans.reduce((max, plan) => Math.max(max, plan.skip ? 0 : mostGraderCalls(plan)), 0);
  return grader === undefined || trials === 0 ? undefined : { grader, calls: most * trials };
}
