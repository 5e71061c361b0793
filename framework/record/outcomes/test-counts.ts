// What a test runner's summary says of how many tests ran.
import { stripVTControlCharacters } from "node:util";

const MAX_LINE = 300;
const MAY_SUM_UP =
  /pass|fail|test|example|assertions|skipped|deselected|collected|coverage: |ok\s|1\.\.0|tasks|No projects/i;
/** A line with a count of tests that ran, or a test's own line. */
const SOME_RAN = [
  /\b[1-9]\d* (?:passed|failed)\b.* in [\d.]+ ?s|\btests? run: [1-9]\d* passed|test result: ok\. [1-9]/,
  /\bTests:?\s+(?:\d+ \w+(?:,| \|) )*[1-9]\d* (?:passed|failed)\b/,
  /^\s*[1-9]\d* (?:passing|failing|pass|fail|(?:tests? )?(?:passed|failed))(?: \(.*\))?$/,
  /[#ℹ] (?:pass|fail) [1-9]/,
  /(?:^|\] )(?:ok|FAIL)\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)|--- (?:PASS|FAIL): /,
  /^(?:ok|FAILED) \| [1-9]\d* passed|Passed: +[1-9]|^OK \([1-9]\d* tests?/,
];
/** A total, and then how many of those were skipped. */
const TOTALS = [
  /^(\d+) examples?, \d+ failures?(?:, (\d+) pending)?/,
  /^(\d+) (?:runs|tests), \d+ assertions, .*?(?:(\d+) (?:skips|omissions, \d+ notifications))?$/,
  /Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: (\d+)/,
];
const NONE_RAN = [
  /\bno tests? (?:ran|to run|found|files?|were (?:found|executed))\b|\bTests are skipped\b|:test (?:NO-SOURCE|SKIPPED)/i,
  /^(?:=+ )?(?:\d+ (?:skipped|deselected|warnings?),? )+in [\d.]+ ?s|^collected 0 items/,
  /\bTests:?\s+(?:\d+ (?:skipped|todo)(?:,| \|)? ?)+(?:\d+ total|\(\d+\))|\bTests:\s+0 total|\bTests\s+no tests/,
  /^\s*0 (?:passing|pass)\b|[#ℹ] pass 0$|test result: ok\. 0 passed|\b0 tests run\b|^1\.\.0$/,
  /^\s*\d+ tests? skipped$|^No tests? (?:is available|matches the given|executed)|^\t\S+\t+coverage: 0\.0%/,
];
/** A task runner that found nothing to run exits with zero: Nx and Turborepo, pnpm, and make. */
const NO_TASK_RAN = [
  /\bNo tasks were (?:run|executed)\b|\bTasks: +0 successful, 0 total|\bran targets? .* for 0 projects/,
  /^No projects matched the filters|^None of the selected packages has a "?\S*test/,
  /^g?make: (?:\W\S*test\S* is up to date|Nothing to be done for \S*test)/,
];
const SOME_TASK_RAN = /\bTasks: +[1-9]\d* successful|\bSuccessfully ran targets? .* for (?!0)/;
/** Gradle names the task of each project, and adds a word if it did not run. */
const GRADLE_RAN = /^> Task \S*:test(?: UP-TO-DATE| FROM-CACHE| FAILED)?$/;
const UNITTEST = /^Ran (\d+) tests? in [\d.]+s\s+(?:OK \(skipped=(\d+)\))?/gm;

/** Whether some test ran, by what was printed. Absent where nothing sums that up. */
export function testsRanIn(output: string): boolean | undefined {
  if (!MAY_SUM_UP.test(output)) return undefined;
  const text = stripVTControlCharacters(output);
  const lines = text
    .split(/[\r\n]+/)
    .flatMap((line) => (line.length < MAX_LINE && MAY_SUM_UP.test(line) ? line.trimEnd() : []));
  // Go says "ok" of a package whose tests were all skipped.
  if (text.startsWith("=== RUN ") && text.includes("--- SKIP: ") && !/--- (?:PASS|FAIL): /.test(text)) return false;
  if (lines.some((line) => GRADLE_RAN.test(line) || SOME_RAN.some((sign) => sign.test(line)))) return true;
  const totals = [...text.matchAll(UNITTEST), ...lines.flatMap((line) => TOTALS.map((sign) => sign.exec(line)))];
  const counts = totals.flatMap((found) => (found ? Number(found[1]) - Number(found[2] ?? 0) : []));
  if (counts.length > 0) return counts.some((ran) => ran > 0);
  const signs = SOME_TASK_RAN.test(text) ? NONE_RAN : [...NONE_RAN, ...NO_TASK_RAN];
  return lines.some((line) => signs.some((sign) => sign.test(line))) ? false : undefined;
}
