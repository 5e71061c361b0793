// What differs between a baseline and today's project, and which scenarios that can reach.

import { distinct } from "../../base/text/lists.ts";
import { CONFIG_FILE } from "../../project/config-names.ts";
import { ONLY_NAMED } from "../../project/prompt/on-demand.ts";
import { promptFilesOf } from "../../project/prompt/prompt-kinds.ts";
import { lookUp } from "../../record/timeline.ts";
import { fingerprintsOf, scenarioFingerprint } from "../../run/fingerprints.ts";
import type { RunPlan } from "../../run/run-plan.ts";
import type { Baseline } from "../../store/baseline.ts";
import type { ChangedInput } from "../../store/decision.ts";
import {
  differingFingerprints,
  isFixture,
  knownChanges,
  sharedChangesBetween,
  versionChanges,
} from "../../store/fingerprints.ts";
import type { GateCandidate } from "./candidates.ts";
import { type Loadable, mayLoad, reached, runsNamer } from "./reach.ts";

export interface Changes {
  /** conduct.yaml, the evaluators, the prompt files, the fixtures and the edited scenarios, where they differ. */
  files: ChangedInput[];
  /** What the model would meet that it did not meet when the baseline was taken: files, another agent, a variant. */
  prompt: string[];
  /** conduct.yaml and the evaluators, where they differ. */
  judging: string[];
  /** The changed files that reach only the scenarios that load them. */
  onDemand: Loadable[];
  /** Those of them that only commands and skills name, which no scenario of the baseline used. They decide nothing. */
  unused: string[];
  /** The scenarios, by file, that were edited, or whose fixture or grader changed. */
  edited: Set<string>;
  /** The scenarios, by file, that no change can reach. */
  unreached: Set<string>;
  /** What a reader should know, though it decides nothing. Each is a sentence. */
  notes: string[];
}

export function changesSince(baseline: Baseline, planned: RunPlan, candidates: GateCandidate[]): Changes {
  const now = fingerprintsOf(planned);
  const shared = sharedChangesBetween(baseline, now);
  const judges = new Set([CONFIG_FILE, ...Object.keys({ ...baseline.evaluators, ...now.evaluators })]);
  const onDemand = shared.flatMap(({ file, change }) => {
    const [before, after] = [lookUp(baseline.onDemand, file), lookUp(now.onDemand, file)];
    // No request lists a file that is only named, so it may also come or go.
    const isOnlyNamed = (change === "removed" ? before : after?.carried) === ONLY_NAMED;
    if (judges.has(file) || !(isOnlyNamed || (after && before === after.carried))) return [];
    return { file, path: after?.path ?? file, namedBy: after?.namedBy, isOnlyNamed };
  });
  const unused = onDemand
    .filter((each) => each.isOnlyNamed && !baseline.unknownFingerprints)
    .filter((each) => !baseline.scenarios.some((entry) => reached(entry, each)))
    .filter((each) => !candidates.some(({ plan }) => runsNamer(plan, each)))
    .map(({ file }) => file);
  const { promptVariant, agent } = planned.settings;
  const variant =
    promptVariant === baseline.promptVariant ? [] : [`the prompt variant, now ${promptVariant ?? "none"}`];
  const versions = versionChanges(baseline, now);
  const reachesAll =
    baseline.unknownFingerprints ||
    shared.length > onDemand.length ||
    versions.length + variant.length > 0 ||
    baseline.providers !== now.providers ||
    baseline.selection.agent !== agent;

  const today = new Map(now.scenarios.map((scenario) => [scenario.file, scenario]));
  const scenarios = candidates.flatMap(({ plan, entry }) => {
    if (!entry) return [];
    const { file } = plan.scenario;
    const own = knownChanges(baseline, differingFingerprints(entry.own, today.get(file)?.own));
    const rewritten: ChangedInput[] =
      entry.fingerprint === scenarioFingerprint(plan) ? [] : [{ file, change: "edited" }];
    const regraded = entry.grading !== today.get(file)?.grading;
    const edited = rewritten.length > 0 || regraded || own.some((each) => isFixture(each.file));
    const newAgent = plan.agent && !entry.agents.includes(plan.agent.name) ? [`the agent, now ${plan.agent.name}`] : [];
    const loads = onDemand.some((each) => mayLoad(plan, entry, each));
    const differs = edited || own.length + newAgent.length + plan.lacks.length > 0 || entry.file !== file;
    return { file, own, rewritten, regraded, edited, newAgent, unreached: !reachesAll && !loads && !differs };
  });
  const changed = distinct([...shared, ...scenarios.flatMap(({ own }) => own)], ({ file }) => file);
  const names = changed.map(({ file }) => file);
  const scenariosThatAre = (key: "edited" | "unreached"): Set<string> =>
    new Set(scenarios.filter((each) => each[key]).map(({ file }) => file));
  return {
    files: [...changed, ...scenarios.flatMap((each) => each.rewritten)],
    prompt: [
      ...names.filter((file) => !judges.has(file) && !isFixture(file) && !unused.includes(file)),
      ...new Set(scenarios.flatMap(({ newAgent }) => newAgent)),
      ...variant,
    ],
    judging: names.filter((file) => judges.has(file)),
    onDemand,
    unused,
    edited: scenariosThatAre("edited"),
    unreached: scenariosThatAre("unreached"),
    notes: notesOn(
      versions,
      Boolean(baseline.unknownFingerprints),
      scenarios.some(({ regraded }) => regraded),
    ),
  };
}

function notesOn(versions: string[], isOld: boolean, regraded: boolean): string[] {
  const notes = [
    regraded && "The grader, or a question that it is asked, is not the baseline's. Those scenarios count as edited.",
    versions.length > 0 && `A version changed since the baseline: ${versions.join(", ")}.`,
    isOld &&
      "The baseline is from an older Conduct, and cannot show every change to the prompt, so every scenario is played. Take a new baseline with `conduct baseline`.",
  ];
  return notes.flatMap((note) => note || []);
}

/** The agents whose own files are among these. */
export function agentsOfFiles({ project, plans }: RunPlan, files: string[]): { name: string; file: string }[] {
  return promptFilesOf(project, plans).flatMap(({ kind, name, file }) =>
    kind === "agent" && name !== undefined && files.includes(file) ? { name, file } : [],
  );
}
