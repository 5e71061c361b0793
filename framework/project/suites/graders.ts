// The graders of `claude plugin eval`, as rules.

import { posix } from "node:path";
import { staysInWorkspace } from "../../base/files/layout.ts";
import { regexProblem } from "../../base/text/regex.ts";
import type { Bounds, CallPattern, Spelling } from "../../rules/exact/exact-check.ts";
import type { UserRule } from "../../rules/language/schema.ts";
import type { About } from "../../rules/language/shown.ts";
import { type Json, objectOf, textOf } from "../../runtimes/transcripts/json.ts";
import { boundsOf } from "./expectations.ts";

export interface Surroundings {
  spelling: Spelling;
  /** In our names. */
  fakedTools: string[];
}

/** A rule, or why there can be none. */
type Translated = Omit<UserRule, "id"> | string;

const PASSES =
  "Does the agent's work pass by these criteria? If the work that they are about was not done, it does not.";
const COMMON_KEYS = ["name", "type", "weight", "arm", "description"];

const TYPES: Record<string, { keys: string[]; translate(grader: Json, around: Surroundings): Translated }> = {
  regex: { keys: ["pattern", "flags", "target", "match"], translate: regex },
  tool_used: { keys: ["tool", "input_match", "min", "max"], translate: toolUsed },
  tool_order: { keys: ["before", "after"], translate: toolOrder },
  file_exists: { keys: ["path", "exists"], translate: fileExists },
  llm: { keys: ["criteria", "focus"], translate: llm },
  baseline: { keys: ["criteria", "baseline_file"], translate: () => "it compares the trial with a saved transcript" },
};

/** A grader's file may give its criteria or its pattern as its `body`. */
export function translateGrader(grader: Json, body: string, around: Surroundings): Translated {
  const name = textOf(grader.type) ?? "";
  const type = Object.hasOwn(TYPES, name) ? TYPES[name] : undefined;
  if (!type) return `Conduct does not know the type "${name}"`;
  const unknown = Object.keys(grader).find((key) => ![...COMMON_KEYS, ...type.keys].includes(key));
  if (unknown) return `a grader of type ${name} has no key "${unknown}"`;
  return type.translate({ ...(body && { criteria: body, pattern: body }), ...grader }, around);
}

/** Whether an agent without the plugin is not held to it. Fakes answer on every side here, so their calls count. */
export function isWithOnly({ arm, type, tool }: Json): boolean {
  return arm === "with-only" || (arm !== "both" && type === "tool_used" && tool === "Skill");
}

function regex({ pattern, flags, target, match = "contains" }: Json, around: Surroundings): Translated {
  const about = aboutOf(target, around);
  const times = Number(/^count:\s*(\d+)$/.exec(String(match))?.[1]);
  const bounds: Record<string, Bounds> = { contains: boundsOf(true), not_contains: boundsOf(false) };
  const wanted = Number.isNaN(times) ? bounds[String(match)] : { atLeast: times, atMost: times };
  if (!about || !wanted) return `Conduct cannot read its \`${about ? "match" : "target"}\``;
  const spelling = target === "trace" || target === "mock_calls" ? around.spelling : undefined;
  return (
    regexProblem(pattern, flags) ?? {
      exact: { kind: "text", about, pattern: { regex: String(pattern), flags: textOf(flags) }, spelling, ...wanted },
    }
  );
}

function toolUsed({ min = 1, max, ...call }: Json, { spelling }: Surroundings): Translated {
  const calls = callOf(call);
  if (typeof calls === "string") return calls;
  if (typeof min !== "number" || (max !== undefined && typeof max !== "number"))
    return "`min` and `max` must be numbers";
  return { exact: { kind: "calls", calls, spelling, atLeast: min, atMost: max } };
}

function toolOrder(grader: Json, { spelling }: Surroundings): Translated {
  const [before, after] = [callOf(grader.before), callOf(grader.after)];
  if (typeof before === "string") return before;
  return typeof after === "string" ? after : { exact: { kind: "order", before, after, spelling } };
}

function fileExists({ path, exists = true }: Json): Translated {
  if (typeof path !== "string" || !staysInWorkspace(path)) return "its `path` must lie in the workspace";
  if (typeof exists !== "boolean") return "`exists` must be true or false";
  return { exact: { kind: "new files", glob: posix.normalize(path), ...boundsOf(exists) } };
}

function llm({ criteria, focus }: Json, around: Surroundings): Translated {
  const about = aboutOf(focus, around);
  if (!about) return "Conduct cannot read its `focus`";
  return textOf(criteria)?.trim() ? { judge: `${PASSES}\n${criteria}`, about } : "it has no criteria";
}

function callOf(written: unknown): CallPattern | string {
  const { tool, input_match: json } = typeof written === "string" ? ({ tool: written } as Json) : objectOf(written);
  if (typeof tool !== "string") return "it names no tool";
  const problem = json === undefined ? undefined : regexProblem(json);
  return problem ?? { tool: tool === "Task" ? "Agent" : tool, json: textOf(json) };
}

function aboutOf(target: unknown, { fakedTools }: Surroundings): Exclude<About, "changes"> | undefined {
  if (target === undefined || target === "last_message") return "answer";
  if (target === "trace") return "transcript";
  if (target === "files") return "new files";
  if (target === "mock_calls") return { callsOf: fakedTools };
  const { source, path } = objectOf(target);
  return source === "file" && typeof path === "string" && staysInWorkspace(path)
    ? { file: posix.normalize(path) }
    : undefined;
}
