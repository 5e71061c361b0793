// Which skills an agent reached for. Unlike a `skill` matcher, this does not ask whether it read all of one.
import { posix } from "node:path";
import type { Action } from "../../record/outline.ts";
import { subjectOf, toolOf } from "../../record/tools.ts";
import { type Evidence, type Finding, violation } from "../evaluator.ts";
import { eventsOf } from "../language/events.ts";
import { namesSkill } from "../matching/skills.ts";

export const SKILL_MISSED = "skill-missed";
export const FALSE_TRIGGER = "false-trigger";

export function skillsTakenBy({ call, operations }: Action): string[] {
  if (toolOf(call.tool).starts === "skill") return [(subjectOf(call) ?? "").replace(/^\//, "")];
  const shown = operations.flatMap(({ command, prints, reads }) =>
    command ? prints.map(({ path }) => path) : toolOf(call.tool).reads === "file" ? reads : [],
  );
  const folders = shown.filter((path) => posix.basename(path) === "SKILL.md").map(posix.dirname);
  return [...new Set(folders.filter((folder) => folder !== ".").map((folder) => posix.basename(folder)))];
}

export function judgeTrigger(skills: string[], wanted: boolean, evidence: Evidence): Finding[] {
  const actions = eventsOf(evidence, evidence.timeline.root).flatMap(({ action, words, hook }) =>
    action && !words && !hook ? action : [],
  );
  const taken = [...new Set(actions.flatMap(skillsTakenBy))];
  const own = taken.filter((skill) => skills.length === 0 || namesSkill(skills, skill));
  if (wanted === own.length > 0) return [];
  if (!wanted)
    return [
      { ...violation(FALSE_TRIGGER, `The agent took the skill ${own.join(" and ")}, and should not.`), skills: own },
    ];
  const instead = taken.length > 0 ? `it took ${taken.join(" and ")}` : "it went on without one";
  const message = `Expected the agent to take ${skills.length === 1 ? `the skill ${skills[0]}` : "one of the skills"}, but ${instead}.`;
  return [{ ...violation(SKILL_MISSED, message), skills: taken }];
}
