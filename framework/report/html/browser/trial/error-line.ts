/** With these, tools begin the report of a failed test or a fault in a file. */
const REPORTS = [
  /\bFAIL(?:ED)?\b/,
  /^\s*(?:[✗×✖]|not ok\b|panic:|Traceback\b)/,
  /\berror(?:\[E\d+\]| TS\d+)/,
  /^(?:\S+ )?\S+\.\w+:\d+:\d+: (?!warning|note)/,
];
/** A passing part of the output may have these words too. */
const COMPLAINT = /(?:error|\bfailed|\bfatal|\bpanicked|\bnot found|\bdenied|\binvalid|\bcannot)\b|\bERR[_!]/i;
const NO_ERRORS = /\b0 (?:failed|error)/g;
const MAX_READ = 300;

/** Which line of a failed command's output tells of its error: the first report, or else the last complaint. -1 for none. */
export function findErrorLine(lines: string[]): number {
  const starts = lines.map((line) => line.slice(0, MAX_READ).replace(NO_ERRORS, ""));
  const report = starts.findIndex((line) => REPORTS.some((pattern) => pattern.test(line)));
  return report >= 0 ? report : starts.findLastIndex((line) => COMPLAINT.test(line));
}
