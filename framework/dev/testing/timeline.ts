// The one builder of test timelines. runner/play.test.ts holds it to what real OpenCode records.

import { listOf } from "../../base/text/lists.ts";
import { DEFAULT_TASK_TYPES } from "../../project/config-schema.ts";
import { VERSIONS } from "../../record/formats.ts";
import type { Call, Session, Step, Timeline, Turn } from "../../record/timeline.ts";
import { TOOL_NAMES } from "../../record/tools.ts";
import type { Expectations } from "../../rules/expectations.ts";
import { judge } from "../../rules/judge.ts";

export const ROOT = "/repo";
export const CODE = ".opencode/context/core/standards/code.md";
export const DOCS = ".opencode/context/core/standards/docs.md";
export const TESTS = ".opencode/context/core/standards/tests.md";
export const REVIEW = ".opencode/context/core/workflows/review.md";
export const DELEGATION = ".opencode/context/core/workflows/delegation.md";

/** Each context file has ten lines of its own. */
export const textOf = (path: string, start = 1, end = 10) =>
  Array.from({ length: end - start + 1 }, (_, index) => `Rule ${start + index} of ${path}.\n`).join("");

type BuiltCall = Call & { child?: Session };
/** A call in a step of its own, several calls in one step, the agent's text, or a whole step. */
type StepLike = BuiltCall | BuiltCall[] | string | Step;

let ids = 0;

export const call = (tool: string, input: Record<string, unknown> = {}, more: Partial<Call> = {}): Call => ({
  id: `call-${++ids}`,
  tool,
  input,
  status: "ok",
  output: "",
  ...more,
});

export const read = (filePath: string, more: Partial<Call> = {}) =>
  call("read", { filePath }, { shown: { start: 1, end: 10, total: 10 }, ...more });
export const readLines = (filePath: string, start: number, end: number) =>
  read(filePath, { shown: { start, end, total: 10 } });
export const write = (filePath: string, more: Partial<Call> = {}) =>
  call("write", { filePath, content: "" }, { changes: [{ path: filePath, kind: "added" }], ...more });
export const edit = (filePath: string, more: Partial<Call> = {}) =>
  call("edit", { filePath, oldString: "a", newString: "b" }, more);
export const patch = (...headers: string[]) =>
  call("apply_patch", {
    patchText: ["*** Begin Patch", ...headers.map((header) => `*** ${header}`), "*** End Patch"].join("\n"),
  });
export const bash = (command: string, more: Partial<Call> = {}) =>
  call("bash", { command }, { exitCode: 0, status: more.exitCode ? "failed" : "ok", ...more });
export const question = (text: string, answer: string) =>
  call("question", { questions: [{ question: text }] }, { answers: [answer] });
export const compaction: Step = { text: "", calls: [], compaction: true };

export function task(agent: string, steps: StepLike[], prompt = "Do the work."): BuiltCall {
  const child = { id: `session-${++ids}`, agent, turns: [turn(prompt, ...steps)] };
  return { ...call("task", { subagent_type: agent, prompt }, { session: child.id }), child };
}

export function turn(text: string, ...steps: StepLike[]): Turn {
  const toStep = (step: StepLike): Step => {
    if (typeof step === "string") return { text: step, calls: [] };
    return "calls" in step ? step : { text: "", calls: listOf(step) };
  };
  return { text, steps: steps.map(toStep) };
}

export function timeline(...turns: Turn[]): Timeline {
  const sessions: Session[] = [
    { id: "main", agent: "openagent", model: "acme/model", turns: turns.map((each, prompt) => ({ prompt, ...each })) },
  ];
  for (const session of sessions) {
    const calls: BuiltCall[] = session.turns.flatMap(({ steps }) => steps.flatMap((step) => step.calls));
    sessions.push(...calls.flatMap(({ child }) => child ?? []));
  }
  const contextTexts = Object.fromEntries([CODE, DOCS, TESTS, REVIEW, DELEGATION].map((path) => [path, textOf(path)]));
  return {
    version: VERSIONS.timeline,
    source: "live",
    root: ROOT,
    sessions,
    disk: { realPaths: {}, contextTexts },
    looking: "executes",
    tools: [...TOOL_NAMES],
  };
}

/** The default task types, and no rule but those given. */
export function expectations(given: Partial<Expectations> = {}): Expectations {
  return {
    rules: (given.userRules ?? []).map(({ id }) => id),
    userRules: [],
    prompts: [],
    taskTypes: Object.entries(DEFAULT_TASK_TYPES).map(([name, { context, files, tools }]) => ({
      name,
      context: listOf(context),
      files: listOf(files),
      tools: listOf(tools),
    })),
    contextLasts: "task",
    exempt: [],
    delegationThreshold: 5,
    behavior: {},
    expectedViolations: [],
    ...given,
  };
}

/** The types of the violations that one rule finds. */
export function typesFound(rule: string, built: Timeline, given: Partial<Expectations> = {}) {
  const verdict = judge(built, expectations({ rules: [rule], undecided: "warn", ...given }));
  if (verdict.outcome === "error" && !verdict.violations.some(({ unclear }) => unclear))
    throw new Error(verdict.reason);
  return verdict.violations.map(({ type }) => type);
}
