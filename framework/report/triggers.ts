// How often each skill was taken when it should be, and when it should not.
import { groupBy } from "../base/text/lists.ts";
import { FALSE_TRIGGER, SKILL_MISSED } from "../rules/exact/skill-choice.ts";
import type { Run, Trial } from "../store/run.ts";
import { type Block, table } from "./blocks.ts";

/** Stands for a file's skills, where it has several and a query names none. */
const ANY_SKILL = "(any skill)";
export const TRIGGER_COLUMNS = ["Skill", "Hits", "Misses", "False triggers", "Rightly left", "Taken in its place"];

/** Counted in trials. */
export interface TriggerCounts {
  skill: string;
  hits: number;
  misses: number;
  falseTriggers: number;
  rightlyLeft: number;
  takenInstead: Record<string, number>;
}

interface Choice {
  skill: string;
  result: "hits" | "misses" | "falseTriggers" | "rightlyLeft";
  instead?: string[];
}

export function triggersOf({ trials }: Run): TriggerCounts[] {
  const bySkill = groupBy(trials.flatMap(choicesIn), ({ skill }) => skill);
  return Array.from(bySkill, ([skill, choices]) => {
    const total = (wanted: Choice["result"]): number => choices.filter(({ result }) => result === wanted).length;
    const others = groupBy(
      choices.flatMap(({ instead = [] }) => instead),
      (name) => name,
    );
    return {
      skill,
      hits: total("hits"),
      misses: total("misses"),
      falseTriggers: total("falseTriggers"),
      rightlyLeft: total("rightlyLeft"),
      takenInstead: Object.fromEntries(Array.from(others, ([name, { length }]) => [name, length])),
    };
  }).sort((a, b) => a.skill.localeCompare(b.skill));
}

export function triggerRows(run: Run): string[][] {
  return triggersOf(run).map(({ skill, hits, misses, falseTriggers, rightlyLeft, takenInstead }) => {
    const others = Object.entries(takenInstead).map(([name, times]) => `${name} (${times})`);
    return [skill, ...[hits, misses, falseTriggers, rightlyLeft].map(String), others.join(", ")];
  });
}

export function triggerBlocks(run: Run): Block[] {
  const rows = triggerRows(run);
  return rows.length > 0 ? [{ heading: "Triggers" }, ...table(TRIGGER_COLUMNS, rows)] : [];
}

/** A trial that was not judged made no choice. */
function choicesIn({ expectations, violations, rules }: Trial): Choice[] {
  return expectations.userRules.flatMap(({ id, exact }): Choice[] => {
    if (exact?.kind !== "trigger" || !rules.some(({ rule }) => rule === id)) return [];
    const found = violations.find(({ rule }) => rule === id);
    const taken = found?.skills?.map((name) => name.replace(/^.*:/, "")) ?? [];
    const [skill = ANY_SKILL] = exact.skills.length === 1 ? exact.skills : [];
    if (found?.type === FALSE_TRIGGER) return taken.map((name) => ({ skill: name, result: "falseTriggers" }));
    if (found?.type === SKILL_MISSED) return [{ skill, result: "misses", instead: taken }];
    return found ? [] : [{ skill, result: exact.wanted ? "hits" : "rightlyLeft" }];
  });
}
