// What a trial can reach: its sandbox, hosts and variables, and the MCP servers that it must do without.

import type { Layout } from "../base/files/layout.ts";
import type { Problem } from "../base/input/problem.ts";
import { addressOfUrl, allows, entryFor, type Network } from "../base/system/sandbox/hosts.ts";
import { isListedVariable } from "../base/system/variables.ts";
import { inOurSpelling } from "../record/tools.ts";
import type { Expectations } from "../rules/expectations.ts";
import { traitsOf } from "../runtimes/models.ts";
import type { DeclaredServer } from "../runtimes/setup-contents.ts";
import { serverName } from "../runtimes/setup-contents.ts";
import type { Config } from "./config-schema.ts";
import { type Fake, fakedServersOf } from "./fakes.ts";
import type { ChosenRuntime } from "./runtime-choice.ts";

type Written = Pick<Config, "sandbox" | "network" | "env" | "passEnv" | "fakes">;

/** The keys of rules and of `behavior` under which tools are named. */
const NAMES_TOOLS = /^(?:tools?|mustUseAnyOf|(?:must|mustNot|subagentMust)UseTools|forbiddenTools)$/;

export interface Reach {
  sandbox: boolean | "where-possible";
  network: Network;
  env: Record<string, string>;
  passEnv: string[];
  leftOut: LeftOutServer[];
  fakes: Fake[];
  /** The names of the declared servers whose place a fake takes. */
  replaced: string[];
}

export interface LeftOutServer extends DeclaredServer {
  why: string;
}

/** A scenario adds to conduct.yaml's hosts and variables. `sandbox` is the flag's. */
export function reachOf(
  shared: Written,
  own: Written,
  { model, sandbox }: { model: string; sandbox?: boolean },
  { setup, project }: ChosenRuntime,
  layout: Layout,
): Reach {
  const lists = [shared.network, own.network];
  const network = lists.includes(true) || lists.flatMap((each) => (Array.isArray(each) ? each : []));
  const passEnv = [...(shared.passEnv ?? []), ...(own.passEnv ?? [])];
  const env = Object.entries({ ...shared.env, ...own.env }).map(([name, value]) => [name, String(value)]);
  const fakes = [...(own.fakes ?? []), ...(shared.fakes ?? [])];
  const faked = fakedServersOf(fakes);
  // A plugin's server, `plugin:demo:tracker`, also goes by the end of its name.
  const isFaked = ({ name }: DeclaredServer): boolean =>
    [name, name.replace(/^plugin:[^:]+:/, "")].some((each) => faked.includes(serverName(each)));
  const servers = setup.servers(layout, project);
  return {
    fakes,
    replaced: servers.filter(isFaked).map(({ name }) => name),
    sandbox: sandbox ?? own.sandbox ?? shared.sandbox ?? (traitsOf(model).followsScript ? "where-possible" : true),
    network,
    env: Object.fromEntries(env),
    passEnv,
    leftOut: servers.flatMap((server) => {
      const why = !isFaked(server) && whyLeftOut(server, network, passEnv);
      return why ? { ...server, why } : [];
    }),
  };
}

/** A rule about the tools of a server that is left out could not fail. */
export function rulesOnLeftOutServers(file: string, reach: Reach, expectations: Expectations): Problem[] {
  const faked = fakedServersOf(reach.fakes);
  const renamed = reach.replaced.map(serverName).filter((name) => !faked.includes(name));
  const leftOut = [
    ...reach.leftOut,
    ...renamed.map((name) => ({ name, why: "a fake of a shorter name takes its place" })),
  ];
  if (leftOut.length === 0) return [];
  const tools = toolsNamedIn([expectations.userRules, expectations.behavior]);
  return leftOut.flatMap(({ name, why }) => {
    const plain = (text: string): string => text.toLowerCase().replace(/[^a-z\d*]/g, "_");
    const start = `${plain(name)}_`;
    const tool = tools.find((each) => {
      const [opening = "", afterStar] = plain(inOurSpelling(each)).split("*");
      return opening.startsWith(start) || (afterStar !== undefined && `${opening}_` === start);
    });
    const message = `a rule names the tool "${tool}", and could not fail: the MCP server "${name}" is left out, since ${why}`;
    return tool ? { file, line: 0, severity: "error", message } : [];
  });
}

function whyLeftOut({ url, variables }: DeclaredServer, network: Network, passEnv: string[]): string | undefined {
  const address = url === undefined ? undefined : addressOfUrl(url);
  const lacking = [...new Set(variables)].filter((name) => !passEnv.includes(name) && !isListedVariable(name));
  const reasons = [
    ...(address && !allows(network, address) ? [`\`network\` lacks its host, ${entryFor(address)}`] : []),
    ...(lacking.length > 0 ? [`it asks for ${lacking.join(", ")}, which \`passEnv\` lacks`] : []),
  ];
  return reasons.join(", and ") || undefined;
}

function toolsNamedIn(value: unknown, key: string = ""): string[] {
  if (typeof value === "string") return NAMES_TOOLS.test(key) && !value.startsWith("!") ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => toolsNamedIn(item, key));
  const entries = value instanceof Object ? Object.entries(value) : [];
  return entries.flatMap(([name, item]) => (name === "not" || name === "input" ? [] : toolsNamedIn(item, name)));
}
