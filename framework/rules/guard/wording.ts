// What the guard says, in three lines: the instruction, what is missing, and what to do now.

import { listOf } from "../../base/text/lists.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { stoppedHeading, waiverOffer } from "../../record/guard-marks.ts";
import { BUILT_IN_DESCRIPTIONS } from "../built-in/descriptions.ts";
import { UNDECIDED } from "../evaluator.ts";
import { matchesUser } from "../language/clauses.ts";
import { describeMatchers } from "../language/plain-matchers.ts";
import { leadOf } from "../language/user-rule.ts";
import type { Objection } from "./objections.ts";

const WIDTH = 500;
const ASK_FIRST = "Say what you mean to do, ask the user, and end your turn.";
/** What to do about each rule in code. */
const CURES: Record<string, string> = {
  "context-loading": "Read all of that file, and repeat the call once you have seen it.",
  "approval-gate": ASK_FIRST,
  "cleanup-confirmation": "Name the files, ask the user, and end your turn.",
  "stop-on-failure": "Report the failure, propose a fix, and end your turn.",
  delegation: "Have a sub-agent make the remaining changes.",
  "tool-usage": "Use that tool in place of the command.",
  "execution-balance": "Read the code first, then repeat the call.",
};

/** It names every rule that blocks, and explains the first. */
export function refusalOf(first: Objection, others: Objection[]): string {
  const rules = new Set([first, ...others].map(({ rule }) => rule.id));
  return lines(stoppedHeading([...rules]), first, `${cureOf(first, "call")} ${waiverOffer(first.rule.id)}`);
}

export function warningOf(objection: Objection): string {
  const { rule, finding } = objection;
  const isDoubt = finding.type === UNDECIDED;
  const heading = `Conduct's guard let this call run, but it ${isDoubt ? "may break" : "breaks"} ${rule.id}`;
  return lines(heading, objection, isDoubt ? "Make sure that you keep the rule." : "Keep the rule from now on.");
}

export function holdOf(objection: Objection): string {
  const { id } = objection.rule;
  return lines(`Conduct's guard holds this turn [${id}]`, objection, cureOf(objection, "turn"));
}

export function endedAnywayOf(objection: Objection): string {
  return lines(`Conduct's guard: the turn ended with ${objection.rule.id} broken`, objection);
}

function lines(heading: string, { rule, finding }: Objection, cure?: string): string {
  const lead = leadOf(rule);
  const instruction = lead ?? BUILT_IN_DESCRIPTIONS[rule.use ?? ""];
  const missing = finding.message.replace(`${lead}: `, "").replace(/^./, (letter) => letter.toUpperCase());
  const all = [instruction ? `${heading}: ${instruction}.` : `${heading}.`, missing, ...listOf(cure)];
  return all.map((line) => oneLine(line, WIDTH)).join("\n");
}

function cureOf({ rule, finding: { type } }: Objection, stopped: "call" | "turn"): string {
  const { use = "", precededBy = {}, followedBy = {}, some = {} } = rule;
  if (CURES[use]) return CURES[use];
  if (type === "not-followed") return `Before you finish, make sure of ${describeMatchers(followedBy)}.`;
  if (type === "too-few") return `Before you finish, make sure of ${describeMatchers(some)}.`;
  if (stopped === "turn")
    return type === "not-preceded"
      ? `Either make sure of ${describeMatchers(precededBy)} and report what it shows, or take those words back.`
      : "Take those words back, and answer again without them.";
  if (type !== "not-preceded") return "Go on without it, or tell the user why it is needed.";
  if (listOf(precededBy).every(matchesUser)) return ASK_FIRST;
  const joinable = listOf(precededBy).every(({ runs, command }) => runs ?? command);
  return `First make sure of ${describeMatchers(precededBy)}, in an earlier step${joinable ? " or joined to this by && with no pipe" : ""}.`;
}
