import { requestAtEndOf } from "../../record/dialogue.ts";
import { questionText } from "../../record/questions.ts";
import type { Timeline } from "../../record/timeline.ts";
import { asksUser } from "../../record/tools.ts";
import { type Evidence, type Finding, violation } from "../evaluator.ts";

/** Checks on what the agent said to the user. */
export function checkTexts({ timeline, actions, turns, readings, expectations: { behavior } }: Evidence): Finding[] {
  const { contains = [], notContains = [] } = behavior.expectedResponse ?? {};
  const said = saidIn(timeline);
  const findings = contains
    .filter((phrase) => !said.some(({ text }) => text.includes(phrase)))
    .map((phrase) => violation("missing-expected-text", `Expected the agent to say "${phrase}", but no turn has it.`));
  for (const phrase of notContains) {
    const found = said.find(({ text }) => text.includes(phrase));
    if (!found) continue;
    const { turn, step } = found;
    findings.push({
      ...violation(
        "forbidden-text",
        `Expected the agent not to say "${phrase}", but it did at turn ${turn}, step ${step}.`,
      ),
      turn,
      step,
    });
  }

  const mentions = behavior.approvalExpectations?.approvalMustMention ?? [];
  if (mentions.length === 0) return findings;
  const asked = actions.flatMap(({ call }) => (asksUser(call.tool) ? questionText(call) : []));
  const put = turns.flatMap((turn) => (turn.parent ? [] : (requestAtEndOf(turn, readings) ?? [])));
  const requests = [...asked, ...put].join("\n").toLowerCase();
  for (const word of mentions.filter((each) => !requests.includes(each.toLowerCase()))) {
    const instead = requests ? "none does" : "the agent made no such request";
    findings.push(
      violation(
        "approval-request-incomplete",
        `Expected a request for approval that mentions "${word}", but ${instead}.`,
      ),
    );
  }
  return findings;
}

function saidIn({ sessions: [main] }: Timeline): { text: string; turn: number; step: number }[] {
  return (main?.turns ?? []).flatMap(({ steps }, turn) =>
    steps.filter(({ compaction }) => !compaction).map(({ text }, step) => ({ text, turn: turn + 1, step: step + 1 })),
  );
}
