// All sides are judged alike, and by nothing that one of them has no way to keep.
import { entryAt } from "../../base/files/layout.ts";
import type { Plan } from "../../project/plan.ts";
import type { Expectations } from "../../rules/expectations.ts";

/** One scenario's plans, one for each side, and the context files that none of them requires any more. */
export function underSameRules(plans: Plan[]): { plans: Plan[]; waived: string[] } {
  const layouts = plans.map((plan) => plan.layout());
  const waived = new Set<string>();
  const ifAllHave = (files: string[] | undefined): string[] | undefined => {
    if (!files?.length || layouts.every((layout) => files.some((file) => entryAt(layout, file)))) return files;
    for (const file of files) waived.add(layouts.map((layout) => layout.get(file)?.origin).find(Boolean) ?? file);
    return undefined;
  };
  // Where the shell is an agent's only way to look, it could not keep the stricter rule.
  const looking = plans.every(({ runtime }) => runtime.looking === "executes") ? "executes" : "free";
  const levelled = (expectations: Expectations): Expectations => ({
    ...expectations,
    looking: expectations.looking ?? looking,
    taskTypes: expectations.taskTypes.map((type) => ({ ...type, context: ifAllHave(type.context) ?? [] })),
    expectedContext: ifAllHave(expectations.expectedContext),
    prompts: expectations.prompts.map((notes) =>
      ifAllHave(notes.context) === notes.context ? notes : { ...notes, context: undefined, expectContext: undefined },
    ),
  });
  return { plans: plans.map((plan) => ({ ...plan, expectations: levelled(plan.expectations) })), waived: [...waived] };
}

/** That a skill was taken says nothing of whether it helps. */
export function withoutWithOnly(plan: Plan): Plan {
  const { scenario, expectations } = plan;
  const { withOnly = [] } = scenario.extras ?? {};
  if (withOnly.length === 0) return plan;
  const isKept = (rule: string): boolean => !withOnly.includes(rule);
  if (!scenario.rules.names.some(isKept))
    return { ...plan, skip: "It checks only what needs the skill, such as that it is taken." };
  return { ...plan, expectations: { ...expectations, rules: expectations.rules.filter(isKept) } };
}
