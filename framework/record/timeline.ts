import type { FileChange } from "../base/files/snapshot.ts";
import type { Annotation } from "./annotations.ts";
import type { ChangedFile, CommandResult, Verification } from "./end-state.ts";
import type { VERSIONS } from "./formats.ts";
import type { Gap } from "./gaps.ts";
import type { HookRun } from "./hook-runs.ts";
import type { IntentFacts } from "./intents.ts";
import type { Unexplained } from "./unexplained.ts";
import type { Usage } from "./usage.ts";

export type { Usage };

/**
 * The one record of what happened: plain data, the same for live runs and imported transcripts. Order comes from
 * turns and steps. Times only place the steps of a sub-agent that worked in the background.
 */
export interface Timeline extends Offer {
  version: typeof VERSIONS.timeline;
  /** "live", or the transcript format that it was imported from. */
  source: string;
  /** The agent's working folder, as its own machine spelled it. */
  root: string;
  /** The user's conversation first, then each sub-agent's. */
  sessions: Session[];
  disk: Disk;
  /** Set when the agent ran past its deadline by its own doing. */
  overran?: string;
  /** Set when the scenario's `stopWhen` ended the trial. */
  stoppedEarly?: boolean;
  /** The connections that the sandbox refused, each as the entry of `network` that would allow it. */
  refusedConnections?: string[];
  /** In a live run: what happened, and belongs to no call, hook or other known cause. */
  unexplained?: Unexplained[];
  gaps?: Gap[];
  /** What the scenario's `setup` and `verify` gave. */
  setup?: CommandResult[];
  verification?: Verification;
  /** A grader's answers about it. */
  annotations?: Annotation[];
  /** Set when secrets were blotted out of it. It holds the rules that found otherwise before that. */
  beforeRedaction?: Record<string, KeptAssessment>;
  /** Its runtime's default for `looking`. */
  looking: Looking;
}

export interface KeptAssessment {
  /** A fingerprint of the rule as it was. */
  definition: string;
  assessment: unknown;
}

/** Whether a shell command that only looks, or starting a sub-agent that can only read, is an execution. */
export type Looking = "free" | "executes";

/** What a runtime gave its agent to work with. Each is absent where the record does not say. */
export interface Offer {
  /** In the names of the tool vocabulary, with `list` if any tool lists a folder. Plugins' and servers' may be left out. */
  tools?: string[];
  /** Those of the runtime's own tools that Conduct does not know, by the runtime's names. */
  unknownTools?: string[];
  /** The sub-agents that can only read. */
  readOnlyAgents?: string[];
  /** Globs of the files in which plan mode has the agent write its plan. */
  planFiles?: string[];
  /** Its shell tool runs a command in a way that `set -e` does not stop. */
  ignoresSetE?: boolean;
}

export interface Session {
  id: string;
  agent?: string;
  /** As provider/model, where the record has both. */
  model?: string;
  /** The branch that was checked out when it began. */
  branch?: string;
  /** The files whose whole text every request carried, such as AGENTS.md. */
  instructions?: string[];
  turns: Turn[];
}

/** What the user said (or, in a sub-agent's session, its parent), and everything the agent did in answer. */
export interface Turn {
  text: string;
  /** What the model received in its place, where `text` ran a slash command. */
  expanded?: string;
  /** Files that hold more of the user's words, which the agent must read for itself. */
  pasted?: string[];
  /** The model that answered, where that is not the session's first. */
  model?: string;
  /** Set where another agent opened the session. Its words approve and order nothing. */
  from?: "agent";
  /** The index of the scenario's prompt that this turn played. */
  prompt?: number;
  /** Set when the approval strategy spoke this turn. */
  automatic?: Reply;
  /** How it was meant, when the scenario's `user` spoke it. Such a turn continues its task. */
  reply?: Reply | "neither";
  /** The grader that wrote it, playing the user. */
  playedBy?: string;
  attachments?: Attachment[];
  steps: Step[];
  /** Where the user took this turn back: the index of its session's first turn in which the model no longer had it. */
  forgottenFrom?: number;
  /** In a live run: the runs of the project's hooks that belong to no call. */
  hooks?: HookRun[];
  /** Files that changed on disk during the turn, in a live run. */
  changes?: FileChange[];
}

export type Reply = "approve" | "deny";

export interface Attachment {
  path: string;
  /** Absent when the whole file was attached. */
  lines?: LinesShown;
}

/** One model response. Its calls were chosen together, so none saw another's result. */
export interface Step {
  text: string;
  calls: Call[];
  /** The runtime replaced the conversation so far with a summary. Such a step has no calls. */
  compaction?: boolean;
  /** The ids of the background calls whose results reached the model just before this step. */
  learned?: string[];
  startedAt?: number;
  usage?: Usage;
}

