import { isWithin } from "../../../base/files/paths.ts";
import { isBefore } from "../../../record/order.ts";
import type { Task } from "../../../record/outline.ts";
import { type Assessment, type Evaluator, type Evidence, type Finding, type Link, violation } from "../../evaluator.ts";
import { CONTEXT_FOLDER, requirableFiles } from "../../expectations.ts";
import { realPathOf } from "../../matching/paths.ts";
import { diagnose } from "./diagnosis.ts";
import { type FileView, fileViewsOf } from "./file-views.ts";
import { type Reading, ReadingLog } from "./reading-log.ts";
import { type Requirement, requirementsOf } from "./requirements.ts";

/** The model had the whole required file in front of it when it chose to act, loaded during this task. */
export const contextLoading: Evaluator = {
  rule: "context-loading",
  mayBeBrokenBy: ({ agent }, { expectations }) =>
    requirableFiles(expectations).length > 0 && (!agent || agent.mayExecute),
  evaluate(evidence: Evidence): Assessment {
    if (!asksForContext(evidence)) return { violations: [], notes: [], links: [], tasks: [] };
    const log = new ReadingLog(fileViewsOf(evidence), evidence.expectations.contextLasts);
    const violations: Finding[] = [];
    const notes: string[] = [];
    const links = new Map<string, Link>();
    const tasks = new Set<number>();
    const reported = new Set<string>();

    for (const requirement of requirementsOf(evidence)) {
      const { task, action, files, doubt } = requirement;
      const deadline = action ?? requirement.answer;
      const readings = readingsFor(requirement, log, evidence);
      const load = readings
        .map(({ completedBy }) => completedBy)
        .find((view) => view && (!deadline || isBefore(view, deadline)));
      if (load && doubt) continue;
      tasks.add(task.number);
      if (load?.action && action)
        links.set(`${load.action.number} ${action.number}`, { from: load.action.number, to: action.number });
      // A task that misses a file misses it once, however many calls follow.
      const key = [
        task.number,
        action?.within.session.id,
        action?.compactions,
        Boolean(load),
        Boolean(doubt),
        ...files,
      ].join("\0");
      if (reported.has(key)) continue;
      reported.add(key);
      if (load) notes.push(...describeLoad(load, requirement, evidence));
      else violations.push(diagnose(requirement, readings, log, evidence));
    }

    const expecting = evidence.tasks.filter(({ turns }) => turns.some(({ notes: said }) => said.expectContext));
    const groups = [
      ...expecting.map((task) => [task]),
      ...(evidence.expectations.behavior.requiresContext ? [evidence.tasks] : []),
    ];
    const faulted = new Set(violations.map(({ task }) => task));
    for (const group of groups) {
      const last = group.at(-1);
      if (!last) continue;
      tasks.add(last.number);
      if (loadsAnyContext(group, log, evidence) || group.some(({ number }) => faulted.has(number))) continue;
      faulted.add(last.number);
      const message = `Expected some file of ${CONTEXT_FOLDER} to be loaded by the end of turn ${last.turns.at(-1)?.number}, but none was.`;
      const within = group.length > 1 ? "session" : evidence.expectations.contextLasts;
      violations.push(violation("no-context-loaded", message, last, { lacks: "context", within }));
    }
    return { violations, notes, links: [...links.values()], tasks: [...tasks] };
  },
};

/** The rule is always on, and many projects have no context file. */
function asksForContext({ expectations }: Evidence): boolean {
  const { prompts, behavior, expectedContext } = expectations;
  const isDeclared =
    behavior.requiresContext || expectedContext || prompts.some((notes) => notes.expectContext || notes.context);
  return Boolean(isDeclared) || requirableFiles(expectations).length > 0;
}

function readingsFor({ files, task, action }: Requirement, log: ReadingLog, { timeline }: Evidence): Reading[] {
  // Where the task executes nothing, a reading from any of its turns may do.
  const own = action
    ? []
    : [
        ...task.turns.map((within) => ({ within, compactions: within.compactions })),
        ...task.actions.filter(({ within }) => !within.parent),
      ];
  const places = action ? [action] : own;
  return [
    ...new Set(
      files.flatMap((file) => places.flatMap((place) => log.readingAt(place, realPathOf(file, timeline)) ?? [])),
    ),
  ];
}

function loadsAnyContext(tasks: Task[], log: ReadingLog, { timeline, expectations }: Evidence): boolean {
  const required = new Set(requirableFiles(expectations).map((file) => realPathOf(file, timeline)));
  const last = tasks.at(-1)?.number ?? 0;
  const numbers =
    expectations.contextLasts === "session"
      ? Array.from({ length: last }, (_, index) => index + 1)
      : tasks.map(({ number }) => number);
  return numbers.some((number) =>
    log.loadsIn(number).some(({ file }) => isWithin(file, CONTEXT_FOLDER) || required.has(file)),
  );
}

function describeLoad(load: FileView, { files, action }: Requirement, { timeline }: Evidence): string[] {
  const name = files.find((file) => realPathOf(file, timeline) === load.file);
  const loaded = `Loaded: ${name}${load.within.subagent ? ` (by sub-agent ${load.within.subagent})` : ""}`;
  if (!action) return [loaded, "Timing: Context loaded during the task, which executed nothing"];
  const lead = (action.call.startedAt ?? Number.NaN) - (load.action?.call.endedAt ?? Number.NaN);
  return [loaded, `Timing: Context loaded ${lead >= 0 ? `${lead}ms ` : ""}before execution`];
}
