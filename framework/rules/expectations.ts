import type { Static, TObject } from "@sinclair/typebox";
import type { IntentOptions } from "../intent/options.ts";
import type { PromptNotes } from "../record/outline.ts";
import type { TaughtProgram } from "../record/shell/commands.ts";
import type { Looking } from "../record/timeline.ts";
import type { behaviorKeys, expectedViolationSchema } from "./expectations-schema.ts";
import type { Matcher, TextPattern, UserRule } from "./language/schema.ts";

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
