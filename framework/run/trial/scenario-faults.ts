import { isOutside, isWithin, normalizePath } from "../../base/files/paths.ts";
import { matchesWildcard } from "../../base/text/patterns.ts";
import type { Plan } from "../../project/plan.ts";
import type { Timeline } from "../../record/timeline.ts";
import { pathsNamedIn } from "../../record/words/paths.ts";
import { TrialFault } from "../../runtimes/faults.ts";

/** What makes a trial the scenario's fault, even though it was played. */
export function faultOfScenario(
  { scenario, agents, runtime, expectations }: Plan,
  { root, sessions }: Timeline,
  refusedPaths: string[],
): TrialFault | undefined {
  const named = scenario.prompts.flatMap(({ text }) => pathsNamedIn(text)).filter((word) => /\w/.test(word));
  const asked = named.find((word) => {
    const path = normalizePath(root, word);
    const wasRefused = (refused: string): boolean =>
      isWithin(refused, path) || isWithin(path, refused) || matchesWildcard(path, refused);
    return isOutside(path) && refusedPaths.some(wasRefused);
  });
  // Which skill is taken does not turn on what a call is answered.
  const isChoice = expectations.userRules.some(({ exact }) => exact?.kind === "trigger") && scenario.written.stopWhen;
  if (asked && !isChoice)
    return new TrialFault(
      `The scenario's prompt names ${asked}, which is outside the workspace. Use a path inside it, or allow it under ${runtime.outsidePathsKey}.`,
    );
  const namesakes = sessions
    .map(({ agent }) => agents.filter(({ name }) => name === agent))
    .find((same) => same.length > 1);
  return (
    namesakes &&
    new TrialFault(
      `The agent "${namesakes[0]?.name}" is defined more than once: ${namesakes.map(({ origin }) => origin).join(", ")}`,
    )
  );
}
