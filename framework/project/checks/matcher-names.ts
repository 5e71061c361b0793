// Warnings of the tools, skills and agents that matchers name and the project lacks.

import { posix } from "node:path";
import type { Layout } from "../../base/files/layout.ts";
import { didYouMean, slipFor } from "../../base/input/nearest.ts";
import type { Reporter } from "../../base/input/reporter.ts";
import type { KeyPath } from "../../base/input/yaml-file.ts";
import { takesAway } from "../../base/text/selection.ts";
import { inOurSpelling, namesAnyTool, TOOL_NAMES } from "../../record/tools.ts";
import { CLAUSES } from "../../rules/language/clauses.ts";
import type { Matcher, Matchers, UserRule } from "../../rules/language/schema.ts";
import { namesSkill } from "../../rules/matching/skills.ts";
import { type Agent, agentsNamed } from "../../runtimes/agents.ts";
import { serverName } from "../../runtimes/setup-contents.ts";
import type { Config } from "../config-schema.ts";
import { type Fake, isToolFake } from "../fakes.ts";
import { agentsIn, type ChosenRuntime } from "../runtime-choice.ts";
import { entriesAt, type Placed } from "./matcher-checks.ts";

/** What one or more workspaces give an agent. */
export interface Available {
  /** The project's own: names, or patterns such as `github_*`. */
  tools: string[];
  skills: string[];
  agents: Agent[];
}

type Written = Pick<Config, "rules" | "exempt"> & { stopWhen?: Matchers };

export function availableIn(layout: Layout, runtime: ChosenRuntime, fakes: Fake[] = []): Available {
  const { tools, skills } = runtime.setup.contents(layout, runtime.project);
  return {
    tools: [
      ...tools.map(({ name }) => name),
      ...fakes.filter(isToolFake).map(({ server, tool }) => `${serverName(server)}_${tool}`),
    ],
    skills: skills.flatMap(({ name, path }) => [name, ...(path ? [posix.basename(posix.dirname(path))] : [])]),
    agents: agentsIn(layout, runtime),
  };
}

/** Checks the matchers of conduct.yaml or of a scenario. A name will do if any of the workspaces has it. */
export function checkMatchedNames(written: Written, workspaces: () => Available[], report: Reporter): void {
  const named = matchersIn(written).flatMap(({ value, path }) =>
    (["tool", "skill", "agent", "subagent"] as const).flatMap((key) =>
      entriesAt(value[key], [...path, key]).map((entry) => ({
        key,
        name: takesAway(entry.value) ? entry.value.slice(1).trim() : entry.value,
        path: entry.path,
      })),
    ),
  );
  const open = named.filter(({ key, name }) => key !== "tool" || !isBuiltIn(name));
  if (open.length === 0) return;
  const all = workspaces();
  const [tools, skills] = [all.flatMap((each) => each.tools), all.flatMap((each) => each.skills)];
  const agents = all.flatMap((each) => each.agents);
  for (const { key, name, path } of open) {
    const lacks = (kind: string, known: string[]): void =>
      report.warn(
        path,
        `a rule or exemption names the ${kind} "${name}", which the project lacks, so it matches nothing.${didYouMean(name, known)}`,
      );
    if (key === "tool") {
      if (!tools.some((tool) => mayOverlap(name, tool))) lacks("tool", [...TOOL_NAMES, ...tools]);
    } else if (key === "skill") {
      if (!skills.some((skill) => namesSkill(name, skill))) lacks("skill", skills);
    } else if (agentsNamed(agents, name).length === 0) {
      lacks(
        "agent",
        agents.map((agent) => agent.name),
      );
    }
  }
}

/** A slip for a built-in tool is reported as the file is read. */
function isBuiltIn(name: string): boolean {
  return namesAnyTool(name, TOOL_NAMES) || (!name.includes("*") && slipFor(name, TOOL_NAMES) !== undefined);
}

/** Whether a name or pattern may select a tool of a server, of whose names only the start is known. */
function mayOverlap(written: string, offered: string): boolean {
  if (!offered.endsWith("*")) return namesAnyTool(written, [offered]);
  const start = offered.slice(0, -1).toLowerCase();
  const [opening = ""] = inOurSpelling(written).split("*");
  return opening.startsWith(start) || (written.includes("*") && start.startsWith(opening));
}

function matchersIn({ rules = [], exempt, stopWhen }: Written): Placed<Matcher>[] {
  const within = (matchers: Matchers | undefined, at: KeyPath): Placed<Matcher>[] =>
    entriesAt(matchers, at).flatMap((entry) => [entry, ...within(entry.value.not, [...entry.path, "not"])]);
  return [
    ...rules.flatMap((rule, index) =>
      typeof rule === "string"
        ? []
        : CLAUSES.flatMap((clause) => within((rule as UserRule)[clause], ["rules", index, clause])),
    ),
    ...within(exempt, ["exempt"]),
    ...within(stopWhen, ["stopWhen"]),
  ];
}
