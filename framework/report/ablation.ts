import type { AblatedSection, Ablation } from "../analysis/ablation/ablation.ts";
import type { AblationPlan } from "../analysis/ablation/plan.ts";
import { percent } from "../base/text/figures.ts";
import { count, someOf } from "../base/text/phrases.ts";
import { oneLine } from "../base/text/terminal.ts";
import { type Block, section, table } from "./blocks.ts";
import { usageLines } from "./summary.ts";

const MAX_TITLE = 50;

export function ablationBlocks(plan: AblationPlan, { sections, trials, stopped }: Ablation): Block[] {
  const { file, characters, candidates, leftOut, planned } = plan;
  const rows = sections.map((each) => [
    "· ".repeat(each.depth) + oneLine(each.title, MAX_TITLE),
    `${each.firstLine}-${each.lastLine}`,
    `${each.characters} (${percent(each.characters / characters)})`,
    trials.length > 0 ? effectOf(each) : "",
  ]);
  const reasons = sections.flatMap(({ title, gate }) =>
    [...(gate?.regressions ?? []), ...(gate?.doubts ?? [])].map((reason) => `${oneLine(title, MAX_TITLE)}: ${reason}`),
  );
  const notes = [
    sections.some(({ effect }) => effect === "none-found") &&
      `"None found" speaks only for ${count(candidates.length, "scenario")}, and two sections that say the same thing cover for each other. Run the gate after a cut.`,
    leftOut.length > 0 && `Left out, since their fall could not show: ${someOf(leftOut)}.`,
    `Model: ${planned.model}`,
    ...usageLines(trials, planned.settings),
  ];
  return [
    { title: `Sections of ${file}` },
    ...table(["Section", "Lines", "Characters", "Scenarios that depend on it"], rows),
    ...section("Without each section", reasons),
    ...(stopped ? [{ strong: `Stopped early: ${stopped}.` }] : []),
    ...notes.flatMap((text) => (text ? { text } : [])),
  ];
}

function effectOf({ effect, dependents }: AblatedSection): string {
  if (effect === "needed") return dependents.length > 0 ? dependents.join(", ") : "the suite as a whole";
  return { "none-found": "none found", unclear: "cannot tell", "not-tried": "not tried" }[effect];
}
