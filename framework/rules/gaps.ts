// Evaluators judge a transcript as it stands. Here a violation becomes undecided if a gap could hold what it lacks, and
// so does a task in which a blind spot could hide a violation.

import { groupBy } from "../base/text/lists.ts";
import { count } from "../base/text/phrases.ts";
import { describeAction } from "../record/describe.ts";
import { startsTask } from "../record/dialogue.ts";
import type { Gap } from "../record/gaps.ts";
import { isBefore } from "../record/order.ts";
import type { Action, Task } from "../record/outline.ts";
import { unplacedCalls, unseenAgentsOf } from "./blind-spots.ts";
import {
  type Assessment,
  type BlindSpot,
  type Evaluator,
  type Evidence,
  type Finding,
  type Lack,
  UNDECIDED,
  undecided,
  withDoubt,
} from "./evaluator.ts";
import { requirableFiles } from "./expectations.ts";
import { mayMatchUnseen } from "./language/unseen.ts";
import { changedPaths, matchesPath } from "./matching/paths.ts";

const NO_FOLDER = "the transcript does not name its working folder (give it with --workdir)";

/** Where something was found lacking. */
type Place = Pick<Action, "within" | "compactions" | "order">;

export class Gaps {
  readonly #evidence: Evidence;
  readonly #unseen: BlindSpot[];
  readonly #unplaced: Action[];
  readonly #blindSpots: BlindSpot[];

  constructor(evidence: Evidence) {
    this.#evidence = evidence;
    this.#unseen = evidence.timeline.source === "live" ? [] : unseenAgentsOf(evidence);
    this.#unplaced = unplacedCalls(evidence, (operation) => [...operation.reads, ...changedPaths(operation)]);
    this.#blindSpots = [...this.#unseen, ...unplacedCalls(evidence, changedPaths).map((action) => ({ action }))];
  }

