import { formatProblem } from "../base/input/problem.ts";
import { escapeXml } from "../base/text/escape.ts";
import { percent } from "../base/text/figures.ts";
import { groupBy } from "../base/text/lists.ts";
import { oneLine } from "../base/text/terminal.ts";
import type { Outcome } from "../rules/judge.ts";
import type { GateDecision, GatedScenario } from "../store/decision.ts";
import { causesOf, describeBroken, describeCounts, gravestFirst } from "../store/decision.ts";
import { ratesOf, type ScenarioRate, undecidedIn } from "../store/rates.ts";
import { type Run, tally } from "../store/run.ts";
import { countUndecided, modelLines } from "./summary.ts";

interface TestCase {
  name: string;
  file: string;
  outcome: Outcome;
  /** The first is the message. */
  lines: string[];
  durationMs?: number;
}

const ELEMENTS = { pass: "system-out", fail: "failure", error: "error", skip: "skipped" } as const;
const GATE_OUTCOMES: Record<GatedScenario["status"], Outcome> = {
  held: "pass",
  fell: "fail",
  unclear: "error",
  new: "skip",
  removed: "skip",
  unprotected: "skip",
  "left-out": "skip",
  unreached: "skip",
};

/** A run as JUnit XML, one test case a scenario. In a gate's run, only a regression is a failure. */
export function runAsJunit(run: Run): string {
  const cases = run.gate ? gateCases(run, run.gate) : runCases(run);
  const { fail, error, skip } = tally(cases);
  const time = seconds(run.trials.reduce((sum, { durationMs }) => sum + durationMs, 0));
  const totals = { name: `conduct ${run.kind}`, tests: cases.length, failures: fail, errors: error };
  const properties = [
    { name: "model", value: run.model },
    { name: "undecided", value: countUndecided(run.trials) },
  ];
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ ...totals, time })}>`,
    `  <testsuite${attributes({ ...totals, skipped: skip, time, timestamp: run.startedAt.slice(0, 19) })}>`,
    `    <properties>${properties.map((property) => `<property${attributes(property)}/>`).join("")}</properties>`,
    ...cases.map(renderCase),
    `    <system-out>${escapeXml(modelLines(run).join("\n"))}</system-out>`,
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

function runCases(run: Run): TestCase[] {
  const played = new Set(run.trials.map(({ file }) => file));
  const errorCase = (name: string, file: string, message: string): TestCase => ({
    name,
    file,
    outcome: "error",
    lines: [message],
  });
  return [
    ...ratesOf(run).map(rateCase),
    ...run.scenarios
      .filter(({ file }) => run.stopped && !played.has(file))
      .map(({ id, file }) => errorCase(id, file, `It was not played: ${run.stopped}.`)),
    ...run.problems
      .filter(({ severity }) => severity === "error")
      .map((problem) => errorCase(`${problem.file}:${problem.line}`, problem.file, formatProblem(problem))),
    ...(run.stopped ? [errorCase("the run is complete", "conduct", `${run.stopped}.`)] : []),
  ];
}

function rateCase(rate: ScenarioRate): TestCase {
  const { scenario, file, outcome, played, minPassRate, broken } = rate;
  const minimum = minPassRate === undefined ? "" : `, against a minimum of ${percent(minPassRate)}`;
  const counted = rate.trials > 1 || (rate.trials > 0 && minimum) ? [`Passed ${describeCounts(rate)}${minimum}.`] : [];
  const reasons = [...new Set(played.flatMap(({ reason }) => reason ?? []))];
  const failures = [...new Set([...causesOf(broken), ...undecidedIn(played)].map(describeBroken))];
  return {
    name: scenario,
    file,
    outcome,
    lines: outcome === "fail" ? [...failures, ...counted, ...reasons] : [...reasons, ...counted, ...failures],
    durationMs: played.reduce((sum, { durationMs }) => sum + durationMs, 0),
  };
}

function gateCases({ trials }: Run, { scenarios, verdict, regressions, doubts }: GateDecision): TestCase[] {
  const byFile = groupBy(trials, ({ file }) => file);
  const cases = gravestFirst(scenarios).map(({ id, file, status, edited, before, after, reason, broken }): TestCase => {
    const figures = [
      before && `baseline ${describeCounts(before)}`,
      after.trials > 0 && `now ${describeCounts(after)}`,
    ];
    const message = [status, edited && "edited", ...figures].filter(Boolean).join(", ");
    return {
      name: id,
      file,
      outcome: GATE_OUTCOMES[status],
      lines: [
        reason ? `${message}. ${reason}` : message,
        ...[...causesOf(broken), ...undecidedIn(byFile.get(file) ?? [])].map(describeBroken),
      ],
      durationMs: (byFile.get(file) ?? []).reduce((sum, { durationMs }) => sum + durationMs, 0),
    };
  });
  // A verdict that no one scenario accounts for, such as a shared fall or a missing baseline, needs a case of its own.
  const outcome = ({ pass: "pass", regression: "fail", inconclusive: "error" } as const)[verdict];
  const shown = outcome === "pass" || (outcome === "fail" && cases.some((each) => each.outcome === "fail"));
  return shown
    ? cases
    : [...cases, { name: "the gate's verdict", file: "conduct", outcome, lines: [...regressions, ...doubts] }];
}

function renderCase({ name, file, outcome, lines, durationMs = 0 }: TestCase): string {
  const open = `    <testcase${attributes({ name, classname: file, file, time: seconds(durationMs) })}`;
  if (outcome === "pass" && lines.length === 0) return `${open}/>`;
  const element = ELEMENTS[outcome];
  const message = outcome === "pass" ? "" : attributes({ message: lines[0] ?? "" });
  return `${open}>\n      <${element}${message}>${escapeXml(lines.join("\n"))}</${element}>\n    </testcase>`;
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeXml(oneLine(String(value)))}"`)
    .join("");
}

function seconds(milliseconds: number): string {
  return (milliseconds / 1000).toFixed(3);
}
