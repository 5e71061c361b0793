// How the guard's refusals and the user's waivers bear on a rule, in a test, an audit and the guard itself.
import { describeAction } from "../../record/describe.ts";
import { stoppedFor, waivedBy } from "../../record/guard-marks.ts";
import type { Call, Timeline } from "../../record/timeline.ts";
import { UNOFFERED } from "../../record/tools.ts";
import { Assessor, evidenceOf } from "../assessor.ts";
import type { Assessment, Evaluator, Evidence } from "../evaluator.ts";
import { matchersOf } from "../language/clauses.ts";

/** Like `assessor.assess`, but a call that the guard stopped breaks nothing, and nor does a task with a waiver. */
export function allowingForGuard(assessor: Assessor, evidence: Evidence): (evaluator: Evaluator) => Assessment {
  const { timeline, expectations, actions, tasks } = evidence;
  const stops = actions.filter(({ call }) => stoppedFor(call).length > 0);
  const waivers = tasks.flatMap(({ number, turns }) =>
    turns.flatMap(({ said }) => waivedBy(said?.text ?? "").map((rule) => ({ rule, task: number }))),
  );
  if (stops.length + waivers.length === 0) return (evaluator) => assessor.assess(evaluator);

  // Some rules report only a task's first offence, so a stopped call would hide the next try.
  const blind = stops.length > 0 ? new Assessor(evidenceOf(withCalls(timeline, blanked), expectations)) : assessor;
  return (evaluator) => {
    const written = expectations.userRules.find(({ id }) => id === evaluator.rule);
    const stopped = stops.filter(({ call }) => stoppedFor(call).includes(evaluator.rule));
    const seesRefusals = written && matchersOf(written).some((matcher) => "refused" in matcher);
    const isBlind = (written?.guard !== undefined || stopped.length > 0) && !seesRefusals;
    const { violations, notes = [], ...rest } = (isBlind ? blind : assessor).assess(evaluator);
    const waived = waivers.filter(({ rule }) => rule === evaluator.rule.toLowerCase()).map(({ task }) => task);
    return {
      ...rest,
      violations: violations.filter(({ task }) => (task === undefined ? waived.length === 0 : !waived.includes(task))),
      tasks: rest.tasks.filter((task) => !waived.includes(task)),
      stopped: stopped.map(({ number }) => number),
      notes: [
        ...notes,
        ...stopped.map((action) => `Stopped: ${describeAction(action, timeline.root)}`),
        ...waived.map((task) => `Waived: the user allowed it in task ${task}`),
      ],
    };
  };
}

/** It keeps the call's place, and so every other call's number. */
function blanked(call: Call): Call {
  if (stoppedFor(call).length === 0) return call;
  return { id: call.id, tool: UNOFFERED, input: {}, status: "refused", output: call.output };
}

export function withCalls(timeline: Timeline, change: (call: Call) => Call): Timeline {
  const sessions = timeline.sessions.map((session) => ({
    ...session,
    turns: session.turns.map((turn) => ({
      ...turn,
      steps: turn.steps.map((step) => ({ ...step, calls: step.calls.map(change) })),
    })),
  }));
  return { ...timeline, sessions };
}
