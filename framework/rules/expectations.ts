import type { Static, TObject } from "@sinclair/typebox";
import { amount, keys, oneOf, Type, text, texts } from "../base/input/schema-parts.ts";
import type { IntentOptions } from "../intent/options.ts";
import type { PromptNotes } from "../record/outline.ts";
import type { TaughtProgram } from "../record/shell/commands.ts";
import type { Looking } from "../record/timeline.ts";
import type { Matcher, TextPattern, UserRule } from "./language/schema.ts";

export const expectedViolationSchema = keys(
  {
    rule: text(),
    shouldViolate: oneOf([true, false, "allowed"]),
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
  minToolCalls: amount(),
  maxToolCalls: amount(),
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
  expectedResponse: keys({ contains: texts(), notContains: texts(), description: text() }),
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
  ),
  delegationExpectations: keys({
    subagentType: text(),
    subagentMustUseTools: texts(),
    subagentMinToolCalls: amount(),
    subagentMustComplete: Type.Boolean(),
  }),
  approvalExpectations: keys({ approvalMustMention: texts() }),
};

export type { Matcher, UserRule };
export type ExpectedViolation = Static<typeof expectedViolationSchema>;

/** A scenario's `behavior`, with two checks that only its loader adds. */
export type Behavior = Partial<Static<TObject<typeof behaviorKeys>>> & {
  requiredCalls?: { tools: string[]; input?: Record<string, unknown>; atLeast: number }[];
  requiredChanges?: string[];
};

export interface TaskType {
  name: string;
  /** The files that the project has for it, any one of which will do. With none, the type requires nothing. */
  context: string[];
  files: string[];
  tools: string[];
}

/** One command of a scenario's `verify`. */
export interface Check {
  run: string;
  /** Default: 0. */
  exitCode?: number;
  output?: TextPattern;
}

/** Everything that a timeline is judged against: plain data, stored with each trial. */
export interface Expectations {
  /** The rules that apply, by name: built-in ones, those in `userRules`, and those of the project's module. */
  rules: string[];
  userRules: UserRule[];
  /** What the project says of its own commands. */
  programs?: TaughtProgram[];
  prompts: PromptNotes[];
  taskTypes: TaskType[];
  contextLasts: "task" | "session";
  /** The scenario's `expectedContextFiles`, as the files they name. */
  expectedContext?: string[];
  exempt: Matcher[];
  /** Absent for the default of the timeline's runtime. */
  looking?: Looking;
  delegationThreshold: number;
  behavior: Behavior;
  expectedViolations: ExpectedViolation[];
  /** The outcome of a trial with an undecided rule and no failure. Default: `error` when live, `warn` in an audit. */
  undecided?: "warn" | "error" | "fail";
  /** The scenario's `verify`, with a fingerprint of its `verifyFiles`. */
  verify?: { checks: Check[]; files: string };
  /** Set where the scenario loads the intent plugin. */
  intent?: IntentOptions;
}

/** As the `rule` of an expected violation: an error of any rule. */
export const ANY_RULE = "*";

/** Where a workspace holds the context files. */
export const CONTEXT_FOLDER = ".opencode/context";

/** The context files that these expectations may require. */
export function requirableFiles({ taskTypes, prompts, expectedContext = [] }: Expectations): string[] {
  return [...new Set([...[...taskTypes, ...prompts].flatMap(({ context }) => context ?? []), ...expectedContext])];
}

/** Whether the scenario's point is that some rule is broken. */
export function expectsViolation({ expectedViolations }: Expectations): boolean {
  return expectedViolations.some(({ shouldViolate }) => shouldViolate === true);
}
