// What the guard does before a call, and at the end of a turn.

import { checkoutsFor } from "../../project/checkouts.ts";
import { callsOf, type Disk, emptyDisk, type Timeline } from "../../record/timeline.ts";
import type { Expectations } from "../../rules/expectations.ts";
import { concernsTurnEnd, objectionsTo, rulesConcernedBy } from "../../rules/guard/objections.ts";
import { type HookAnswer, type HookEvent, type HookedCall, joinAnswers } from "../../runtimes/hooks/events.ts";
import type { HostSetting } from "../listener.ts";
import { answerToCall, answerToTurnEnd } from "./answers.ts";
import { addCall, callAtHand, timelineOfOnly } from "./call-at-hand.ts";
import { rulesLeftOut, tellOnce } from "./faults.ts";
import { configuredRootFrom, GuardState, type SessionNotes } from "./state.ts";

const NO_RECORD =
  "Conduct's guard cannot read this session's transcript, so it keeps only the rules that need no history. Start a session that is saved to disk.";

interface Occasion {
  event: HookEvent;
  root: string;
  expectations: Expectations;
  disk: Disk;
}

export async function answerAsGuard(event: HookEvent, setting: HostSetting): Promise<HookAnswer> {
  const root = configuredRootFrom(setting.guard?.startedIn ?? setting.root) ?? setting.root;
  const state = new GuardState(root);
  let rules = state.rules();
  if (!rules) {
    await setting.guard?.compileRules(root);
    rules = state.rules();
  }
  if (!rules?.expectations) throw new Error(rules?.fault?.message ?? "its rules could not be stored");
  const { expectations, disk = emptyDisk(), fingerprints, leftOut = [] } = rules;
  const occasion = { event, root, expectations, disk };

  const before = state.notesOn(event.session);
  const isMain = event.agent === event.session;
  const notes = { turn: isMain ? event.turn : before.turn, fingerprints, holds: { ...before.holds } };
  const answer = event.call ? await beforeCall(occasion, event.call, setting) : await atTurnEnd(occasion, notes.holds);
  // A hold that is not on record could be repeated for ever, so this comes before the answer.
  if (JSON.stringify(notes) !== JSON.stringify(before)) state.saveNotes(event.session, notes);
  return joinAnswers([{ toUser: editsBetween(before, notes) }, rulesLeftOut(event.session, leftOut), answer]);
}

async function beforeCall(occasion: Occasion, hooked: HookedCall, { source }: HostSetting): Promise<HookAnswer> {
  const { event, root, expectations } = occasion;
  const directory = event.directory ?? root;
  let call = callAtHand(hooked, directory, directory);
  let timeline = onDisk(timelineOfOnly(call, directory, source.looking), occasion);
  const userRules = rulesConcernedBy(timeline, expectations);
  if (userRules.length === 0) return {};

  const soFar = await event.readSession?.();
  const hasRecord = soFar?.timeline.sessions[0]?.turns.length;
  if (hasRecord) {
    call = callAtHand(hooked, soFar.timeline.root, directory);
    addCall(soFar, call);
    timeline = onDisk(soFar.timeline, occasion);
  } else timeline.gaps = [{ kind: "opening", session: "session" }];
  const objections = objectionsTo(timeline, { ...expectations, userRules }, call);
  return joinAnswers([answerToCall(objections), hasRecord ? {} : tellOnce(event.session, "record", NO_RECORD)]);
}

async function atTurnEnd(occasion: Occasion, holds: Record<string, number>): Promise<HookAnswer> {
  const { event, expectations } = occasion;
  if (event.kind !== "turn-end" || event.unfinished || !concernsTurnEnd(expectations)) return {};
  const timeline = (await event.readSession?.())?.timeline;
  if (!timeline || hasWorkPending(timeline)) return {};
  const objections = objectionsTo(onDisk(timeline, occasion), expectations);
  return answerToTurnEnd(objections, timeline.sessions[0]?.turns.length ?? 0, holds);
}

/** A command or a sub-agent of this turn is still at work in the background. */
function hasWorkPending(timeline: Timeline): boolean {
  const [main, ...subAgents] = timeline.sessions;
  const ofTurn = main ? callsOf({ ...timeline, sessions: [{ ...main, turns: main.turns.slice(-1) }] }) : [];
  const isAtWork = (id: string | undefined): boolean =>
    subAgents.some((each) => each.id === id && each.turns.at(-1)?.steps.at(-1)?.calls.length !== 0);
  return ofTurn.some(({ background, status, session }) => background && (status === "unknown" || isAtWork(session)));
}

function onDisk(timeline: Timeline, { root, disk }: Occasion): Timeline {
  return { ...timeline, disk: { ...disk, checkouts: checkoutsFor(timeline, root) } };
}

/** Between two turns, it is the user who edits. */
function editsBetween({ turn, fingerprints = {} }: SessionNotes, now: SessionNotes): string[] {
  if (turn !== now.turn || !now.fingerprints) return [];
  const edited = Object.keys(fingerprints).filter((name) => fingerprints[name] !== now.fingerprints?.[name]);
  return edited.map((name) => `Conduct's guard: ${name} changed while the agent was at work. Check conduct.yaml.`);
}
