import {
  type Coverage,
  type CoverageRow,
  type CoverageTable,
  type CoveringScenario,
  MULTI_TURN,
} from "../analysis/coverage/coverage.ts";
import type { Sensitivity } from "../analysis/coverage/sensitivity.ts";
import { namer, percent } from "../base/text/figures.ts";
import { groupBy } from "../base/text/lists.ts";
import { count, someOf } from "../base/text/phrases.ts";
import { traitsOf } from "../runtimes/models.ts";
import { type Block, section, table } from "./blocks.ts";

export function coverageBlocks({ taskTypes, rules }: Coverage, sensitivity: Sensitivity): Block[] {
  const models = new Set(
    [...taskTypes.rows, ...rules.rows].flatMap((row) => row.scenarios.flatMap(({ latest }) => latest?.model ?? [])),
  );
  const ruleRows = rules.rows.map(({ name, covered, scenarios, violating }) => [
    name,
    covered
      ? `✅ ${someOf(
          scenarios.map(({ id }) => id),
          2,
        )}`
      : "❌ no scenario",
    resultsOf(scenarios),
    someOf(
      violating.map(({ id }) => id),
      1,
    ),
  ]);
  const typeBlocks = [
    { title: "Coverage by task type" },
    ...table(
      ["Task Type", "Required Context File", "Test Coverage", "Latest Result"],
      taskTypes.rows.flatMap(typeRows),
    ),
    { strong: `Coverage: ${totalOf(taskTypes)}` },
  ];
  return [
    ...(taskTypes.rows.length > 0 ? typeBlocks : []),
    { title: "Coverage by rule" },
    ...table(["Rule", "Test Coverage", "Latest Results", "Expected Violations"], ruleRows),
    { strong: `Rules covered: ${totalOf(rules)}` },
    ...sensitivityBlocks(sensitivity),
    ...[...models].map((model) => ({ text: traitsOf(model).notice ?? `Model: ${model}` })),
  ];
}

export function totalOf({ covered, total }: Pick<CoverageTable, "covered" | "total">): string {
  return `${covered}/${total} (${percent(total > 0 ? covered / total : 0)})`;
}

/** One line for each scenario, with the type named on the first. */
function typeRows({ name, context = [], applies, scenarios }: CoverageRow): string[][] {
  const required =
    name === MULTI_TURN && context.length === 0 ? "Context loaded per task (not per session)" : context.join(" or ");
  if (!applies) return [[name, "The project has no such file", "does not apply", ""]];
  if (scenarios.length === 0) return [[name, required, "❌ no scenario", ""]];
  const nameOf = namer(scenarios);
  return scenarios.map((scenario, index) => [
    ...(index === 0 ? [name, required] : ["", ""]),
    `✅ ${nameOf(scenario)}`,
    resultOf(scenario),
  ]);
}

function resultOf({ latest }: CoveringScenario): string {
  if (!latest) return "not run";
  const { outcome, passes, trials, outdated } = latest;
  return `${outcome}${trials > 1 ? ` ${passes}/${trials}` : ""}${outdated ? ", edited since" : ""}`;
}

function resultsOf(scenarios: CoveringScenario[]): string {
  const groups = groupBy(scenarios, ({ latest }) =>
    latest?.outdated ? "edited since" : (latest?.outcome ?? "not run"),
  );
  return [...groups].map(([outcome, some]) => `${some.length} ${outcome}`).join(", ");
}

function sensitivityBlocks({ tried, untested }: Sensitivity): Block[] {
  const missed = tried.filter(({ caught }) => !caught);
  const scenarios = [...groupBy(tried, ({ file }) => file).values()].map(([first]) => ({ id: first?.scenario ?? "" }));
  const nameOf = namer(scenarios);
  const caught = `The scenarios catch ${tried.length - missed.length} of ${count(tried.length, "alteration")} to their passing trials.`;
  const lacking = `No stored passing trial to alter: ${someOf(untested.map(({ id }) => id))}. Play them with: conduct run`;
  return [
    { title: "Would the scenarios notice?" },
    ...(tried.length > 0 || untested.length === 0 ? [{ text: caught }] : []),
    ...section(
      "Would still pass",
      missed.map(({ scenario, file, description }) => `${nameOf({ id: scenario, file })}: ${description}`),
    ),
    ...(untested.length > 0 ? [{ text: lacking }] : []),
  ];
}
