// All that the rest of Conduct knows of a runtime: the program that an agent runs in.

import type { Layout, LayoutEntry } from "../base/files/layout.ts";
import type { Sandbox } from "../base/system/sandbox/sandbox.ts";
import type { Secrets } from "../base/system/secrets.ts";
import type { IntentOptions } from "../intent/options.ts";
import type { Looking, Offer, Session } from "../record/timeline.ts";
import type { Expectations } from "../rules/expectations.ts";
import type { Agent } from "./agents.ts";
import type { ScriptStep } from "./script.ts";
import type { DeclaredServer, Ignored, SentRequest, SetupContents, SetupReview } from "./setup-contents.ts";
import type { Surroundings } from "./surroundings.ts";
import type { History } from "./transcripts/history.ts";
import type { Importer } from "./transcripts/importer.ts";
import type { ToolMapping } from "./transcripts/translate.ts";

export interface Runtime {
  /** As conduct.yaml spells it. */
  name: string;
  /** As people spell it. */
  title: string;
  /** The npm package that brings it. */
  package: string;
  /** Where conduct.yaml can allow paths outside the workspace. */
  outsidePathsKey: string;
  /** What messages put after `--model`, to show how its models are named. */
  exampleModel: string;
  /** Whether trials that play at once do so in one process. */
  sharesServer?: boolean;
  /** Its default for `looking`, if that is not `free`. */
  looking?: Looking;
  setup: Setup;
  /** The folders of a project in which it finds skills, the most widely read first. */
  skillFolders: string[];
  /** Reads its transcripts. */
  importer: Importer;
  /** Where it keeps the sessions of daily work. */
  history: History;
  /** Its names for tools and their arguments. */
  tools: ToolMapping;
  intents: IntentSupport;
  /** The version that would be started. Where none is installed, it throws an InputError that says how to get it. */
  version(project: RuntimeSettings): string;
  /** What is wrong with the name of a real model, if anything, as in "must be written provider/model". */
  checkModel?(name: string): string | undefined;
  /** Why its scripted model cannot say these steps, if it cannot. The scenario is then skipped. */
  cannotPlay?(script: ScriptStep[], expectations: Expectations): string | undefined;
  /** What it would take from the user's home in daily work, and trials leave out. */
  leftOutOfHome?(): Ignored[];
  /**
   * Whether a conversation on this set-up starts none of the project's programs, MCP servers aside, and asks no model
   * until its first turn. It may then be opened while other trials play. Absent where that gains nothing.
   */
  opensQuietly?(layout: Layout, project: RuntimeSettings, model: string): boolean;
  /** Prepares to play the trials of one run. Processes may wait for the first trial that needs them. */
  start(options: DriverOptions): Promise<Driver>;
}

/** What a project says about running one runtime. */
export interface RuntimeSettings {
  /** The project's folder. */
  root: string;
  /** Merged into the runtime's own configuration. */
  settings: Record<string, unknown>;
  /** The program to start, in place of the installed package's. */
  command?: string;
  /** Where a real model's requests go, in place of its provider. */
  baseURL?: string;
  /** Whether trials load the project's own plugins. */
  plugins: boolean;
}

/** How a project turns the gatekeeper and the guard on for daily work. */
export interface IntentSupport {
  /** The settings files that start the gatekeeper. */
  settings(project: {
    read(file: string): string | undefined;
    options: IntentOptions;
    /** The path from the project to Conduct's package. */
    installedAt: string;
  }): SettingsChange[];
  /** The same for the guard, which shares the gatekeeper's hook where there is one. */
  guardSettings(read: (file: string) => string | undefined): SettingsChange[];
  /** What the user must still do by hand. */
  advice?: string;
}

export interface SettingsChange {
  file: string;
  /** Its new content. Absent where it needs no change. */
  text?: string;
  adds: string;
}

