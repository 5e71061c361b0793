import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { normalizePath } from "../base/files/paths.ts";
import { messageOf } from "../base/input/problem.ts";
import { effectsOf } from "../record/effects.ts";
import type { Intent } from "../record/intents.ts";
import { textInput } from "../record/timeline.ts";
import { isChangingTool, isFileTool, runsCommands } from "../record/tools.ts";
import { ChangeWatch, type Watched } from "./change-watch.ts";
import { LEDGER_FILE } from "./folder.ts";
import { Gatekeeper, NO_PLAIN_TEXT } from "./gatekeeper.ts";
import { planOf } from "./git/authorship.ts";
import { intentIfListed } from "./intents-file.ts";
import { recipientProblem } from "./ledger/recipients.ts";
import { isMutationClass } from "./ledger/record.ts";
import { followStashes, putBack, setAside } from "./ledger/set-aside.ts";
import type { Origin } from "./ledger/writer.ts";
import { readNotes } from "./local-state.ts";
import type { IntentOptions } from "./options.ts";
import { blockMessage, commandOnlyLooks } from "./policy.ts";
import { type Admission, Recorder } from "./recorder.ts";
import type { Choice } from "./selection.ts";
import { type TargetPlace, targetsOf } from "./targets.ts";
import { undoneBy } from "./undoing.ts";

/** A call that has set records aside for this many milliseconds is taken to have died. */
const LONGEST_CALL = 600_000;

/** A call as a runtime's hooks tell of it, in the words of the tool vocabulary. */
export interface GatedCall {
  tool: string;
  sessionID: string;
  callID: string;
  args: Record<string, unknown>;
}

export type CallKey = Pick<GatedCall, "sessionID" | "callID">;

/** The calls under way, as plain data. */
export interface OpenCalls {
  admitted: Map<string, Admission>;
  watched: Map<string, Watched>;
}

/** The gatekeeper's refusal of a call. */
export class Blocked extends Error {}

/** The gatekeeper and the ledger, around each call of a tool that can change files. Use one method at a time. */
export class Protocol {
  readonly #place: TargetPlace;
  readonly #options: IntentOptions;
  readonly #gatekeeper: Gatekeeper;
  readonly #recorder: Recorder;
  readonly #watch: ChangeWatch;
  readonly #admitted: Map<string, Admission>;

  constructor(
    place: TargetPlace,
    options: IntentOptions,
    calls: OpenCalls = { admitted: new Map(), watched: new Map() },
  ) {
    this.#place = place;
    this.#options = options;
    this.#gatekeeper = new Gatekeeper(place.root, { ...options, directory: place.directory });
    this.#recorder = new Recorder(place.repository, options, this.#gatekeeper);
    this.#watch = new ChangeWatch(place.repository, calls.watched);
    this.#admitted = calls.admitted;
  }

