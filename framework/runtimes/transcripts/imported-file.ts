import type { Gap } from "../../record/gaps.ts";
import type { Call, Looking, Offer, Session, Step, Turn } from "../../record/timeline.ts";
import { runsCommands, startsAgent } from "../../record/tools.ts";
import { isFromAgent } from "./speakers.ts";

/** What one transcript file holds, in the timeline's words. */
export interface ImportedFile {
  format: string;
  /** The working folder, if the file names it. */
  root?: string;
  /** The file's own session, then those of any sub-agents that it holds. */
  sessions: [Session, ...Session[]];
  /** The session that started it, when it is a sub-agent's. */
  parent?: string;
  /** Set where the format does not say whether a file is a sub-agent's. */
  parentUnstated?: boolean;
  /** Its calls that start sub-agents without saying which. They take those that no other call claims. */
  unnamedStarts?: Call[];
  /** The paths by which it refers to its sub-agents, each also the id of that session. */
  childFiles?: string[];
  /** The path of the file in which its own session goes on, which is also that file's session's id. */
  continuedIn?: string;
  /** The shell of its commands, when the working folder is on Windows. */
  windowsShell?: string;
  /** Files that it refers to which are the runtime's own work, and no transcripts to judge. */
  auxiliary?: string[];
  /** What its runtime offers, as far as the format tells. */
  offer?: Offer;
  /** Its runtime's default, if that is not `free`. */
  looking?: Looking;
  gaps: Gap[];
}

/** Stands for the user's words where a transcript starts after them. */
export const UNRECORDED_TURN = "(The transcript starts after this turn began.)";

/** Collects a session from records that come in order. */
export class SessionBuilder {
  readonly session: Session;
  readonly gaps: Gap[] = [];
  readonly #calls = new Map<string, Call>();
  /** The background calls whose results have come since the last step. */
  readonly #learned: string[] = [];

  constructor(id: string, agent?: string) {
    this.session = { id, agent, turns: [] };
  }

  get lastTurn(): Turn | undefined {
    return this.session.turns.at(-1);
  }

  get callCount(): number {
    return this.#calls.size;
  }

  startTurn(text: string): Turn {
    const turn: Turn = { text, steps: [] };
    this.session.turns.push(turn);
    return turn;
  }

  /** Another agent's message starts no turn, unless it opens the session. */
  hear(text: string, fromAgent: boolean = isFromAgent(text)): void {
    if (!fromAgent) this.startTurn(text);
    else if (!this.lastTurn) this.startTurn(text).from = "agent";
  }

  startStep(startedAt?: number): Step {
    if (!this.lastTurn) this.gaps.push({ kind: "opening", session: this.session.id });
    const step: Step = { text: "", calls: [] };
    if (startedAt !== undefined) step.startedAt = startedAt;
    if (this.#learned.length > 0) step.learned = this.#learned.splice(0);
    (this.lastTurn ?? this.startTurn(UNRECORDED_TURN)).steps.push(step);
    return step;
  }

  compact(): void {
    // A session that opens with a summary has no turn for it to interrupt yet.
    if (this.lastTurn) this.lastTurn.steps.push({ text: "", calls: [], compaction: true });
    else this.gaps.push({ kind: "fork", session: this.session.id });
  }

  /** The user took back the last `count` turns that still stood. What they did stays on record. */
  rewind(count: number): void {
    const { turns } = this.session;
    const standing = turns.filter(({ forgottenFrom }) => forgottenFrom === undefined);
    for (const turn of standing.slice(Math.max(standing.length - count, 0))) turn.forgottenFrom = turns.length;
  }

  /** Files whose text every request carries. Those that come once work has begun were not there for all of it. */
  addInstructions(paths: string[]): void {
    if (this.callCount === 0)
      this.session.instructions = [...new Set([...(this.session.instructions ?? []), ...paths])];
  }

  addCall(step: Step, call: Call): void {
    step.calls.push(call);
    this.#calls.set(call.id, call);
  }

  /** A background call's result has reached the model, which has it from its next step on. */
  learn(call: Call): void {
    if (call.background) this.#learned.push(call.id);
  }

  call(id: unknown): Call | undefined {
    return typeof id === "string" ? this.#calls.get(id) : undefined;
  }
}

/** Notes the model that took a step of a session's last turn. */
export function answeredBy(session: Session, model: string | undefined): void {
  session.model ??= model;
  const turn = session.turns.at(-1);
  if (turn && model !== undefined && model !== session.model) turn.model = model;
}

/** The calls by which a session starts or resumes sub-agents. */
export function delegationsOf({ turns }: Session): Call[] {
  const calls = turns.flatMap(({ steps }) => steps.flatMap((step) => step.calls));
  return calls.filter(
    ({ tool, status, session }) => (startsAgent(tool) || session !== undefined) && status !== "refused",
  );
}

export function addText(step: Step, text: string | undefined): void {
  if (text) step.text += step.text ? `\n${text}` : text;
}

export function exitWith(call: Call, exitCode: number): void {
  call.status = exitCode === 0 ? "ok" : "failed";
  if (runsCommands(call.tool)) call.exitCode = exitCode;
}
