// What test runners, checkers and git print about how they ended, where a pipe or a list hides the exit code.
import { downstreamOf, type SimpleCommand } from "../shell/commands.ts";
import { parseOptions } from "../shell/options.ts";
import { linesPassedBy, printedBy } from "../shell/printing.ts";
import { isTestRunner, runsTasks } from "../shell/test-runners.ts";
import { notePrinted, type Outcomes } from "./outcome.ts";
import { echoedBy, type Printout, type PrintoutSection } from "./printout.ts";
import { isQuiet, type Signs, signsOf } from "./signs.ts";

/** A summary is a short line. */
const MAX_LINE = 300;
const SUMMARY_LINES = 6;
/** What a task runner puts before each line of a task: `[lint:go] `, `@app/web:test: `, `packages/a test: `. */
const TASK_LABEL = /^(?:\[[\w:-]+\] |[@\w/.-]+[: ](?:test|lint|build|typecheck)[\w:-]*: )/;
/** A task runner's note of the command that it is about to run. */
const BANNER = /^[>$] (?:\S+@\S* .*|(.*))$/;
const SEARCHES = new Set(["grep", "egrep", "rg"]);
const LINE_FILTERS = new Set(["head", "tail", "cat", "tee"]);

interface Reporter {
  command: SimpleCommand;
  signs: Signs;
  /** The commands that its output passes through to reach the model. */
  filters: SimpleCommand[];
}

export function readReports(printout: Printout, outcomes: Outcomes): void {
  const isOpen = (command: SimpleCommand): boolean => outcomes.get(command)?.succeeded === undefined;
  if (!printout.commands.some((command) => isOpen(command) && signsOf(command))) return;
  for (const section of printout.sections()) {
    const reporters = section.commands.flatMap((command) => reporterOf(command, section) ?? []);
    const filters = new Set(reporters.flatMap((reporter) => reporter.filters));
    // A file that is printed beside them may hold anything, such as the report of an earlier run.
    if (section.commands.some((each) => each.output === "shown" && !filters.has(each) && printedBy(each))) continue;
    const lines = section.lines.map((line) => line.slice(0, MAX_LINE).replace(TASK_LABEL, ""));
    const shows = (patterns: RegExp[]): string[] => lines.filter((line) => patterns.some((each) => each.test(line)));
    const failing = reporters.filter(({ signs }) => shows(signs.failed).length > 0).map(({ command }) => command);
    // A line that looks like a failure does not count if a program that is known to have succeeded may have printed it.
    if (failing.every((command) => !outcomes.get(command)?.succeeded)) notePrinted(outcomes, failing, false);
    for (const reporter of reporters) {
      const { command, signs } = reporter;
      const verdicts = section.lines.filter((line) => signs.finished?.test(line.slice(0, MAX_LINE)));
      // The line that sums up a whole run holds whatever else was filtered out, unless the filter cuts within lines.
      const isSummedUp = verdicts.length > 0 && reporter.filters.every(keepsLinesWhole);
      if (failing.includes(command) || !(isSummedUp || showsFailures(reporter, section))) continue;
      const summaries = [...verdicts, ...shows(signs.passed).filter((line) => !signs.finished?.test(line))];
      const [sign] = summaries;
      if (printout.truncated && !endsWithSummary(lines, summaries)) continue;
      const rivals = reporters.filter(
        (other) => sign && [...other.signs.passed, other.signs.finished].some((each) => each?.test(sign)),
      );
      // Several runs all passed if each has a summary, and none could have failed unseen. Cut output must hold no more.
      const isBare = rivals.length > 1 && summaries.length === lines.filter(Boolean).length;
      const allPassed =
        summaries.length >= rivals.length &&
        rivals.every(
          (each) =>
            isTestRunner(each.command) &&
            !failing.includes(each.command) &&
            !each.command.conditional &&
            (each.filters.length === 0 || (isBare && each.command.errors === "merged")) &&
            showsFailures(each, section),
        );
      const passed = sign === undefined ? wasSilent(reporter, lines, printout) : rivals.length === 1 || allPassed;
      if (passed && (sign !== undefined || outcomes.get(command)?.ran)) notePrinted(outcomes, [command], true);
    }
  }
}

function keepsLinesWhole({ program, args }: SimpleCommand): boolean {
  return SEARCHES.has(program) ? !parseOptions(args, "A B C m e").has("o", "only-matching") : LINE_FILTERS.has(program);
}

/** Where the middle of an output is left out, its last lines still sum it up. Go's speak for one package each. */
function endsWithSummary(lines: string[], summaries: string[]): boolean {
  return lines.slice(-SUMMARY_LINES).some((line) => summaries.includes(line) && !line.startsWith("ok "));
}

function reporterOf(command: SimpleCommand, { commands }: PrintoutSection): Reporter | undefined {
  const signs = signsOf(command);
  if (!signs) return undefined;
  // As in `npm test > log 2>&1; tail log`.
  const later = commands.slice(commands.indexOf(command) + 1);
  const viewer = later.find(({ args }) => command.writes.some((file) => args.includes(file)));
  const filters = viewer ? [viewer, ...downstreamOf(viewer, commands)] : downstreamOf(command, commands);
  return (filters.at(-1) ?? command).output === "shown" ? { command, signs, filters } : undefined;
}

/** Whether a failure would have come through: the end of the output did, and so did its errors. */
export function showsFailures(
  { command, filters }: Omit<Reporter, "signs">,
  { lines }: Pick<PrintoutSection, "lines">,
): boolean {
  return (
    command.errors !== "hidden" &&
    filters.every((filter) => {
      const { program, args } = filter;
      if (program === "head") return lines.length < linesPassedBy(filter);
      if (program === "tail") return linesPassedBy(filter) > 0;
      if (!SEARCHES.has(program)) return program === "cat" || program === "tee";
      const options = parseOptions(args, "A B C m");
      // Go says FAIL only in capitals. The others count failures in the line that sums up.
      const isGo = lines.some((line) => /^ok\s/.test(line));
      const isWanted = isGo && !options.has("i") ? /FAIL/ : /(?<!0 )fail|issue|test result|test (?:files|suites)/i;
      return !options.has("v", "c", "o", "m", "q", "l") && isWanted.test(options.operands.join(" "));
    })
  );
}

/** Whether a program that is quiet when all is well printed nothing, itself or as a task. */
function wasSilent({ command, signs, filters }: Reporter, section: string[], printout: Printout): boolean {
  // The last line of a complaint may be blank.
  if (filters.some((filter) => SEARCHES.has(filter.program) || linesPassedBy(filter) === 1)) return false;
  // Some runtimes show all errors at the end, and so under the last heading.
  const headings = new Set(printout.commands.map(echoedBy));
  const lines = (command.errors === "merged" ? section : printout.lines).filter((line) => line && !headings.has(line));
  if (signs.quiet) return lines.length === 0;
  const banners = lines.map((line) => BANNER.exec(line));
  const scripts = banners.flatMap((banner) => banner?.[1] ?? []);
  return runsTasks(command) && banners.every(Boolean) && scripts.length > 0 && scripts.every(isQuiet);
}