/** Which of a project's files are a runtime's set-up, and what they hold. Nothing here starts a process. */
export interface Setup {
  /** The usual files of the set-up, and its folders with a closing slash. */
  places: string[];
  /** Where a workspace gets the skills that the repository publishes. */
  skillFolder: string;
  /** Where it gets whole plugins, on a runtime that loads them. */
  pluginFolder?: string;
  /** The files under `folder` that can reach the model or act by themselves, at their places in a workspace. */
  promptFiles(folder: string, project: RuntimeSettings): Layout;
  /** Changes a workspace's files to what a trial needs, before the scenario's own are laid over them. */
  adapt(layout: Map<string, LayoutEntry>, project: RuntimeSettings, intent: boolean): void;
  /** A workspace's files less the hooks that trials leave out, on a runtime that cannot be told to skip them. */
  withoutHooks?(layout: Layout, project: RuntimeSettings, isLeftOut: HookFilter): Layout;
  /** The agents that it has in a workspace besides those of the agent folder: built in, or in its own files. */
  ownAgents(layout: Layout, project: RuntimeSettings): Agent[];
  /** The name of the agent that it starts when none is named, if the project chose one. */
  defaultAgent(layout: Layout, project: RuntimeSettings): string | undefined;
  /** The files whose whole text every request carries. They count as loaded context. */
  instructionFiles(layout: Layout, project: RuntimeSettings): string[];
  /** The files that its settings take in, such as an agent's prompt. */
  includedFiles?(layout: Layout, project: RuntimeSettings): string[];
  /** The skills, commands, tools and nested instruction files of a workspace. */
  contents(layout: Layout, project: RuntimeSettings): SetupContents;
  servers(layout: Layout, project: RuntimeSettings): DeclaredServer[];
  /**
   * What is amiss with a set-up. `candidates` are the project's files that look meant for some agent. One that is
   * not in `layout` is reported as ignored in any case, so only better reasons than "it is not read" need be given.
   */
  review?(layout: Layout, project: RuntimeSettings, candidates: string[]): SetupReview;
  /** Whether the configuration says anything about paths outside the workspace. */
  opensOutsidePaths(layout: Layout, project: RuntimeSettings, agent?: Agent): boolean;
}

/** Is given a hook's command. */
export type HookFilter = (command: string) => boolean;

export interface DriverOptions {
  project: RuntimeSettings;
  /** The project's prompt files. */
  prompt: Layout;
  /** The run's private folder. It goes when the run ends, and so does each process marked `ownedBy` it. */
  folder: string;
  /** Every model that trials will use. */
  models: string[];
  /** Whether agents keep the `model` in their own front matter. */
  keepAgentModels: boolean;
  /** Whether some trial will have intents or the guard. */
  intents: boolean;
  /**
   * Set for the grader. Its conversations have no tools, skills, MCP servers or hooks, and their workspace is empty.
   * Of the project's settings and `prompt`, only what leads to a provider holds.
   */
  bare?: boolean;
  /** Must learn every key and password that the driver handles. */
  secrets: Secrets;
  /** Set when some trial will be confined. */
  sandbox?: Sandbox;
}

/** Plays conversations on one runtime, several at once. It may give each a process, or share one among them. */
export interface Driver {
  /** A plan's files, with those that the runtime needs besides. */
  completeLayout(layout: Layout, surroundings?: Surroundings): Layout;
  open(request: ConversationRequest): Promise<Conversation>;
  /** Ends every process and server that it started. */
  stop(): Promise<void>;
}

/** The folders of one trial. Later trials take turns in the same ones. */
export interface TrialFolders {
  /** Holds the others. */
  folder: string;
  /** The workspace: a git repository that holds the layout. */
  root: string;
  home: string;
  temp: string;
  /** The variables that name these folders, and mark a process as the trial's. */
  shellEnvironment: Record<string, string>;
}

export interface ConversationRequest {
  title: string;
  folders: TrialFolders;
  /** Absent on a `bare` driver, which starts no programs. */
  surroundings?: Surroundings;
  layout: Layout;
  /** The paths that had to be written or removed to reset the workspace, for a runtime that caches what it has read. */
  rewritten: string[];
  model: string;
  /** Absent for the runtime's default. */
  agent?: Agent;
  /** On a `bare` driver: the system prompt, in place of the runtime's own. */
  instructions?: string;
  /** Every step that the scripted model may be asked for, in all turns. */
  script: ScriptStep[];
  intent?: IntentOptions;
  /** Whether the guard is on. Its rules lie in the workspace's git folder. */
  guard?: boolean;
  /** Which of the project's hooks must not run. */
  isLeftOut?: HookFilter;
  hooks: TrialHooks;
  /** When it aborts, whatever is under way fails with its reason. */
  signal: AbortSignal;
}

