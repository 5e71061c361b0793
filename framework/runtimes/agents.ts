import { posix } from "node:path";
import { parseDocument } from "yaml";
import { type Layout, textAt } from "../base/files/layout.ts";
import { slipFor } from "../base/input/nearest.ts";
import { InputError } from "../base/input/problem.ts";
import { someOf } from "../base/text/phrases.ts";
import { recalled } from "../base/text/remember.ts";
import { sameAgent, sameName } from "../rules/matching/matcher.ts";

export const AGENT_FOLDER = ".opencode/agent";
export const AGENT_FOLDERS = [AGENT_FOLDER, `${AGENT_FOLDER}s`];
const AGENT_FILE = /^\.opencode\/agents?\/(.+)\.md$/;
/** Every plan and every trial reads the same few settings. */
const parsed = recalled(1000, (block) => parseDocument(block));

export interface Agent {
  /** What the runtime calls it: the `name` in its front matter, else its id. */
  name: string;
  /** Its file's path in the agent folder, without `.md`. */
  id: string;
  /** Its file's path in the workspace and in the project. Absent for an agent that has no file. */
  path?: string;
  origin?: string;
}

/** The agents of the agent folder, then those of `others` that none of them replaces. */
export function listAgents(layout: Layout, others: Agent[] = []): Agent[] {
  const fromFiles = [...layout].flatMap(([path, { origin }]): Agent[] => {
    const id = AGENT_FILE.exec(path)?.[1];
    return id === undefined
      ? []
      : [{ id, name: declaredName(textAt(layout, path) ?? "") ?? id, path, origin: origin ?? path }];
  });
  const taken = new Set(fromFiles.map(({ name }) => name));
  return [...fromFiles, ...others.filter(({ name }) => !taken.has(name))];
}

export function frontMatterOf(prompt: string): string | undefined {
  return /^---\r?\n(.*?)\r?\n---/s.exec(prompt)?.[1];
}

/** What an agent's file tells the model: all that follows its front matter. */
export function promptOf(file: string): string {
  return file.replace(/^---\r?\n.*?\r?\n---/s, "").trim();
}

/** One setting of a prompt's front matter. Each key is read alone, since runtimes take a description that is not YAML. */
export function settingOf(prompt: string, key: string, ...path: string[]): unknown {
  const blocks = frontMatterOf(prompt)?.split(/\r?\n(?=\S)/);
  const block = blocks?.find((each) => each.startsWith(`${key}:`));
  return block === undefined ? undefined : parsed(block).getIn([key, ...path]);
}

function declaredName(prompt: string): string | undefined {
  const name = settingOf(prompt, "name");
  return typeof name === "string" && name !== "" ? name : undefined;
}

/** The agents that a name may mean: by the runtime's name, by file, or by the end of either in any letter case. */
export function agentsNamed(agents: Agent[], name: string): Agent[] {
  const readings: ((agent: Agent) => boolean)[] = [
    (agent) => agent.name === name,
    (agent) => agent.id === name,
    (agent) => sameName(agent.name, name) || sameName(agent.id, name) || agent.id.endsWith(`/${name}`),
    (agent) => sameAgent(name, agent.name) || sameAgent(name, posix.basename(agent.id)),
  ];
  return readings.map((reading) => agents.filter(reading)).find((found) => found.length > 0) ?? [];
}

/** The one agent that a name means. */
export function resolveAgent(agents: Agent[], name: string): Agent {
  const meant = agentsNamed(agents, name);
  const [agent] = meant;
  if (!agent) {
    const names = agents.map((each) => each.name);
    const slip = slipFor(name, names);
    throw new InputError(
      `there is no agent "${name}". ${slip ? `Did you mean "${slip}"?` : `There are: ${someOf(names)}.`}`,
    );
  }
  const rivals = agents.filter((each) => meant.includes(each) || each.name === agent.name);
  if (rivals.length > 1)
    throw new InputError(
      `the agent "${name}" is defined more than once: ${rivals.map((each) => each.origin ?? each.name).join(", ")}`,
    );
  return agent;
}
