// A skill is loaded when its whole text reaches the model, as a context file is.
import { posix } from "node:path";
import { matchesWildcard } from "../../base/text/patterns.ts";
import { selects } from "../../base/text/selection.ts";
import { isGlob } from "../../record/shell/globs.ts";
import { printedBy, WHOLE_FILE } from "../../record/shell/printing.ts";
import { subjectOf, toolOf } from "../../record/tools.ts";
import { viewsBy } from "../built-in/context-loading/file-views.ts";
import { type Reading, withView } from "../built-in/context-loading/reading-log.ts";
import { any, type Candidate, type Match } from "./match.ts";
import { realPathOf } from "./paths.ts";

const SKILL_FILE = /(?:^|\/)SKILL\.md$/i;

export function loadsSkill(names: string | string[], candidate: Candidate): Match {
  const { call } = candidate.action;
  if (toolOf(call.tool).starts === "skill") return namesSkill(names, (subjectOf(call) ?? "").replace(/^\//, ""));
  const { command, prints, reads, mayRead } = candidate.operation;
  const shown = command ? prints.map(({ path }) => path) : toolOf(call.tool).reads === "file" ? reads : [];
  const unknown = "the record does not show whose SKILL.md it read";
  const loads = shown
    .filter((path) => SKILL_FILE.test(path))
    .map((path) => {
      const folder = posix.basename(posix.dirname(path));
      if (isGlob(folder)) return showsAllOf(path, candidate) && unknown;
      return namesSkill(names, folder) && showsAllOf(path, candidate);
    });
  const isOpen = mayRead.some((path) => SKILL_FILE.test(path)) && command && printedBy(command);
  return any([...loads, Boolean(isOpen) && unknown]);
}

/** Whether a call asks for the whole of a file, or shows the last part that its session had not seen during the task. */
function showsAllOf(path: string, { action, operation, timeline }: Candidate): Match {
  const { call, within } = action;
  const asksForAll = operation.command
    ? operation.prints.some(
        ({ path: each, lines }) => each === path && lines.start === 1 && lines.end === WHOLE_FILE.end,
      )
    : !call.shown && call.input.limit === undefined && call.input.offset === undefined;
  if (asksForAll && !call.truncated) return true;
  const file = realPathOf(path, timeline);
  const earlier = within.task.actions.filter(
    (each) => each.number < action.number && each.within.session === within.session,
  );
  let reading: Reading | undefined;
  for (const view of [...earlier, action].flatMap((each) => viewsBy(each, timeline))) {
    // After a whole reading, another starts afresh.
    const isOver = reading?.completedBy && reading.completedBy.action !== view.action;
    if (view.file === file) reading = withView(isOver ? undefined : reading, view);
  }
  if (reading?.completedBy) return reading.completedBy.action === action;
  return (reading?.doubtful?.action === action && reading.doubtful.doubt) || false;
}

/** A plugin's skill goes by PLUGIN:NAME, and by its name alone, which is all that some runtimes know of it. */
export function namesSkill(names: string | string[], skill: string): boolean {
  const spellings = [skill, skill.replace(/^.*:/, "")].map((each) => each.toLowerCase());
  const fits = (name: string): boolean =>
    spellings.some((each) => matchesWildcard(each, name)) || name.endsWith(`:${skill.toLowerCase()}`);
  return selects(names, (name) => fits(name.toLowerCase()));
}
