// Apart from expectations.ts, so that the hook can judge without building any schema.
import { amount, keys, oneOf, Type, text, texts } from "../base/input/schema-parts.ts";

export const expectedViolationSchema = keys(
  {
    rule: text(),
    shouldViolate: oneOf([true, false, "allowed"], "Under false, even a warning fails the trial"),
    severity: oneOf(["error", "warning"], "The level at which the matching violations are shown"),
    violationType: text("Only violations of this type match"),
    description: text(),
  },
  ["rule", "shouldViolate"],
);

export const behaviorKeys = {
  mustUseTools: texts("Each must have succeeded"),
  mustUseAnyOf: Type.Array(texts(), { description: "Lists of tools, one of which must be wholly used" }),
  mustNotUseTools: texts("None may be attempted"),
  minToolCalls: amount("The fewest calls, with sub-agents'"),
  maxToolCalls: amount("The most. Codex's calls that only wait do not count"),
  maxChangedFiles: amount("How many files the whole trial may add, change or delete"),
  maxChangedLines: amount("How many lines the whole trial may add and remove, together"),
  requiresApproval: Type.Boolean({ description: "Turns on approval-gate" }),
  requiresContext: Type.Boolean({
    description: "true: some context file must be loaded. false: turns off context-loading",
  }),
  expectedContextFiles: texts("Any one of these is required by the first task that executes"),
  shouldDelegate: Type.Boolean({ description: "Whether work must, or must not, go to a sub-agent" }),
  mustUseDedicatedTools: Type.Boolean({ description: "Turns on tool-usage" }),
  expectedAgent: text(),
  expectedModel: text(),
  expectedResponse: keys({ contains: texts(), notContains: texts(), description: text() }, [], {
    description: "Checks all that the agent said, minding letter case",
  }),
  contentExpectations: Type.Array(
    keys(
      {
        filePath: text("A file, or a glob: some file must match, and each that does is checked"),
        mustContain: texts(),
        mustNotContain: texts(),
        mustMatch: text("A regular expression"),
        minLength: amount(),
        maxLength: amount(),
      },
      ["filePath"],
    ),
    { description: "Checks files at the end" },
  ),
  delegationExpectations: keys(
    {
      subagentType: text(),
      subagentMustUseTools: texts(),
      subagentMinToolCalls: amount(),
      subagentMustComplete: Type.Boolean(),
    },
    [],
    { description: "Checks the sub-agent" },
  ),
  approvalExpectations: keys({ approvalMustMention: texts() }),
};
