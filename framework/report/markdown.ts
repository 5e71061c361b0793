import { formatProblem } from "../base/input/problem.ts";
import { namer } from "../base/text/figures.ts";
import { oneLine } from "../base/text/terminal.ts";
import { causesOf, describeBroken } from "../store/decision.ts";
import { exitCodeOf } from "../store/exit-code.ts";
import { ratesOf } from "../store/rates.ts";
import { EXIT, type Run } from "../store/run.ts";
import { type AuditView, auditBlocks } from "./audit.ts";
import { type Block, blocksAsMarkdown, section } from "./blocks.ts";
import { evidenceBlocks, verdictBlocks } from "./gate.ts";
import { countUndecided, MAX_LINE, modelLines, ratesTable, reasonsOf, tallyLine, undecidedLines } from "./summary.ts";
import { triggerBlocks } from "./triggers.ts";

/** A run, for a pull-request comment or a job summary. A gate's run shows the gate's verdict. */
export function runAsMarkdown(run: Run, view: AuditView = {}): string {
  const notes = modelLines(run).map((text) => ({ text }));
  return blocksAsMarkdown(
    run.gate
      ? [...verdictBlocks(run.gate), ...notes, ...evidenceBlocks(run, run.gate)]
      : resultBlocks(run, [...(run.kind === "audit" ? auditBlocks(run, view) : []), ...notes]),
  );
}

function resultBlocks(run: Run, notes: Block[]): Block[] {
  const rates = ratesOf(run);
  const code = exitCodeOf(run);
  const mark = code === EXIT.failed ? "❌" : code === EXIT.passed && countUndecided(run.trials) === 0 ? "✅" : "⚠️";
  const nameOf = namer(rates.map(({ scenario }) => ({ id: scenario })));
  const failures = rates.flatMap(({ scenario, file, broken }) =>
    causesOf(broken).map((rule) => oneLine(`${nameOf({ id: scenario, file })}: ${describeBroken(rule)}`, MAX_LINE)),
  );
  return [
    { title: `Conduct ${run.kind}: ${mark} ${tallyLine(run)}` },
    ...(run.stopped ? [{ strong: `Incomplete: ${run.stopped}.` }] : []),
    ...notes,
    ...triggerBlocks(run),
    ...section("Failures", failures),
    ...section("Errors", reasonsOf(run, "error")),
    ...section("Undecided", undecidedLines(run)),
    ...section("Problems", run.problems.map(formatProblem)),
    ...section("Skipped", reasonsOf(run, "skip")),
    ...(rates.length > 0 ? [{ heading: run.kind === "audit" ? "Transcripts" : "Scenarios" }] : []),
    ...ratesTable(run, rates),
  ];
}
