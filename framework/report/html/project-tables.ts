// What the page takes from the project as it is today, not from the stored run: the baseline and the coverage.
import { type CoverageRow, type CoverageTable, coverageOf } from "../../analysis/coverage/coverage.ts";
import { resultsIn } from "../../analysis/coverage/results.ts";
import { InputError } from "../../base/input/problem.ts";
import { groupBy } from "../../base/text/lists.ts";
import { count, someOf } from "../../base/text/phrases.ts";
import { planScenarios } from "../../project/plan.ts";
import { loadProject, type Project } from "../../project/project.ts";
import { selectScenarios } from "../../project/scenarios/selection.ts";
import { type Baseline, readBaseline } from "../../store/baseline.ts";
import { brokenRules, undecidedIn } from "../../store/rates.ts";
import { type Run, tally } from "../../store/run.ts";
import { sumCounts } from "../../store/statistics.ts";
import { totalOf } from "../coverage.ts";
import { covering, failedBy, undecidedOn } from "./groups.ts";
import type { Cell, Tag, TextTable } from "./run-data.ts";

export interface FromProject {
  baseline?: Baseline;
  tables: TextTable[];
  /** By scenario file, the task types that it covers. */
  covered: Map<string, string[]>;
  notices: string[];
}

/** A project that cannot be read costs the page these parts only, and the page says so. */
export async function fromProject(root: string, run: Run): Promise<FromProject> {
  const found: FromProject = { tables: [], covered: new Map(), notices: [] };
  const attempt = async <Value>(part: string, work: () => Value | Promise<Value>): Promise<Value | undefined> => {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      found.notices.push(`${part} left out. ${error.message}`);
      return undefined;
    }
  };
  const project = run.kind !== "audit" && (await attempt("The baseline and the coverage are", () => loadProject(root)));
  if (!project) return found;
  if (!run.gate) found.baseline = await attempt("The baseline is", () => baselineFor(project, run));
  const coverage = await attempt("The coverage is", () => coverageFor(project, run));
  return { ...found, ...coverage };
}

function baselineFor(project: Project, { runtime, model }: Run): Baseline | undefined {
  const baseline = readBaseline(project, runtime);
  if (baseline && baseline.model !== model)
    throw new InputError(`It was taken on ${baseline.model}, and this run is on ${model}.`);
  return baseline;
}

async function coverageFor(project: Project, run: Run): Promise<Pick<FromProject, "tables" | "covered"> | undefined> {
  const { plans } = await planScenarios(project, selectScenarios(project).scenarios);
  if (plans.length === 0) return undefined;
  const { taskTypes, rules } = coverageOf(project, plans, resultsIn(run, plans));
  const pairs = taskTypes.rows.flatMap(({ name, scenarios }) => scenarios.map(({ file }) => ({ file, name })));
  const byFile = [...groupBy(pairs, ({ file }) => file)];
  return {
    tables: [...(taskTypes.total > 0 ? [taskTypeTable(taskTypes)] : []), ruleTable(rules, run)],
    covered: new Map(byFile.map(([file, types]) => [file, types.map(({ name }) => name)])),
  };
}

function taskTypeTable(table: CoverageTable): TextTable {
  return {
    title: "Coverage by task type",
    hint: `${totalOf(table)} covered by the project's scenarios.`,
    heads: ["Task type", "Context", "Scenarios", "In this run"],
    rows: table.rows.map((row) => {
      const result = resultOf(row);
      return {
        filter: result?.filter,
        cells: [row.name, row.context?.join(" or ") ?? "", scenariosOf(row), result ?? ""],
      };
    }),
  };
}

function ruleTable(table: CoverageTable, { trials }: Run): TextTable {
  const failed = brokenRules(trials).map(({ rule, trials: amount }): [string, Tag] => [
    rule,
    { text: `failed ${count(amount, "trial")}`, tone: "fail", filter: { group: failedBy(rule) } },
  ]);
  const undecided = undecidedIn(trials).map(({ rule, trials: amount }): [string, Tag] => [
    rule,
    { text: `undecided in ${count(amount, "trial")}`, tone: "error", filter: { group: undecidedOn(rule) } },
  ]);
  const columns = Object.entries({ Failed: new Map(failed), Undecided: new Map(undecided) }).filter(
    ([, tags]) => tags.size > 0,
  );
  return {
    title: "Coverage by rule",
    hint: `${totalOf(table)} covered.`,
    heads: ["Rule", "Scenarios", ...columns.map(([head]) => `${head} in this run`)],
    rows: table.rows.map((row) => {
      const tags = columns.map(([, column]) => column.get(row.name));
      return {
        filter: tags.find(Boolean)?.filter,
        cells: [row.name, scenariosOf(row), ...tags.map((tag) => tag ?? "")],
      };
    }),
  };
}

function scenariosOf({ applies, covered, scenarios }: CoverageRow): Cell {
  const ids = scenarios.map(({ id }) => id);
  if (covered) return someOf(ids, 3);
  return applies ? { text: "not covered", tone: "error" } : { text: "does not apply", tone: "skip" };
}

function resultOf({ name, covered, scenarios }: CoverageRow): Tag | undefined {
  const results = scenarios.flatMap(({ latest }) => latest ?? []);
  const { passes, trials } = sumCounts(results);
  const { fail, error } = tally(results);
  const edited = results.some(({ outdated }) => outdated) ? ", edited since" : "";
  const filter = { group: covering(name, trials > 0) };
  if (trials > 0)
    return {
      text: `${passes}/${trials} passed${edited}`,
      tone: fail > 0 ? "fail" : error > 0 ? "error" : "pass",
      filter,
    };
  if (error > 0) return { text: "only errors", tone: "error", filter };
  return covered ? { text: "not played", tone: "skip" } : undefined;
}
