import { matchesGlob } from "../../base/text/patterns.ts";
import { count } from "../../base/text/phrases.ts";
import { countRegex, searchRegex } from "../../base/text/regex.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { newFilesOf } from "../../record/end-state.ts";
import { lookUp } from "../../record/timeline.ts";
import { type Assessment, type Evidence, type Finding, undecided, violation } from "../evaluator.ts";
import { answerOf, callsOfTools } from "../language/shown.ts";
import type { Bounds, CallPattern, Demand, ExactCheck, Spelling, Spoiler } from "./exact-check.ts";
import { judgeTrigger } from "./skill-choice.ts";
import { type SpeltCall, speltCalls, traceOf } from "./spelt-calls.ts";

const WIDTH = 160;
const OUR_SPELLING: Spelling = { tools: {}, prefixes: {}, skills: {} };

type Kind<Name> = Extract<ExactCheck, { kind: Name }>;

export function judgeExact(check: ExactCheck, evidence: Evidence): Assessment {
  return { violations: findingsOf(check, evidence), tasks: evidence.tasks.map(({ number }) => number) };
}

/** Nothing unless the trial was spoilt. */
export function spoilt(spoilers: Spoiler[] | undefined, evidence: Evidence): Assessment | undefined {
  const violations = (spoilers ?? []).flatMap(({ tools, reason }) =>
    callsOfTools(evidence, tools).map((action) => undecided(`The agent called ${action.call.tool}. ${reason}`, action)),
  );
  return violations.length > 0 ? { violations: violations.slice(0, 1), tasks: [] } : undefined;
}

function findingsOf(check: ExactCheck, evidence: Evidence): Finding[] {
  switch (check.kind) {
    case "text":
      return judgeText(check, evidence);
    case "calls": {
      const found = speltCalls(evidence.actions, evidence.timeline, check.spelling).filter(fitting(check.calls));
      const extra = check.atMost === undefined ? undefined : found[check.atMost]?.action;
      return outOfBounds(found.length, check, "call", `of ${describeCall(check.calls)}`, extra);
    }
    case "order":
      return judgeOrder(check, evidence);
    case "new files": {
      const { changed } = evidence.timeline.disk;
      if (!changed) return [undecided("The record does not show which files are new.")];
      const found = newFilesOf(changed).filter((path) => matchesGlob(path, check.glob));
      return outOfBounds(found.length, check, "new file", `at ${check.glob}`);
    }
    case "left files": {
      const found = lookUp(evidence.timeline.disk.matched, check.glob);
      if (!found) return [undecided(`The record does not show which files match ${check.glob}.`)];
      return outOfBounds(found.length, check, "file", `at ${check.glob}`);
    }
    case "arguments":
      return judgeArguments(check, evidence);
    case "trigger":
      return judgeTrigger(check.skills, check.wanted, evidence);
    case "impossible":
      return [undecided(check.reason)];
  }
}

function judgeText(check: Kind<"text">, evidence: Evidence): Finding[] {
  const [place, text] = textOf(check, evidence);
  if (text === undefined) return [undecided(`Cannot check ${place}: its final text is not in the record.`)];
  if (text === null) return [violation("wrong-file-content", `Expected the trial to leave ${place}, but it did not.`)];
  const { regex, flags = "" } = check.pattern;
  return outOfBounds(
    countRegex(text, regex, flags),
    check,
    "occurrence",
    `of /${oneLine(regex, WIDTH)}/${flags} in ${place}`,
  );
}

function textOf(
  { about, spelling = OUR_SPELLING }: Kind<"text">,
  evidence: Evidence,
): [string, string | null | undefined] {
  const { timeline } = evidence;
  if (about === "answer") return ["the last message", answerOf(evidence)?.text ?? ""];
  if (about === "transcript") return ["the transcript", traceOf(evidence, spelling)];
  if (about === "new files") return ["the new files' paths", newFilesOf(timeline.disk.changed).join("\n")];
  if ("file" in about) return [about.file, lookUp(timeline.disk.finalTexts, about.file)];
  const lines = speltCalls(callsOfTools(evidence, about.callsOf), timeline, spelling).map(({ name, input, action }) =>
    JSON.stringify({ tool: name, input, output: action.call.output }),
  );
  return ["the faked calls", lines.join("\n")];
}

function judgeOrder({ before, after, spelling }: Kind<"order">, { actions, timeline }: Evidence): Finding[] {
  const calls = speltCalls(actions, timeline, spelling);
  const [first, second] = [calls.findIndex(fitting(before)), calls.findIndex(fitting(after))];
  if (first >= 0 && first < second) return [];
  const missing = first < 0 ? before : second < 0 ? after : undefined;
  const instead = missing ? `there was no call of ${describeCall(missing)}` : "it came later";
  const message = `Expected ${describeCall(before)} before ${describeCall(after)}, but ${instead}.`;
  return [violation("wrong-order", message, calls[second]?.action)];
}

function judgeArguments({ tool, demands }: Kind<"arguments">, evidence: Evidence): Finding[] {
  return callsOfTools(evidence, [tool]).flatMap((action) =>
    Object.entries(demands).flatMap(([path, demand]) => {
      const value = path.split(".").reduce<unknown>((holder, key) => lookUp(Object(holder), key), action.call.input);
      if (meets(value, demand)) return [];
      const given = oneLine(JSON.stringify(value) ?? "missing", WIDTH);
      const message = `Expected ${path} of ${tool} to fit ${JSON.stringify(demand)}, but it is ${given}.`;
      return violation("wrong-argument", message, action);
    }),
  );
}

function meets(value: unknown, demand: Demand): boolean {
  if ("oneOf" in demand) return demand.oneOf.some((each) => JSON.stringify(each) === JSON.stringify(value));
  if ("regex" in demand) return value !== undefined && searchRegex(String(value), demand.regex, demand.flags) >= 0;
  return demand.type === (Array.isArray(value) ? "array" : value === null ? "null" : typeof value);
}

function fitting({ tool, json }: CallPattern): (call: SpeltCall) => boolean {
  return ({ name, input, alias = input }) =>
    name.toLowerCase() === tool.toLowerCase() &&
    (json === undefined || [input, alias].some((each) => searchRegex(JSON.stringify(each), json) >= 0));
}

function describeCall({ tool, json }: CallPattern): string {
  return json === undefined ? tool : `${tool} matching /${oneLine(json, WIDTH)}/`;
}

function outOfBounds(
  found: number,
  bounds: Bounds,
  noun: string,
  what: string,
  extra?: SpeltCall["action"],
): Finding[] {
  const { atLeast, atMost = Number.POSITIVE_INFINITY } = bounds;
  const instead = `${what}, but found ${found || "none"}.`;
  if (found < atLeast) return [violation("too-few", `Expected at least ${count(atLeast, noun)} ${instead}`)];
  const most = atMost === 0 ? `no ${noun}` : `at most ${count(atMost, noun)}`;
  return found > atMost ? [violation("too-many", `Expected ${most} ${instead}`, extra)] : [];
}