/** One trial's session, with its sub-agents. */
export interface Conversation {
  /** Sends a user's turn and waits for its end. It throws an Overrun or a TrialFault when the turn does not end well. */
  say(turn: TurnRequest): Promise<void>;
  /** The record so far: the user's session, with one turn for each `say`, then each sub-agent's. */
  sessions(): Session[];
  /** Brings `sessions()` up to this moment, on a runtime whose news can lag behind its hooks. */
  catchUp?(): Promise<void>;
  /** The runtime's own messages, to be stored as they came. */
  readonly events: unknown[];
  /** What the scripted model was first sent in the user's session. */
  firstRequest?(): SentRequest | undefined;
  /** What the agent was given to work with. */
  offer?(): Offer;
  /** After `close`: the transcripts that the runtime itself saved, sub-agents' too, placed as `audit` expects them. */
  sessionFiles?(): Layout;
  /** When the project's hooks, the gatekeeper or the runtime's formatter may have changed files. */
  ownWork(): Span[];
  /** Whether its process has ended. A runtime with `opensQuietly` must tell. */
  isGone?(): boolean;
  /** Whether a call is known to have ended, by a given time or at all. */
  hasEnded(callId: string, by?: number): boolean;
  /** Whether the runtime's configuration lets a session use a path outside the workspace. */
  allowsOutside(session: string, path: string): boolean;
  /** Stops whatever is still running. `fault` is what `say` threw, if it did. */
  close(fault?: unknown): Promise<ConversationEnd>;
}

/** A stretch of time, in milliseconds since 1970. Without `to`, it has not ended. */
export interface Span {
  from: number;
  to?: number;
}

export interface TurnRequest {
  /** As the user types it. Where it starts with `/name` and the runtime has that command, the driver runs it. */
  text: string;
  /** Files of the workspace. */
  attach?: string[];
  /** The scripted model's steps from here on. Without it, the model goes on with those that it has left. */
  script?: ScriptStep[];
  /** In milliseconds. */
  timeout: number;
}

export interface ConversationEnd {
  /** False when the runtime may still be writing in the workspace, which is then never used again. */
  settled: boolean;
  /** The fault that was given, or its true cause where the driver knows better, such as a process that died. */
  fault?: unknown;
}

/** A call that the model has chosen, in the names of the tool vocabulary. Its id is the one in the record. */
export interface PendingCall {
  session: string;
  id: string;
  tool: string;
  input: Record<string, unknown>;
  /** What the model gave, if the project's hooks have already run. */
  asked?: Record<string, unknown>;
  /** A project's hook may yet change its command. `afterCall` is given the one that ran. */
  mayBeRewritten?: boolean;
}

/** How a trial watches and steers its conversation, sub-agents included. */
export interface TrialHooks {
  /** The call must wait for this. Returns why it is refused, if it is; the model is told so, and goes on. */
  beforeCall(call: PendingCall): Promise<string | undefined>;
  /** A shell command has run, well or not. The model's next step must wait for this. */
  afterCall(call: PendingCall): Promise<void>;
  /** The runtime asks the user's leave. Returns why it is refused, if it is. */
  permission(request: PermissionRequest): string | undefined;
  /** The agent uses the question tool. Returns the answer to each question. */
  question(request: QuestionRequest): Promise<string[]>;
  /** A step's calls have all ended, and `sessions()` shows it. */
  stepEnded?(): void;
}

export interface PermissionRequest {
  session: string;
  callId?: string;
  /** The tool, or the runtime's name for what it asks about. */
  tool: string;
  /** The commands or paths in question. */
  subjects: string[];
  /** Set when it asks because the subjects lie outside the workspace. */
  outside?: boolean;
}

export interface QuestionRequest {
  session: string;
  callId?: string;
  questions: { question: string; options: { label: string }[] }[];
}