  /** A rule's assessment, with the doubts that the gaps raise. A live run has none. */
  allowFor(evaluator: Evaluator, assessment: Assessment): Assessment {
    const { timeline, actions } = this.#evidence;
    const violations = assessment.violations.map((finding) => this.#reconsider(finding));
    if (timeline.source === "live") return { ...assessment, violations };
    const reported = new Set(violations.map(({ task }) => task));
    const doubts = this.#blindSpots.flatMap((spot) => {
      const { action, agent } = spot;
      const task = action.within.task.number;
      if (reported.has(task) || !(evaluator.mayBeBrokenBy?.(spot, this.#evidence) ?? true)) return [];
      reported.add(task);
      const reason = agent ? "the sub-agent's transcript was not given" : NO_FOLDER;
      return undecided(
        `Cannot tell whether ${describeAction(action, timeline.root)} kept the rule: ${reason}.`,
        action,
      );
    });
    return { ...assessment, violations: [...withoutRepeats(violations, actions), ...doubts] };
  }

  /** What a finding lacks has served its purpose here, and is no part of the verdict. */
  #reconsider({ lacks, within, matching, after, ...finding }: Finding): Finding {
    if (!lacks || finding.type === UNDECIDED) return finding;
    const { actions, tasks } = this.#evidence;
    const place = actions[(finding.call ?? 0) - 1] ?? placeByTurn(finding, lacks, tasks);
    const lack: Lack = { lacks, matching, after, within: within ?? (finding.task === undefined ? "session" : "task") };
    const reason = place && this.#reasonToDoubt(lack, place);
    return reason ? { ...finding, ...undecided(withDoubt(finding.message, reason)) } : finding;
  }

  #reasonToDoubt(lack: Lack, place: Place): string | undefined {
    const { lacks, within, matching = {} } = lack;
    const fromGap = this.#evidence.timeline.gaps
      ?.map((gap) => doubtFrom(gap, lack, place, this.#evidence))
      .find(Boolean);
    if (fromGap || lacks === "approval") return fromGap;
    const couldSupply = (other: Action): boolean => {
      if (within === "task" && other.within.task !== place.within.task) return false;
      return lacks === "any call" || (lacks === "later call" ? !isBefore(other, place) : isBefore(other, place));
    };
    // What a sub-agent reads is not context for its parent.
    const cutoff = this.#evidence.actions[(lack.after ?? 0) - 1];
    const suppliers =
      lacks === "context" ? [] : this.#unseen.filter(({ action }) => !cutoff || !endedBefore(action, cutoff));
    if (suppliers.some(({ action, agent }) => couldSupply(action) && mayMatchUnseen(matching, agent)))
      return "a sub-agent's transcript was not given";
    return this.#unplaced.some((other) => other === place || couldSupply(other)) ? NO_FOLDER : undefined;
  }
}

function endedBefore({ call, order, learnedAt }: Action, later: Action): boolean {
  const end = call.background ? learnedAt : order;
  return end !== undefined && isBefore({ order: end }, later);
}

/** A finding on words, or on a count, has no call. All of its turn may then hold what it lacks. */
function placeByTurn({ task, turn }: Finding, lacks: Lack["lacks"], tasks: Task[]): Place | undefined {
  const { turns = [] } = tasks.at((task ?? 0) - 1) ?? {};
  const index = turn === undefined ? turns.length - 1 : turn - (turns[0]?.number ?? 1);
  const within = turns[index];
  const rank = Number.POSITIVE_INFINITY;
  const end = (turns[index + 1] ?? tasks[task ?? tasks.length]?.turns[0])?.order ?? { forward: rank, backward: rank };
  return within && { within, compactions: 0, order: lacks === "later call" ? within.order : end };
}

/** A task may call a tool that cannot be decoded many times. One finding says so for all of those calls. */
function withoutRepeats(findings: Finding[], actions: Action[]): Finding[] {
  const keyOf = (finding: Finding): unknown => {
    const reason = finding.type === UNDECIDED && actions[(finding.call ?? 0) - 1]?.call.undecoded;
    return reason ? `${finding.task} ${reason}` : finding;
  };
  return [...groupBy(findings, keyOf).values()].flatMap(([first, ...rest]) =>
    first && rest.length > 0
      ? { ...first, message: `${first.message} The same goes for ${count(rest.length, "later call")}.` }
      : (first ?? []),
  );
}

function doubtFrom(
  gap: Gap,
  lack: Lack,
  { within, compactions }: Place,
  { tasks, timeline, expectations }: Evidence,
): string | undefined {
  const { lacks } = lack;
  const spansTasks = lack.within === "session";
  switch (gap.kind) {
    case "damage":
      return "some lines of the transcript cannot be read";
    case "ending":
      return ["later call", "any call"].includes(lacks) && (spansTasks || within.task === tasks.at(-1))
        ? "the transcript is cut off"
        : undefined;
    case "parent":
      // A sub-agent must load context for itself, but approvals and other calls may be its parent's.
      return lacks === "context" ? undefined : "this is a sub-agent's transcript, and its parent's was not given";
    case "calls":
      return lacks === "context" && within.session.id === gap.session
        ? "the transcript lacks some of this sub-agent's calls"
        : undefined;
    case "restored":
      return lacks === "context" && compactions > 0 && matchesPath(requirableFiles(expectations), gap.path, timeline)
        ? `the runtime put ${gap.path} back before the model during a turn`
        : undefined;
    case "opening":
    case "fork": {
      const isMain = gap.session === timeline.sessions[0]?.id;
      const forgotten = lacks === "context" && (compactions > 0 || within.session.id !== gap.session);
      // A fork's first turn is its own, and starts a task unless it answers the conversation that it was copied from.
      const startsAfresh =
        gap.kind === "fork" && isMain && !timeline.gaps?.some(({ kind }) => kind === "parent") && !continues(tasks);
      const reaches = isMain ? spansTasks || (within.task.number === 1 && !startsAfresh) : lacks === "context";
      return reaches && !forgotten && lacks !== "later call"
        ? "the conversation began before the transcript does"
        : undefined;
    }
    default:
      return undefined;
  }
}

function continues([first]: Evidence["tasks"]): boolean {
  const [opening] = first?.turns ?? [];
  return opening !== undefined && !startsTask(opening.turn, opening.notes);
}
