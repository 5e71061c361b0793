import type { Reporter } from "../../base/input/reporter.ts";
import type { KeyPath } from "../../base/input/yaml-file.ts";
import { listOf } from "../../base/text/lists.ts";
import { ANY_RULE, type Behavior, type ExpectedViolation } from "../../rules/expectations.ts";
import type { ScenarioFile } from "./schema.ts";

type ListKey = "mustUseTools" | "mustNotUseTools" | "requiredCalls" | "requiredChanges" | "expectedContextFiles";

/** A scenario's `behavior` in our own keys, with what `expected`, `assertions` and `expectations` say in theirs. */
export function behaviorOf(written: ScenarioFile, report: Reporter): Behavior {
  const { forbiddenTools, shouldContainInAnyMessage, mayUseTools, debug, ...own } = written.behavior ?? {};
  const behavior: Behavior = structuredClone(own);
  const append = <Key extends ListKey>(key: Key, items: Behavior[Key]): void => {
    if (items?.length) behavior[key] = [...(behavior[key] ?? []), ...items] as Behavior[Key];
  };
  const mustSay = (phrases: string[]): void => {
    const contains = [...(behavior.expectedResponse?.contains ?? []), ...phrases];
    behavior.expectedResponse = { ...behavior.expectedResponse, contains };
  };
  append("mustUseTools", written.expected?.toolCalls);
  append("mustNotUseTools", forbiddenTools);
  append("requiredChanges", written.expected?.filesModified);
  if (shouldContainInAnyMessage) mustSay(shouldContainInAnyMessage);

  for (const [index, { type, tool, with_args, value }] of (written.assertions ?? []).entries()) {
    if (type === "tool_called" && tool) append("requiredCalls", [{ tools: [tool], input: with_args, atLeast: 1 }]);
    else if (type === "output_contains" && value) mustSay(listOf(value));
    else report.error(["assertions", index], `${type} needs the key "${type === "tool_called" ? "tool" : "value"}"`);
  }
  for (const [index, { type, contexts, tools, min_count }] of (written.expectations ?? []).entries()) {
    if (type === "context_loaded" && contexts?.length) append("expectedContextFiles", contexts);
    else if (type !== "tool_usage" || !tools?.length)
      report.error(["expectations", index], `${type} needs the key "${type === "tool_usage" ? "tools" : "contexts"}"`);
    else if (min_count === undefined) append("mustUseTools", tools);
    else append("requiredCalls", [{ tools, atLeast: min_count }]);
  }
  return behavior;
}

/** `expectedViolations` and the older `expected.violations`, each with where it stands. */
export function expectedViolationsOf({
  expectedViolations = [],
  expected,
}: ScenarioFile): [KeyPath, ExpectedViolation][] {
  const older = (expected?.violations ?? []) as (Partial<ExpectedViolation> & { rule: string })[];
  return [
    ...expectedViolations.map((entry, index): [KeyPath, ExpectedViolation] => [["expectedViolations", index], entry]),
    ...older.map((entry, index): [KeyPath, ExpectedViolation] => [
      ["expected", "violations", index],
      { shouldViolate: true, ...entry },
    ]),
  ];
}

/** `expected.pass: false` says that some rule must be broken. */
export function expectedFailureOf({ expected }: ScenarioFile): ExpectedViolation[] {
  return expected?.pass === false ? [{ rule: ANY_RULE, shouldViolate: true }] : [];
}

/** Keys that are accepted so that files load, and that check nothing. */
export function noteIdleKeys({ prompts = [], behavior, expected, attachments }: ScenarioFile, report: Reporter): void {
  const idle: [KeyPath, unknown, string][] = [
    ...prompts.map(({ delayMs }, index): [KeyPath, unknown, string] => [
      ["prompts", index, "delayMs"],
      delayMs,
      "a turn starts when the one before it ends",
    ]),
    [["attachments"], attachments, "use `attach` on a prompt"],
    [["behavior", "debug"], behavior?.debug, "every trial's events are stored"],
    [["behavior", "mayUseTools"], behavior?.mayUseTools, "any tool that is not forbidden may be used"],
    [
      ["behavior", "approvalExpectations", "minConfidence"],
      behavior?.approvalExpectations?.minConfidence,
      "an approval is given or it is not",
    ],
    [["expected", "minMessages"], expected?.minMessages, "it counted stream events"],
    [["expected", "maxMessages"], expected?.maxMessages, "it counted stream events"],
    [["expected", "notes"], expected?.notes, "it is a comment"],
  ];
  for (const [path, value, reason] of idle)
    if (value !== undefined) report.note(path, `${path.at(-1)} does nothing: ${reason}`);
}
