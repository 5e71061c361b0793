// What the host for hooks hears and answers. Each runtime's hook-adapter.ts translates to and from these.
import type { Looking, Session, Timeline } from "../../record/timeline.ts";
import type { Json } from "../transcripts/json.ts";

export type HookEvent = Moment &
  (
    | { kind: "before-call"; call: HookedCall }
    | { kind: "after-call"; call: HookedCall; failed: boolean }
    // An unfinished turn was interrupted, is a sub-agent's, or has work going on in the background.
    | { kind: "turn-end"; call?: undefined; unfinished?: boolean }
  );

/** Where and when an event happens. */
export interface Moment {
  session: string;
  /** The id of the session, or of its sub-agent where that is the one that acts. */
  agent: string;
  /** The id of the user's turn. */
  turn?: string;
  model?: string;
  /** Where the call's relative paths start. */
  directory?: string;
  /** Reads all that has happened up to this event, which takes time. */
  readSession?(): Promise<SessionSoFar | undefined>;
}

export interface SessionSoFar {
  /** The user's session, with its sub-agents. */
  timeline: Timeline;
  /** The one among them that acts. Default: the user's. */
  acting?: Session;
}

/** A call, in the names of the tool vocabulary. */
export interface HookedCall {
  id: string;
  tool: string;
  input: Json;
  /** Why nothing can be told of what it does. */
  undecoded?: string;
  /** It is one of the runtime's own tools that change no files, and no event follows it. */
  bystander?: boolean;
  /** Absent on a runtime that reports the end of every call. */
  ifNoEnd?: UnendedCall;
}

/** What has become of a call whose end has not been reported when the same agent makes its next. */
export type UnendedCall = "running" | "ran" | "probably refused";

/** An empty answer leaves a call to the runtime's own permissions. */
export interface HookAnswer {
  /** Why the call may not run. */
  refusal?: string;
  /** For the model, with the call's result. At the end of a turn there is no result, and they go to the user. */
  notices?: string[];
  /** Why the turn may not end yet. The model is told, and goes on. */
  hold?: string;
  toUser?: string[];
}

/** The first refusal stands for all. */
export function joinAnswers(answers: HookAnswer[]): HookAnswer {
  return {
    refusal: answers.find(({ refusal }) => refusal)?.refusal,
    notices: answers.flatMap(({ notices = [] }) => notices),
    hold: answers.flatMap(({ hold }) => hold ?? []).join("\n\n") || undefined,
    toUser: answers.flatMap(({ toUser = [] }) => toUser),
  };
}

export type Hear = (event: HookEvent) => Promise<HookAnswer>;

/** What listeners need to know of the runtime that they hear. */
export interface HookSource {
  /** As conduct.yaml spells it. */
  runtime: string;
  /** Its default for `looking`, if that is not `free`. */
  looking?: Looking;
  /** Whether one process hears all of a session's events. Otherwise each event starts its own. */
  staysLoaded?: boolean;
  /** Whether its file tools take the parameters that Conduct adds, such as `mutation_class`. */
  extendsFileTools?: boolean;
  /** Asks the runtime about an agent. Gives nothing where the runtime does not answer. */
  recall?(agent: string, tool: string): Promise<Recalled | undefined>;
}

export interface Recalled {
  /** The agent that started this one. */
  parent?: string;
  /** Of its last successful call of the tool. */
  input?: Json;
}
