// The matcher key `hook`.
import { listOf } from "../../base/text/lists.ts";
import { BEFORE_CALL, type HookRun } from "../../record/hook-runs.ts";
import type { Order } from "../../record/order.ts";
import type { Outline } from "../../record/outline.ts";
import type { Timeline } from "../../record/timeline.ts";
import { all, any, type Match, negate } from "../matching/match.ts";
import type { Matcher } from "./schema.ts";
import { containsText } from "./text-patterns.ts";
import type { TimelineEvent } from "./timeline-event.ts";

const OPENS_TURN = ["SessionStart", "UserPromptSubmit"];
const BEFORE_CALLS = [BEFORE_CALL, "PermissionRequest"];

/** A call's hooks stand just before or after it. Any other opens or closes its turn. */
export function hookEvents({ actions, turns, steps }: Outline): TimelineEvent[] {
  const ends = new Map<unknown, Order>(turns.map((turn) => [turn, turn.order]));
  for (const { within, order } of [...steps, ...actions]) {
    const { forward = 0, backward = 0 } = ends.get(within) ?? {};
    ends.set(within, { forward: Math.max(forward, order.forward), backward: Math.max(backward, order.backward) });
  }
  return [
    ...actions.flatMap((action) =>
      (action.call.hooks ?? []).map((hook) => {
        const { within, step, order } = action;
        return { hook, action, within, step, order: shifted(order, BEFORE_CALLS.includes(hook.event) ? -0.25 : 0.25) };
      }),
    ),
    ...turns.flatMap((within) =>
      (within.turn.hooks ?? []).map((hook) => {
        const end = ends.get(within) ?? within.order;
        return {
          hook,
          within,
          order: OPENS_TURN.includes(hook.event) ? shifted(within.order, 0.25) : shifted(end, 0.6),
        };
      }),
    ),
  ];
}

/** `matchesCall` tries the matcher's other keys on the call that the hook ran for. */
export function matchHook(
  matcher: Matcher,
  event: TimelineEvent,
  timeline: Timeline,
  matchesCall: (keys: Matcher) => Match,
): Match {
  const { hook: run, words } = event;
  if (!run)
    return timeline.source !== "live" && words?.userSays !== undefined && "a transcript does not show its hooks' runs";
  const { hook = true, ok, refused, output, not, ...ofCall } = matcher;
  return all([
    isNamed(run, hook),
    ok === undefined || ok === (run.outcome === "ok"),
    refused === undefined || refused === (run.outcome === "blocked"),
    output === undefined || containsText(run.output ?? "", output),
    Object.keys(ofCall).length === 0 || matchesCall(ofCall),
    negate(any(listOf(not).map((other) => matchHook(other, event, timeline, matchesCall)))),
  ]);
}

function isNamed({ event, command }: HookRun, pattern: NonNullable<Matcher["hook"]>): Match {
  if (containsText(event, pattern)) return true;
  return command === undefined ? "the runtime does not say which hook it was" : containsText(command, pattern);
}

function shifted({ forward, backward }: Order, by: number): Order {
  return { forward: forward + by, backward: backward + by };
}
