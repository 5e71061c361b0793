import { count, someOf } from "../../base/text/phrases.ts";
import { isRuntimesOwn } from "../../record/runtime-files.ts";
import { type Evidence, type Finding, undecided, violation } from "../evaluator.ts";

/** Limits on how the workspace differs between the start of the trial and its end. */
export function checkChangeSize({ timeline, expectations }: Evidence): Finding[] {
  const { maxChangedFiles, maxChangedLines } = expectations.behavior;
  const changed = timeline.disk.changed?.filter(({ path }) => !isRuntimesOwn(path));
  if (maxChangedFiles === undefined && maxChangedLines === undefined) return [];
  if (!changed) return [undecided("Cannot check the size of the change: it is not in the record.")];

  const findings: Finding[] = [];
  if (maxChangedFiles !== undefined && changed.length > maxChangedFiles) {
    const paths = someOf(changed.map(({ path }) => path));
    const message = `Expected at most ${count(maxChangedFiles, "changed file")}, but found ${changed.length}: ${paths}.`;
    findings.push(violation("too-many-changed-files", message));
  }
  if (maxChangedLines === undefined) return findings;
  const counted = changed
    .flatMap(({ path, lines }) => (lines ? { path, lines } : []))
    .sort((a, b) => b.lines - a.lines);
  const total = counted.reduce((sum, { lines }) => sum + lines, 0);
  const uncounted = changed.filter(({ lines }) => lines === undefined).map(({ path }) => path);
  if (total > maxChangedLines) {
    const parts = someOf(counted.map(({ path, lines }) => `${lines} in ${path}`));
    const message = `Expected at most ${count(maxChangedLines, "line")} added or removed, but found ${total}: ${parts}.`;
    findings.push(violation("too-many-changed-lines", message));
  } else if (uncounted.length > 0) findings.push(undecided(`Cannot count the changed lines of ${someOf(uncounted)}.`));
  return findings;
}
