import { hasErrors } from "../base/input/problem.ts";
import { ratesOf } from "./rates.ts";
import { EXIT, type Run, tally } from "./run.ts";

const GATE_EXIT = { pass: EXIT.passed, regression: EXIT.failed, inconclusive: EXIT.inconclusive };

export function exitCodeOf(run: Run): number {
  const { problems, stopped, gate } = run;
  if (gate) return GATE_EXIT[gate.verdict];
  // A scenario that may fail now and then is not condemned by the first trials of a run that was cut short.
  const { pass, fail, error } = tally(ratesOf(run).filter(({ minPassRate = 1 }) => !stopped || minPassRate === 1));
  if (hasErrors(problems)) return EXIT.badInput;
  if (fail > 0) return EXIT.failed;
  if (error > 0 || stopped) return EXIT.inconclusive;
  return pass > 0 ? EXIT.passed : EXIT.badInput;
}
