// Every regular expression that a user wrote is run here, under a time limit, since one can backtrack for years.

import { createContext, Script } from "node:vm";
import { InputError, messageOf } from "../input/problem.ts";
import { recalled } from "./remember.ts";

const LIMIT_MS = 3000;
const MAX_CACHED = 1000;

const compilerFor = recalled(MAX_CACHED, (flags) => recalled(MAX_CACHED, (source) => new RegExp(source, flags)));
const timed = { script: new Script("work()"), context: createContext({}) };
let isTimed = false;
let latest: RegExp | undefined;

/** Where a user's regular expression first matches, or -1. A slow one throws an InputError. */
export function searchRegex(text: string, source: string, flags: string = ""): number {
  const regex = compilerFor(flags)(source);
  latest = regex;
  return withRegexLimit(() => text.search(regex));
}

/** How many times it matches. */
export function countRegex(text: string, source: string, flags: string = ""): number {
  const regex = new RegExp(source, flags.includes("g") ? flags : `${flags}g`);
  latest = regex;
  return withRegexLimit(() => text.match(regex)?.length ?? 0);
}

/** Starting a timer takes far longer than a search, so work that makes many searches shares one. */
export function withRegexLimit<Result>(work: () => Result, extraMs: number = 0): Result {
  if (isTimed) return work();
  isTimed = true;
  timed.context.work = work;
  try {
    return timed.script.runInContext(timed.context, { timeout: LIMIT_MS + Math.ceil(extraMs) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new InputError(
      `The regular expression ${latest} is too slow, and was stopped. Avoid a repeat within a repeat, as in (a+)+.`,
    );
  } finally {
    isTimed = false;
    timed.context.work = undefined;
  }
}

/** Why a user's regular expression cannot be compiled, if it cannot. */
export function regexProblem(pattern: unknown, flags: unknown = ""): string | undefined {
  if (typeof pattern !== "string" || typeof flags !== "string") return "its pattern is missing, or is not text";
  try {
    new RegExp(pattern, flags);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