/** A tool call, with OpenCode's tool and argument names whichever agent made it. */
export interface Call {
  id: string;
  tool: string;
  input: Record<string, unknown>;
  /** The arguments that the model gave, where a hook rewrote them. `input` is what ran. */
  asked?: Record<string, unknown>;
  /** A shell command that exited non-zero has `failed`. A `refused` call never ran. */
  status: "ok" | "failed" | "refused" | "unknown";
  /** What the model was shown: the result, or the error. */
  output: string;
  exitCode?: number;
  /** In a live run: how each simple command of a pipeline or list ended, in the order in which they ran. */
  exits?: Exit[];
  /** It was still running when its turn was cut short, so its status is `unknown`. */
  stopped?: boolean;
  /** In a live run: the runs of the project's hooks for it. */
  hooks?: HookRun[];
  /** The branch that was checked out when it was made. */
  branch?: string;
  /** The runtime cut the output short before the model saw it. */
  truncated?: boolean;
  /** Where the runtime pruned the output: the index of its session's first turn in which the model no longer had it. */
  forgottenFrom?: number;
  /** What a read showed: lines of a file, or a folder's entries. Absent when the record does not say. */
  shown?: LinesShown | "folder";
  /** Instruction files that the runtime added to the result, whole, such as the AGENTS.md beside a file that was read. */
  loaded?: string[];
  /** A fake answered it, or one of the programs that it ran. */
  faked?: boolean;
  /** The user's slash command made this call, and not the agent. */
  byCommand?: boolean;
  /** It only waited for an earlier call's command or sub-agent, so limits on calls do not count it. */
  waits?: boolean;
  /** Its command or sub-agent went on while the agent took further steps. */
  background?: boolean;
  /** A unified diff of the files that it changed, where the runtime gave one or a live run saw their text. */
  diff?: string;
  /** Files that the record shows this call to have changed. For a shell command, absent means not watched. */
  changes?: FileChange[];
  /** The files and globs that a command edited in place, and that held the same afterwards. */
  unchanged?: string[];
  /** In a trial with intents: each file that it named as changed or was seen to change, by its real path. */
  touched?: Touch[];
  /** The session of the sub-agent that a task call started or resumed. */
  session?: string;
  /** The answers to a question call, one for each question. */
  answers?: string[];
  /** How the answers were meant, where that is known better than their words tell. */
  reply?: Reply | "neither";
  /** The grader that gave those answers, playing the user. */
  playedBy?: string;
  /** How the user, or the approval strategy, decided on this call at a permission prompt. */
  permission?: Reply;
  /** What the user said on refusing it. */
  feedback?: string;
  /** Why an importer could not tell what this call did. */
  undecoded?: string;
  startedAt?: number;
  endedAt?: number;
}

export interface Exit {
  /** As it was typed, without its redirects. */
  command: string;
  /** Absent where it is the call's own. */
  code?: number;
}

export interface Touch {
  path: string;
  /** What it was seen to hold after the call; null for no file. Absent where a command left it unchanged. */
  hashes?: (string | null)[];
  /** The call took back the agent's own change, which needs no scope. */
  undone?: boolean;
}

export interface LinesShown {
  start: number;
  end: number;
  total?: number;
  /** Lines among them that were too long to be shown whole, in order. */
  cut?: number[];
}

/** What the rules need from disk. Keys are normalized paths. */
export interface Disk {
  /** Where a path leads, for those that pass through a symbolic link. */
  realPaths: Record<string, string>;
  /** The folders, other than the working folder, in which the project was checked out. One may hold the working folder. */
  checkouts?: string[];
  /** The text of the context files that may be required. */
  contextTexts: Record<string, string>;
  /** The final text of the files that the scenario checks; null for one that does not exist. */
  finalTexts?: Record<string, string | null>;
  /** For each glob among the files that the scenario checks, the files that it matched. */
  matched?: Record<string, string[]>;
  /** How the workspace differs between the first turn and the end, in a live run. */
  changed?: ChangedFile[];
  /** Only in a live run of a scenario that sets `intent`. */
  intents?: IntentFacts;
}

export function emptyDisk(): Disk {
  return { realPaths: {}, contextTexts: {} };
}

/** A lookup in one of the disk's tables that is safe for any path, `constructor` included. */
export function lookUp<Value>(table: Record<string, Value> | undefined, path: string): Value | undefined {
  return table && Object.hasOwn(table, path) ? table[path] : undefined;
}

export function stepsOf(timeline: Pick<Timeline, "sessions">): Step[] {
  return timeline.sessions.flatMap((session) => session.turns.flatMap((turn) => turn.steps));
}

export function callsOf(timeline: Pick<Timeline, "sessions">): Call[] {
  return stepsOf(timeline).flatMap((step) => step.calls);
}

export function hookRunsOf(timeline: Timeline): HookRun[] {
  return [...timeline.sessions.flatMap(({ turns }) => turns), ...callsOf(timeline)].flatMap(({ hooks = [] }) => hooks);
}

/** The tokens and cost of all steps, sub-agents' included. */
export function usageOf(timeline: Timeline): Usage {
  return sumUsage(stepsOf(timeline).map((step) => step.usage));
}

export function sumUsage(usages: (Usage | undefined)[]): Usage {
  const total = (key: keyof Usage): number => usages.reduce((sum, usage) => sum + (usage?.[key] ?? 0), 0);
  return {
    inputTokens: total("inputTokens"),
    cachedTokens: total("cachedTokens") || undefined,
    outputTokens: total("outputTokens"),
    cost: total("cost"),
  };
}

/** A call's argument, when it is text. */
export function textInput(call: Pick<Call, "input">, name: string): string | undefined {
  const value = call.input[name];
  return typeof value === "string" ? value : undefined;
}
