// The library: load, run, evaluate, import. What is exported here is a public contract.

export type { Assessment, Evaluator, Evidence, Finding } from "./evaluators/evaluator.ts";
export { tasksOf, undecided, violation } from "./evaluators/evaluator.ts";
export type { Matcher, UserRule } from "./evaluators/expectations.ts";
export type { Outcome, Verdict, Violation } from "./evaluators/judge.ts";
export type { Transcript } from "./importers/index.ts";
export { InputError, type Problem } from "./input/problem.ts";
export { loadRun, loadTimeline } from "./library/runs.ts";
export { type EvaluateOptions, evaluate } from "./library/timelines.ts";
export { importTranscripts } from "./library/transcripts.ts";
export { loadProject, type Project } from "./project/project.ts";
export type { Scenario } from "./project/scenario.ts";
export { type Selection, selectScenarios as loadScenarios } from "./project/selection.ts";
export type { RunListener } from "./runner/active-run.ts";
export { runScenarios } from "./runner/run-scenarios.ts";
export type { Run, RunSettings, Trial } from "./store/run.ts";
export type { Action, Task } from "./timeline/outline.ts";
export { type Call, callsOf, type Session, type Step, type Timeline, type Turn } from "./timeline/timeline.ts";
