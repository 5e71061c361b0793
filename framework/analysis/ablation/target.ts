// The prompt file that an ablation takes sections from.
import { posix } from "node:path";
import { textAt } from "../../base/files/layout.ts";
import { realPathIn } from "../../base/files/real-path.ts";
import { InputError } from "../../base/input/problem.ts";
import { someOf } from "../../base/text/phrases.ts";
import type { Plan } from "../../project/plan.ts";
import { promptFilesAt, withLinkTargets } from "../../project/prompt/named-prompt-files.ts";
import { lookUp } from "../../record/timeline.ts";
import type { RunPlan } from "../../run/run-plan.ts";
import { resolveAgent } from "../../runtimes/agents.ts";
import type { Baseline, BaselineEntry } from "../../store/baseline.ts";
import { mayLoad } from "../gate/reach.ts";

export interface Target {
  /** Its path in the project. */
  file: string;
  /** That, and its other names through links. */
  aliases: string[];
  text: string;
  /** Whether the model may meet it in a scenario. */
  isMetIn(plan: Plan, entry: BaselineEntry): boolean;
}

/** The named agent's prompt, or that of the one agent that the scenarios speak to. */
export function agentTarget(plans: Plan[], name: string | undefined): Target {
  const spokenTo = [...new Set(plans.map(({ agent }) => agent?.name))];
  if (name === undefined && spokenTo.length > 1)
    throw new InputError(
      `The scenarios use several agents: ${someOf(spokenTo.map((each) => each ?? "the runtime's own"))}. Name one with --agent, or a file with --file.`,
    );
  const [first] = plans;
  const wanted = name ?? spokenTo[0];
  if (!first || wanted === undefined)
    throw new InputError(
      "The scenarios use no agent of the project's. Name a prompt file with --file, such as AGENTS.md.",
    );
  const chosen = resolveAgent(first.agents, wanted);
  // A plan that speaks to the agent has its prompt variant in place.
  const plan = plans.find((each) => each.agent?.name === chosen.name);
  const agent = plan?.agent ?? chosen;
  const text = agent.path && textAt((plan ?? first).layout(), agent.path);
  if (!agent.path || text === undefined)
    throw new InputError(`The agent ${agent.name} has no prompt file to take sections from. Name a file with --file.`);
  const file = agent.origin ?? agent.path;
  return { file, aliases: [file], text, isMetIn: (_, { agents }) => agents.includes(agent.name) };
}

/** The prompt file at a path of the project. A skill's folder stands for its SKILL.md. */
export function fileTarget(planned: RunPlan, baseline: Baseline, path: string): Target {
  const { project, plans } = planned;
  const within = promptFilesAt(project, plans, path);
  const skill = posix.join(path, "SKILL.md");
  const named = within.some(({ file }) => file === skill) ? promptFilesAt(project, plans, skill) : within;
  const files = named.filter(({ entry }) => !("link" in entry));
  const [first] = files;
  if (!first || new Set(files.map(({ file }) => realPathIn(project.root, file))).size > 1)
    throw new InputError(`${path} is a folder. Name one of its files: ${someOf(named.map(({ file }) => file))}.`);
  if (baseline.unknownFingerprints && !lookUp(baseline.fingerprints, first.file))
    throw new InputError(
      `The baseline is from an older Conduct, which did not record ${first.file}. Take a new baseline.`,
    );
  const aliases = withLinkTargets(project, files);
  const isMetIn = (plan: Plan, entry: BaselineEntry): boolean => {
    const layout = plan.layout();
    return files.some((each) => {
      if (layout.get(each.path)?.origin !== each.file) return false;
      if (each.kind === "agent") return entry.agents.includes(each.name ?? "");
      return lookUp(baseline.onDemand, each.file) === undefined || mayLoad(plan, entry, each);
    });
  };
  return { file: first.file, aliases, text: textAt(new Map([[".", first.entry]]), ".") ?? "", isMetIn };
}
