// A plugin's skill is `demo:notes` on a runtime that loads plugins, and `notes` on the others. A scenario may say either.
import type { Layout } from "../../base/files/layout.ts";
import { toolOf } from "../../record/tools.ts";
import { type ScriptStep, scriptUses } from "../../runtimes/script.ts";
import { commandIn } from "../../runtimes/setup-contents.ts";
import type { ChosenRuntime } from "../runtime-choice.ts";
import type { Scenario } from "../scenarios/scenario.ts";

/** The scenario, with the runtime's own names for the skills that its prompts and scripts start. */
export function withOfferedNames(scenario: Scenario, layout: Layout, { setup, project }: ChosenRuntime): Scenario {
  if (!scenario.prompts.some(({ text, script = [] }) => commandIn(text) || scriptUses(script, "skill")))
    return scenario;
  const { skills, commands } = setup.contents(layout, project);
  const names = [...skills, ...commands].map(({ name }) => name);
  const offered = (written: string): string => {
    const [only, ...others] = names.filter((name) => name.endsWith(`:${written}`) || written.endsWith(`:${name}`));
    return only === undefined || others.length > 0 || names.includes(written) ? written : only;
  };
  const renamed = (script: ScriptStep[]): ScriptStep[] =>
    script.map((step) => ({
      ...step,
      calls: step.calls.map((call) =>
        toolOf(call.tool).starts === "skill"
          ? { ...call, input: { ...call.input, name: offered(String(call.input.name)) } }
          : { ...call, script: call.script && renamed(call.script) },
      ),
    }));
  const prompts = scenario.prompts.map((prompt) => ({
    ...prompt,
    text: prompt.text.replace(/(?<=^\/)\S+/, offered),
    script: prompt.script && renamed(prompt.script),
  }));
  return { ...scenario, prompts };
}
