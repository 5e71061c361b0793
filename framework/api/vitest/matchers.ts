import { listOf } from "../../base/text/lists.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { idOf, type RuleEntry } from "../../project/rule-entries.ts";
import type { Timeline } from "../../record/timeline.ts";
import { explainVerdict } from "../../report/terminal/trial.ts";
import { UNDECIDED } from "../../rules/evaluator.ts";
import type { Expectations } from "../../rules/expectations.ts";
import { judge, undecidedRules, type Verdict } from "../../rules/judge.ts";
import { evaluate, expectationsOf, migrated } from "../timelines.ts";

/** Calls of these tools, and calls that change files that match these globs. */
export interface Before {
  tool?: string | string[];
  changes?: string | string[];
}

export interface TimelineMatchers<Result = void> {
  /** The whole file was loaded before each such call, and there is one. A string names a tool. Default: any change. */
  toLoadContextBefore(file: string, before?: string | Before): Result;
  /** A rule holds: a built-in or configured one by name, or one written as in conduct.yaml. */
  toKeepRule(rule: RuleEntry): Result;
  /** intent-trace holds, and the ledger gained a record under this intent, for `path` if one is given. */
  toTraceIntent(intent: string, path?: string): Result;
}

interface MatchResult {
  pass: boolean;
  message(): string;
}

export function toKeepRule(received: unknown, rule: RuleEntry): MatchResult {
  const timeline = asTimeline(received);
  return resultOf(timeline, evaluate(timeline, { rules: [rule] }), `keep ${idOf(rule)}`);
}

export function toLoadContextBefore(
  received: unknown,
  file: string,
  before: string | Before = { changes: "**" },
): MatchResult {
  const timeline = asTimeline(received);
  const { tool, changes }: Before = typeof before === "string" ? { tool: before } : before;
  const expectations = expectationsOf(timeline);
  const tails = Object.keys(timeline.disk.contextTexts).filter((path) => path.endsWith(`/${file}`));
  const context = tails.length === 1 && !Object.hasOwn(timeline.disk.contextTexts, file) ? tails : [file];
  const only: Partial<Expectations> = {
    rules: ["context-loading"],
    taskTypes: [{ name: file, context, files: listOf(changes), tools: listOf(tool) }],
    prompts: expectations.prompts.map((notes) => ({ ...notes, context: undefined, expectContext: undefined })),
    behavior: {},
    expectedViolations: [],
    expectedContext: undefined,
  };
  const verdict = judge(timeline, { ...expectations, ...only });
  const lack = verdict.rules[0]?.tasks.length ? undefined : "the agent made no such call";
  return resultOf(timeline, verdict, `load ${file} before ${JSON.stringify(before)}`, lack);
}

export function toTraceIntent(received: unknown, intent: string, path?: string): MatchResult {
  const timeline = asTimeline(received);
  const traced = timeline.disk.intents?.records.some(
    (record) => record.intent_id === intent && (path === undefined || record.files.some((file) => file.path === path)),
  );
  const verdict = evaluate(timeline, { rules: ["intent-trace"] });
  return resultOf(
    timeline,
    verdict,
    `trace ${path ?? "its changes"} to ${intent}`,
    traced ? undefined : "the ledger gained no such record",
  );
}

function asTimeline(received: unknown): Timeline {
  const timeline = received as Partial<Timeline> | undefined;
  if (Array.isArray(timeline?.sessions) && timeline.disk) return migrated(timeline as Timeline);
  throw new TypeError("This matcher needs a timeline, such as the one that loadTimeline returns.");
}

/** What cannot be decided throws, so that it passes neither with `.not` nor without. */
function resultOf(timeline: Timeline, verdict: Verdict, what: string, lack?: string): MatchResult {
  if (verdict.outcome === "error" && undecidedRules(verdict).length === 0) throw new Error(verdict.reason);
  const violations = verdict.violations.map((found) => ({ ...found, fails: found.type !== UNDECIDED }));
  const explained = (opening: string): string =>
    [oneLine(opening), ...explainVerdict({ violations }, timeline, expectationsOf(timeline).prompts)].join("\n");
  const broken = violations.some(({ fails }) => fails);
  if (!broken && violations.length > 0)
    throw new Error(explained(`The timeline cannot show whether the agent did ${what}. ${verdict.reason ?? ""}`));
  const pass = !broken && !lack;
  return {
    pass,
    message: () =>
      explained(`Expected the agent ${pass ? "not " : ""}to ${what}${lack && !broken ? `, but ${lack}` : ""}.`),
  };
}
