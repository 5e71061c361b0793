// The library: load, run, evaluate, import. What is exported here is a public contract.

export type { Action, BlindSpot, Evaluator, Evidence, Task } from "./api/evaluators.ts";
export { loadRun, loadTimeline, type Run, type RunListener, runScenarios } from "./api/runs.ts";
export { type EvaluateOptions, evaluate } from "./api/timelines.ts";
export { importTranscripts } from "./api/transcripts.ts";
export { InputError, type Problem } from "./base/input/problem.ts";
export { loadProject, type Project } from "./project/project.ts";
export type { Scenario } from "./project/scenarios/scenario.ts";
export { type Selection, selectScenarios as loadScenarios } from "./project/scenarios/selection.ts";
export { type Call, callsOf, type Session, type Step, type Timeline, type Turn } from "./record/timeline.ts";
export type { Assessment, Finding, Lack } from "./rules/evaluator.ts";
export { tasksOf, undecided, violation } from "./rules/evaluator.ts";
export type { Matcher, UserRule } from "./rules/expectations.ts";
export type { Outcome, Verdict, Violation } from "./rules/judge.ts";
export type { Transcript } from "./runtimes/transcripts/index.ts";
export type { RunSettings, Trial } from "./store/run.ts";
