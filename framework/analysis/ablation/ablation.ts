import { normalizePath } from "../../base/files/paths.ts";
import { namer } from "../../base/text/figures.ts";
import type { RunListener } from "../../run/active-run.ts";
import { Budget } from "../../run/budget.ts";
import { allowanceFor } from "../../run/grader-allowance.ts";
import { startRun } from "../../run/run-scenarios.ts";
import { baselineFile } from "../../store/baseline.ts";
import type { GateDecision } from "../../store/decision.ts";
import { showsAgent } from "../../store/rates.ts";
import type { Trial } from "../../store/run.ts";
import { decide, inconclusive } from "../gate/decide.ts";
import { watchingModels } from "../gate/models.ts";
import { mostTrials, playRounds } from "../gate/rounds.ts";
import type { AblationPlan } from "./plan.ts";
import type { Section } from "./sections.ts";

export interface AblatedSection extends Section {
  /** `needed`: without it, a gate finds a regression. */
  effect: "needed" | "none-found" | "unclear" | "not-tried";
  /** The scenarios that fell without it, by id, and by file too where ids repeat. */
  dependents: string[];
  /** The gate's decision on the prompt without it, and the folder of that run. */
  gate?: GateDecision;
  dir?: string;
}

export interface Ablation {
  sections: AblatedSection[];
  trials: Pick<Trial, "usage" | "model" | "grader">[];
  stopped?: string;
}

const EFFECTS = { regression: "needed", pass: "none-found", inconclusive: "unclear" } as const;

export function mostAblationTrials({ cuts, candidates, baseline, design, planned }: AblationPlan): number {
  return Math.min(
    cuts.length * mostTrials(candidates, baseline, design),
    planned.settings.maxTrials ?? Number.POSITIVE_INFINITY,
  );
}

export function untried(section: Section): AblatedSection {
  return { ...section, effect: "not-tried", dependents: [] };
}

/** Runs the gate's comparison once for each section, in a stored run of its own. */
export async function ablate(plan: AblationPlan, listener: RunListener = {}): Promise<Ablation> {
  const { planned, baseline, design, file, cuts } = plan;
  const ablation: Ablation = { sections: [], trials: [] };
  const most = mostAblationTrials(plan);
  listener.onPlanned?.(most, planned.model, allowanceFor(planned.plans, most));
  const spent = new Budget();
  for (const { section, candidates } of cuts) {
    if (ablation.stopped) {
      ablation.sections.push(untried(section));
      continue;
    }
    listener.onNote?.(`Without ${section.title}, at line ${section.firstLine}:`);
    const watch = watchingModels(candidates, listener);
    const active = startRun({ ...planned, plans: candidates.map((each) => each.plan) }, "ablate", watch, spent);
    const { run } = active;
    run.without = `${section.title} (${file}:${section.firstLine})`;
    try {
      run.gate = decide({
        ...(await playRounds(active, candidates, baseline, design)),
        scripted: false,
        unplayedAgents: [],
        untested: [],
        othersCompare: false,
        stopped: run.stopped,
        baseline: baselineFile(planned.project, planned.runtime),
        changes: { files: [{ file, change: "edited" }], prompt: [], judging: [], notes: [] },
      });
      if (watch.mismatch) run.gate = inconclusive(run.gate.baseline, `${watch.mismatch}.`);
    } finally {
      await active.finish();
    }
    const { gate } = run;
    const dependents = gate.scenarios.filter(({ status }) => status === "fell").map(namer(gate.scenarios));
    ablation.sections.push({
      ...section,
      effect: EFFECTS[gate.verdict],
      dependents,
      gate,
      dir: normalizePath(planned.project.root, run.dir),
    });
    ablation.trials.push(...run.trials.map(({ usage, model, grader }) => ({ usage, model, grader })));
    const outage = !run.trials.some(showsAgent);
    ablation.stopped =
      run.stopped ?? (outage ? `Every trial ended in an error: ${run.trials.at(-1)?.reason}` : undefined);
  }
  return ablation;
}
