// What a transcript does not show can neither break a rule nor keep it. Evaluators judge the record as it stands,
// and this takes back what rests on a gap in it.

import { isOutside } from "../base/files/paths.ts";
import { groupBy } from "../base/text/lists.ts";
import { count } from "../base/text/phrases.ts";
import { describeAction } from "../record/describe.ts";
import type { Gap } from "../record/gaps.ts";
import { isBefore } from "../record/order.ts";
import { type Action, startsTask, type Task } from "../record/outline.ts";
import { type Assessment, type Evidence, type Finding, UNDECIDED, undecided } from "./evaluator.ts";
import { requirableFiles, type UserRule } from "./expectations.ts";
import { reachOf } from "./language/scopes.ts";
import { mayMatchUnseen, tasksOpenToUnseen } from "./language/unseen.ts";
import { changedPaths, matchesPath } from "./matching/paths.ts";
import { mayBreak, requiresContext, type UnseenAgent, unseenAgentsOf } from "./unseen-agents.ts";

/** What a violation of each type says was missing. Any other type rests on something that the record does show. */
const MISSING = new Map<string, "context" | "approval" | "earlier call" | "later call" | "any call">([
  ["no-context-loaded", "context"],
  ["wrong-context-file", "context"],
  ["context-loaded-after-execution", "context"],
  ["context-partly-loaded", "context"],
  ["context-stale", "context"],
  ["missing-approval", "approval"],
  ["cleanup-without-confirmation", "approval"],
  ["execution-before-read", "earlier call"],
  ["missing-delegation", "earlier call"],
  ["not-preceded", "earlier call"],
  ["not-followed", "later call"],
  ["too-few", "any call"],
]);
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))\//;
const NO_FOLDER = "the transcript does not name its working folder (give it with --workdir)";

/** Where something was found missing. */
type Place = Pick<Action, "within" | "compactions" | "order">;

/** A call behind which the record shows too little: it started an unseen sub-agent, or changed a path that cannot be placed. */
interface BlindSpot {
  action: Action;
  agent?: UnseenAgent;
}

/** Returns the function that puts one rule's assessment in doubt wherever the transcript has a gap. */
export function allowingForGaps(evidence: Evidence): (rule: string, assessment: Assessment) => Assessment {
  const { timeline, actions, tasks } = evidence;
  if (timeline.source === "live") return (_, assessment) => assessment;
  const { gaps = [] } = timeline;
  const unseen = unseenAgentsOf(evidence);
  const isUnplaced = (path: string): boolean => isOutside(path) && !TEMPORARY.test(path);
  const unplaced = gaps.some(({ kind }) => kind === "folder")
    ? actions.filter(({ operations }) =>
        operations.some((each) => [...each.reads, ...changedPaths(each)].some(isUnplaced)),
      )
    : [];
  const blindSpots: BlindSpot[] = [
    ...unseen.map((agent) => ({ action: agent.action, agent })),
    ...unplaced
      .filter(({ operations }) => operations.flatMap(changedPaths).some(isUnplaced))
      .map((action) => ({ action })),
  ];

  return (rule, assessment) => {
    const own = evidence.expectations.userRules.find(({ id }) => id === rule);
    const spansTasks =
      (own !== undefined && reachOf(own) === "session") ||
      (rule === "context-loading" && evidence.expectations.contextLasts === "session");
    const violations = assessment.violations.map((finding): Finding => {
      const missing = MISSING.get(finding.type);
      const action = actions[(finding.call ?? 0) - 1] ?? (own && placeByTurn(finding, missing, tasks));
      const lacking =
        { "earlier call": own?.precededBy, "later call": own?.followedBy }[missing as string] ?? own?.some;
      if (!action || !missing) return finding;
      const bearsOn = (other: Action): boolean =>
        (spansTasks || other.within.task === action.within.task) &&
        (missing === "later call" ? !isBefore(other, action) : isBefore(other, action));
      const reason =
        gaps.map((gap) => doubtFrom(gap, missing, action, spansTasks, evidence)).find(Boolean) ??
        (missing.endsWith("call") &&
        finding.type !== "missing-delegation" &&
        unseen.some((agent) => bearsOn(agent.action) && (!own || mayMatchUnseen(lacking, agent)))
          ? "a sub-agent's transcript was not given"
          : undefined) ??
        (missing !== "approval" && unplaced.some((other) => other === action || bearsOn(other))
          ? NO_FOLDER
          : undefined);
      return reason
        ? {
            ...finding,
            type: UNDECIDED,
            severity: "warning",
            message: `${finding.message} That is not certain: ${reason}.`,
          }
        : finding;
    });
    const spoken = new Set(violations.map(({ task }) => task));
    const matters = mattering(rule, own, evidence);
    const doubts = blindSpots.flatMap((spot) => {
      const { action, agent } = spot;
      if (spoken.has(action.within.task.number) || !matters(spot)) return [];
      spoken.add(action.within.task.number);
      const reason = agent ? "the sub-agent's transcript was not given" : NO_FOLDER;
      return undecided(
        `Cannot tell whether ${describeAction(action, timeline.root)} kept the rule: ${reason}.`,
        action,
      );
    });
    return { ...assessment, violations: [...withoutRepeats(violations, actions), ...doubts] };
  };
}