  /** Throws `Blocked` if the call may not run. */
  async before(call: GatedCall, choice: Choice | undefined): Promise<void> {
    const { root, directory, repository } = this.#place;
    const { tool, args } = call;
    const declared =
      isFileTool(tool) && args.mutation_class !== undefined ? args.mutation_class : choice?.mutationClass;
    const attempt = { tool, input: isFileTool(tool) ? { ...args, mutation_class: declared } : args };
    const effects = effectsOf(attempt, directory);
    const looks = runsCommands(tool) && commandOnlyLooks(effects);
    const warning = this.#judge(attempt, choice);
    const plan = planOf(effects, (path) => normalizePath(root, path, directory));
    const changesNothing = looks || (plan.git.brings && !plan.git.authors);
    const intent = this.#intentOf(choice, !changesNothing && this.#options.tracing !== false);
    const undone = isChangingTool(tool)
      ? undoneBy(attempt, effects, this.#place, readNotes(repository, "strays"))
      : new Set<string>();
    const key = keyOf(call);
    const usesGit = effects.operations.some(({ command }) => command?.program === "git");
    await putBack(repository, key, (age) => (usesGit && !looks) || age > LONGEST_CALL).catch(() => {});
    this.#admitted.set(key, {
      tool,
      intent,
      undone,
      warning,
      git: plan.git,
      intentId: choice?.intentId,
      stashes: plan.git.usesStash ? await repository.stashes() : undefined,
      mutationClass: isMutationClass(declared) ? declared : undefined,
      reqId: isFileTool(tool) ? textInput(attempt, "req_id") : undefined,
      ledgerSize: this.#ledgerSize(),
    });
    if (!looks) await this.#watch.start(key, tool, targetsOf(attempt, effects, this.#place), plan);
    // If this fails, the command still runs, and git itself complains of the uncommitted ledger.
    if (plan.git.needsCleanLedger) await setAside(repository, key, plan.git).catch(() => {});
  }

  /** Records what the call changed, and returns what the model should be told besides the tool's result. */
  async after(call: CallKey, origin: Pick<Origin, "runtime" | "model" | "reqId">): Promise<string[]> {
    const key = keyOf(call);
    const admission = this.#admitted.get(key);
    this.#admitted.delete(key);
    if (!admission) return [];
    const { tool, warning, git, stashes, ledgerSize } = admission;
    const notices = warning ? [warning] : [];
    try {
      if (stashes) await followStashes(this.#place.repository, key, stashes, git);
      await putBack(this.#place.repository, key, () => false);
      const seen = await this.#watch.finish(key);
      const usedGit = git.needsCleanLedger || (seen && seen.status.head !== seen.before.status.head);
      if (!warning && !usedGit && this.#ledgerSize() < ledgerSize && this.#noneSetAside())
        notices.push(`Intent warning (protected-path): this call removed records from ${LEDGER_FILE}. Tell the user.`);
      const by = {
        ...origin,
        tool,
        session: call.sessionID,
        call: call.callID,
        reqId: admission.reqId || origin.reqId,
      };
      if (seen) notices.push(...(await this.#recorder.record(admission, seen, { ...by, contributor: "ai" })));
    } catch (error) {
      notices.push(`The call ran, but is not recorded in ${LEDGER_FILE}: ${messageOf(error)}. Tell the user.`);
    }
    return notices;
  }

  /** For a call that never ran, or a file tool that failed. */
  forget(call: CallKey): Promise<void> {
    this.#admitted.delete(keyOf(call));
    this.#watch.forget(keyOf(call));
    return putBack(this.#place.repository, keyOf(call), () => false);
  }

  /** For a call that seems never to have run. If it ends after all, it is still recorded. */
  doubt(call: CallKey): Promise<void> {
    this.#watch.doubt(keyOf(call));
    return putBack(this.#place.repository, keyOf(call), () => false);
  }

  /** Returns the warning for a call that runs although it is wrong. */
  #judge(
    { tool, input }: { tool: string; input: Record<string, unknown> },
    choice: Choice | undefined,
  ): string | undefined {
    if (this.#options.gatekeeper === false) return undefined;
    // Where a runtime's file tools take no class, one that was never declared is derived afterwards.
    const classed = choice?.classIsOptional
      ? { ...input, mutation_class: input.mutation_class ?? "AST_REFACTOR" }
      : input;
    const decision = this.#gatekeeper.check(tool, classed, choice?.intentId);
    if (decision.allowed) return undefined;
    if (this.#options.mode !== "warn") throw new Blocked(blockMessage(decision.breach, decision.message));
    return `Intent warning (${decision.breach}), though the call ran: ${decision.message}`;
  }

  /** In any mode, a call is blocked that would have to be recorded under a sensitive intent in plain text. */
  #intentOf(choice: Choice | undefined, willRecord: boolean): Intent | undefined {
    let intent: Intent | undefined;
    let problem: string | undefined;
    try {
      intent = intentIfListed(this.#place.root, choice?.intentId);
      if (intent) problem = recipientProblem(intent);
      else if (choice?.sensitive) problem = `${choice.intentId} is sensitive, and the intents file no longer lists it.`;
    } catch (error) {
      problem = messageOf(error);
    }
    if (problem && willRecord) throw new Blocked(blockMessage("no-recipient", `${problem} ${NO_PLAIN_TEXT}`));
    return intent;
  }

  #noneSetAside(): boolean {
    return ![...this.#admitted.values()].some(({ git }) => git.needsCleanLedger);
  }

  /** Other processes may append at any time, so only a ledger that shrinks is a sign of the agent's doing. */
  #ledgerSize(): number {
    const ledger = join(this.#place.root, LEDGER_FILE);
    return existsSync(ledger) ? statSync(ledger).size : 0;
  }
}

export function keyOf({ sessionID, callID }: CallKey): string {
  return `${sessionID} ${callID}`;
}
