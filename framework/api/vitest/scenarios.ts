import { afterAll, beforeAll, describe, type TestContext, test } from "vitest";
import { formatProblem } from "../../base/input/problem.ts";
import { listOf } from "../../base/text/lists.ts";
import { count } from "../../base/text/phrases.ts";
import { oneLine } from "../../base/text/terminal.ts";
import type { Plan } from "../../project/plan.ts";
import { loadProject, type Project } from "../../project/project.ts";
import type { Timeline } from "../../record/timeline.ts";
import { renderTrial } from "../../report/terminal/run.ts";
import type { ActiveRun } from "../../run/active-run.ts";
import { planRun, startRun } from "../../run/run-scenarios.ts";
import { traitsOf } from "../../runtimes/models.ts";
import { ratesOf } from "../../store/rates.ts";
import type { RunSettings, Trial } from "../../store/run.ts";
import { loadTimeline } from "../runs.ts";

/** Each turn has a deadline of its own. */
const NO_TIMEOUT = 0;

export interface ScenarioOptions extends Omit<RunSettings, "evaluators"> {
  /** A folder of the project. Default: the current one. */
  cwd?: string;
  tags?: string[];
  /** Your own assertions, on each trial that passed. */
  check?(timeline: Timeline, trial: Trial): void | Promise<void>;
}

/** Declares one test for each scenario that the patterns match. They share one server and one stored run. */
export async function describeScenarios(
  patterns?: string | string[],
  { cwd, tags, check, ...settings }: ScenarioOptions = {},
): Promise<void> {
  const project = await loadProject(cwd);
  const planned = await planRun(project, { patterns: listOf(patterns), tags, agent: settings.agent }, settings);
  const { model, plans, problems } = planned;
  const mostTrials = plans.filter(({ skip }) => !skip).length * (settings.repeat ?? 1);

  describe(`Conduct, on ${traitsOf(model).followsScript ? "the scripted model" : oneLine(model)}`, () => {
    let active: ActiveRun;
    beforeAll(() => {
      console.info(
        traitsOf(model).followsScript
          ? traitsOf(model).notice
          : `This may take up to ${count(mostTrials, "trial")} on ${oneLine(model)}.`,
      );
      active = startRun(planned, "run");
    });
    afterAll(() => active?.finish(), NO_TIMEOUT);

    for (const problem of problems.filter(({ severity }) => severity === "error")) {
      test(oneLine(problem.file), () => {
        throw new Error(oneLine(formatProblem(problem)));
      });
    }
    for (const plan of plans) {
      const { id, name } = plan.scenario;
      const title = oneLine(name === id ? id : `${id} - ${name}`);
      test(title, { concurrent: true, timeout: NO_TIMEOUT }, async (context) => {
        for (const trial of await passedTrials(project, active, plan, context))
          await check?.(loadTimeline(project, active.run, trial), trial);
      });
    }
  });
}

/** Plays a scenario, and throws with the command's own explanation unless it passes. */
async function passedTrials(project: Project, active: ActiveRun, plan: Plan, context: TestContext): Promise<Trial[]> {
  const { run } = active;
  const attempts = plan.skip ? 1 : (run.settings.repeat ?? 1);
  const played = await Promise.all(Array.from({ length: attempts }, (_, index) => active.play(plan, index + 1)));
  const trials = played.filter((trial) => trial !== undefined);
  const [rate] = ratesOf({ trials, scenarios: run.scenarios });
  if (rate?.outcome === "skip") context.skip(trials[0]?.reason);
  const telling = rate?.outcome === "pass" ? undefined : trials.find(({ outcome }) => outcome === rate?.outcome);
  if (telling) {
    const share = attempts > 1 ? `${rate?.passes} of ${rate?.trials} judged trials passed.\n` : "";
    throw new Error(share + renderTrial(run, telling, telling.attempt, project.root));
  }
  if (trials.length < attempts) {
    // This throws the cause, where the run could not go on.
    await active.finish();
    throw new Error(`It was not played to its end: ${oneLine(run.stopped ?? "")}`);
  }
  return trials.filter(({ outcome }) => outcome === "pass");
}