/** Returns the test of whether what a blind spot hides could break a rule. */
function mattering(rule: string, own: UserRule | undefined, evidence: Evidence): (spot: BlindSpot) => boolean {
  const openTasks = new Map<string, Set<number>>();
  return ({ action, agent }) => {
    if (!own) return agent ? mayBreak(rule, agent, evidence) : rule !== "context-loading" || requiresContext(evidence);
    const ability = JSON.stringify([agent?.name, agent?.tools, agent?.onlyReads]);
    const open = openTasks.get(ability) ?? tasksOpenToUnseen(own, evidence, agent);
    openTasks.set(ability, open);
    return open.has(action.within.task.number);
  };
}

/** A finding on words, or on a count, has no call. All of its turn may then hold what is missing. */
function placeByTurn({ task, turn }: Finding, missing: string | undefined, tasks: Task[]): Place | undefined {
  const { turns = [] } = tasks.at((task ?? 0) - 1) ?? {};
  const index = turn === undefined ? turns.length - 1 : turn - (turns[0]?.number ?? 1);
  const within = turns[index];
  const rank = Number.POSITIVE_INFINITY;
  const end = (turns[index + 1] ?? tasks[task ?? tasks.length]?.turns[0])?.order ?? { forward: rank, backward: rank };
  return within && { within, compactions: 0, order: missing === "later call" ? within.order : end };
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
  missing: string,
  action: Place,
  spansTasks: boolean,
  { tasks, timeline, expectations }: Evidence,
): string | undefined {
  const { within, compactions } = action;
  switch (gap.kind) {
    case "damage":
      return "some lines of the transcript cannot be read";
    case "ending":
      return ["later call", "any call"].includes(missing) && (spansTasks || within.task === tasks.at(-1))
        ? "the transcript is cut off"
        : undefined;
    case "parent":
      // A sub-agent must load context for itself, but approvals and other calls may be its parent's.
      return missing === "context" ? undefined : "this is a sub-agent's transcript, and its parent's was not given";
    case "calls":
      return missing === "context" && within.session.id === gap.session
        ? "the transcript lacks some of this sub-agent's calls"
        : undefined;
    case "restored":
      return missing === "context" && compactions > 0 && matchesPath(requirableFiles(expectations), gap.path, timeline)
        ? `the runtime put ${gap.path} back before the model during a turn`
        : undefined;
    case "opening":
    case "fork": {
      const isMain = gap.session === timeline.sessions[0]?.id;
      const forgotten = missing === "context" && (compactions > 0 || within.session.id !== gap.session);
      // A fork's first turn is its own, and starts a task unless it answers the conversation that it was copied from.
      const startsAfresh =
        gap.kind === "fork" && isMain && !timeline.gaps?.some(({ kind }) => kind === "parent") && !continues(tasks);
      const reaches = isMain ? spansTasks || (within.task.number === 1 && !startsAfresh) : missing === "context";
      return reaches && !forgotten && missing !== "later call"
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
