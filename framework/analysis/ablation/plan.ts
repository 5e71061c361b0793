import { textEntry } from "../../base/files/layout.ts";
import { InputError } from "../../base/input/problem.ts";
import { count, someOf } from "../../base/text/phrases.ts";
import { modelOf, type Plan } from "../../project/plan.ts";
import type { Project } from "../../project/project.ts";
import { revised } from "../../project/prompt/revision.ts";
import { chooseRuntime } from "../../project/runtime-choice.ts";
import type { Selection } from "../../project/scenarios/selection.ts";
import type { RunPlan } from "../../run/run-plan.ts";
import { traitsOf } from "../../runtimes/models.ts";
import { type Baseline, findBaseline } from "../../store/baseline.ts";
import type { RunSettings } from "../../store/run.ts";
import { designOf, type GateCandidate, protects, whyLeftOut } from "../gate/candidates.ts";
import { changesSince } from "../gate/changes.ts";
import type { Design } from "../gate/design.ts";
import { planGate, whyIncomparable } from "../gate/gate.ts";
import { isLargeEnough } from "../gate/sequential.ts";
import { type Section, sectionsOf, without } from "./sections.ts";
import { agentTarget, fileTarget } from "./target.ts";

const MAX_PROMPT_CHARACTERS = 500_000;
const MAX_PROMPT_LINES = 10_000;

export interface AblationRequest {
  selection: Selection;
  /** `repeat` is the most trials of one scenario for each section. The limits are for all sections together. */
  settings: RunSettings;
  /** Whose prompt. Default: the one agent that the scenarios speak to. */
  agent?: string;
  /** Any prompt file, by its path in the project, in place of an agent's. */
  file?: string;
  /** Only the sections whose titles hold one of these, in any letter case. */
  sections?: string[];
  /** Only this many levels of sections. */
  depth?: number;
}

/** What an ablation will play, settled before anything is started. */
export interface AblationPlan {
  planned: RunPlan;
  baseline: Baseline;
  design: Design;
  /** The prompt's file in the project. */
  file: string;
  characters: number;
  candidates: GateCandidate[];
  /** The scenarios that cannot show what a section does, by id. */
  leftOut: string[];
  cuts: { section: Section; candidates: GateCandidate[] }[];
}

export async function planAblation(project: Project, request: AblationRequest): Promise<AblationPlan> {
  const { selection, settings } = request;
  const model = modelOf(project, settings);
  if (!traitsOf(model).testsPrompt)
    throw new InputError(
      "Ablation needs a real model, since a script does not read the prompt. Name one with --model.",
    );
  const runtime = chooseRuntime(project, settings.runtime).name;
  const { baseline, source } = await findBaseline(project, runtime);
  const obstacle = whyIncomparable({ baseline, source }, { runtime, model });
  if (!baseline || obstacle) throw new InputError(obstacle ?? "");
  const { planned, candidates: all } = await planGate(project, baseline, selection, settings);
  const { prompt: changed, edited } = changesSince(baseline, planned, all);
  if (changed.length > 0)
    throw new InputError(
      `The prompt has changed since the baseline (${someOf(changed)}), so a fall could not be put down to a section. Take a new baseline.`,
    );

  const design = designOf(baseline, settings.repeat, selection.shard?.total);
  const playable = all.map(({ plan }) => plan).filter((plan) => !whyLeftOut(plan));
  if (playable.length === 0) throw new InputError("No scenario can be played on this model.");
  const target =
    request.file === undefined ? agentTarget(playable, request.agent) : fileTarget(planned, baseline, request.file);
  const { file, aliases, text: prompt } = target;
  const meeting = all.filter(({ plan, entry }) => entry && !whyLeftOut(plan) && target.isMetIn(plan, entry));
  if (meeting.length === 0)
    throw new InputError(`No scenario of the baseline reaches ${file}. Add one that does, and renew the baseline.`);
  const candidates = meeting.filter(
    ({ plan, entry }) =>
      entry &&
      !edited.has(plan.scenario.file) &&
      isLargeEnough(entry.trials, design) &&
      protects(baseline, entry, design),
  );
  if (candidates.length === 0)
    throw new InputError(
      `The baseline has no scenario that reaches ${file} and whose fall could show. It needs more trials, or a higher --repeat here.`,
    );
  const cuts = chosenSections(prompt, file, request).map((section) => {
    const cut = textEntry(without(prompt, section));
    const revision = { edits: new Map(aliases.map((alias) => [alias, cut])) };
    const laid = (plan: Plan): Plan => ({ ...plan, layout: () => revised(plan.layout(), revision) });
    return { section, candidates: candidates.map(({ plan, entry }) => ({ plan: laid(plan), entry })) };
  });
  const leftOut = all.filter((each) => !candidates.includes(each)).map(({ plan }) => plan.scenario.id);
  return { planned, baseline, design, file, characters: prompt.length, candidates, leftOut, cuts };
}

function chosenSections(prompt: string, file: string, { sections: wanted, depth }: AblationRequest): Section[] {
  if (prompt.length > MAX_PROMPT_CHARACTERS || prompt.split("\n").length > MAX_PROMPT_LINES)
    throw InputError.at(
      file,
      1,
      `is longer than the limit of ${count(MAX_PROMPT_LINES, "line")} or ${MAX_PROMPT_CHARACTERS} characters`,
    );
  const all = sectionsOf(prompt).filter((section) => depth === undefined || section.depth < depth);
  if (all.length === 0) throw InputError.at(file, 1, "has no text, so no section to remove");
  const isNamed = ({ title }: Section, words: string): boolean => title.toLowerCase().includes(words.toLowerCase());
  const unknown = wanted?.find((words) => !all.some((section) => isNamed(section, words)));
  if (unknown !== undefined)
    throw new InputError(
      `No section of ${file} has "${unknown}" in its title. \`conduct ablate --dry-run\` lists them.`,
    );
  return all.filter((section) => wanted?.some((words) => isNamed(section, words)) ?? true);
}
