import { traitsOf } from "./models.ts";
import type { DriverOptions } from "./runtime.ts";

/** The user's own git, npm and shell settings, which would make a trial depend on the machine or the checkout. */
export const LEFT_BEHIND = /^(?:XDG_|GIT_|npm_|INIT_CWD$|PWD$|OLDPWD$|NODE_OPTIONS$|BASH_ENV$|ENV$|ZDOTDIR$)/;

export interface Inheritance {
  /** The names of the user's variables that configure this runtime, and must not reach it. */
  leftBehind?: Pick<RegExp, "test">;
  /** The user's variables, where the runtime's own files add to those of the shell. */
  variables?: NodeJS.ProcessEnv;
  /** The runtime's settings in this project, which may hold keys. */
  settings: unknown;
  /** Whether those settings ask for a variable by name, as an MCP server's may. It is then passed on under any model. */
  isAskedFor(name: string): boolean;
}

export function isBilled({ models }: Pick<DriverOptions, "models">): boolean {
  return models.some((model) => traitsOf(model).billed);
}

/** What a runtime gets of the user's environment. It holds keys only when a real model needs them; `secrets` learns them all. */
export function inheritedEnvironment(
  { models, secrets }: Pick<DriverOptions, "models" | "secrets">,
  { leftBehind, variables = process.env, settings, isAskedFor }: Inheritance,
): NodeJS.ProcessEnv {
  secrets.addSettings(settings);
  secrets.addEnvironment(variables, settings);
  const isNeeded = (name: string): boolean => isBilled({ models }) || !secrets.variables.has(name) || isAskedFor(name);
  const inherited = Object.entries(variables).filter(
    ([name]) => !LEFT_BEHIND.test(name) && !leftBehind?.test(name) && isNeeded(name),
  );
  return { ...Object.fromEntries(inherited), ...withoutProxy(variables) };
}

/** The variables that keep loopback, and the hosts that the user lists, from a proxy. */
export function withoutProxy({ NO_PROXY, no_proxy }: NodeJS.ProcessEnv): Record<string, string> {
  const listed = [NO_PROXY, no_proxy].filter(Boolean).join(",").split(",").filter(Boolean);
  // A star means every host only when it stands alone.
  const hosts = listed.includes("*") ? "*" : [...new Set(["127.0.0.1", "localhost", ...listed])].join(",");
  return { NO_PROXY: hosts, no_proxy: hosts };
}

/** Matches a name that holds one of these words, in any case. `^` and `$` tie a word to the name's start and end. */
export function namesWith(words: string): RegExp {
  return new RegExp(words.trim().split(/\s+/).join("|"), "i");
}
