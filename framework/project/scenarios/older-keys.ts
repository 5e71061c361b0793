import type { Reporter } from "../../base/input/reporter.ts";
import type { KeyPath } from "../../base/input/yaml-file.ts";
import { listOf } from "../../base/text/lists.ts";
import type { Behavior, ExpectedViolation } from "../../rules/expectations.ts";
import type { ScenarioFile } from "./schema.ts";

/** A scenario's `behavior`, with what `expected`, `assertions` and `expectations` say in other words. */
export function behaviorOf(written: ScenarioFile, report: Reporter): Behavior {
  const behavior: Behavior = structuredClone(written.behavior ?? {});
  const append = <
    Key extends
      | "mustUseTools"
      | "filesModified"
      | "requiredCalls"
      | "shouldContainInAnyMessage"
      | "expectedContextFiles",
  >(
    key: Key,
    items: Behavior[Key],
  ): void => {
    if (items?.length) behavior[key] = [...(behavior[key] ?? []), ...items] as Behavior[Key];
  };
  append("mustUseTools", written.expected?.toolCalls);
  append("filesModified", written.expected?.filesModified);

  for (const [index, { type, tool, with_args, value }] of (written.assertions ?? []).entries()) {
    if (type === "tool_called" && tool) append("requiredCalls", [{ tools: [tool], input: with_args, atLeast: 1 }]);
    else if (type === "output_contains" && value) append("shouldContainInAnyMessage", listOf(value));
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
