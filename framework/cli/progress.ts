import { constants } from "node:os";
import { setFlagsFromString } from "node:v8";
import type { GradingOptions } from "../analysis/ask-grader.ts";
import { count } from "../base/text/phrases.ts";
import { oneLine } from "../base/text/terminal.ts";
import type { Plan } from "../project/plan.ts";
import { OUTCOME_MARKS } from "../report/terminal/trial.ts";
import type { RunListener } from "../run/active-run.ts";
import type { GraderAllowance } from "../run/grader-allowance.ts";
import { traitsOf } from "../runtimes/models.ts";
import type { Trial } from "../store/run.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const CLEAR_LINE = "\r\x1b[K";
const TICK = 1000;
const LONG_RUN = 200;

/** Shows a run's progress on standard error, and turns Ctrl-C into an orderly stop. */
export class Progress implements RunListener {
  readonly signal: AbortSignal;
  /** The exit code that a shell expects after the signal that was received, if one was. */
  exitCode?: number;
  readonly #live = process.stderr.isTTY && !process.env.CI;
  readonly #running: string[] = [];
  readonly #startedAt = Date.now();
  readonly #ticker = this.#live ? setInterval(() => this.#draw(), TICK).unref() : undefined;
  #total = 0;
  #done = 0;

  constructor() {
    const interruption = new AbortController();
    this.signal = interruption.signal;
    for (const name of SIGNALS) {
      // `npm run` passes Ctrl-C on as well, so a second signal must not cut the orderly stop short.
      process.on(name, () => {
        this.exitCode ??= 128 + constants.signals[name];
        interruption.abort();
      });
    }
  }

  onPlanned(trials: number, model: string, grading?: GraderAllowance): void {
    // V8 lets its heap grow far past what is in use. Holding it back costs a little time, which a long run can spare.
    if (trials > LONG_RUN) setFlagsFromString("--optimize-for-size");
    this.#total = trials;
    this.#done = 0;
    this.say(
      !traitsOf(model).billed
        ? `Playing ${count(trials, "trial")} with the scripted model.`
        : `This may take up to ${count(trials, "trial")} on ${oneLine(model)}.`,
    );
    if (grading) this.say(describeAllowance(grading));
  }

  onNote(message: string): void {
    this.say(oneLine(message));
  }

  onStart({ scenario }: Plan): void {
    this.#running.push(scenario.id);
    this.#draw();
  }

  onTrial({ scenario, outcome, durationMs }: Trial): void {
    const index = this.#running.indexOf(scenario);
    if (index < 0) return;
    this.#running.splice(index, 1);
    this.#done++;
    if (!this.#live) this.say(`[${this.#done}/${this.#total}] ${outcome} ${oneLine(scenario)} (${durationMs}ms)`);
    else if (outcome === "pass") this.#draw();
    else this.say(`${OUTCOME_MARKS[outcome]} ${oneLine(scenario)}`);
  }

  say(line: string): void {
    process.stderr.write(`${this.#live ? CLEAR_LINE : ""}${line}\n`);
    this.#draw();
  }

  /** Waits for some work, and clears the live line however it ends. */
  async during<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await work;
    } finally {
      clearInterval(this.#ticker);
      process.stderr.write(this.#live ? `${CLEAR_LINE}\n` : "\n");
    }
  }

  #draw(): void {
    if (!this.#live) return;
    const seconds = Math.round((Date.now() - this.#startedAt) / 1000);
    const line = `[${this.#done}/${this.#total}] ${seconds}s ${this.#running.join(", ")}`;
    process.stderr.write(CLEAR_LINE + oneLine(line, Math.max(20, (process.stderr.columns || 80) - 1)));
  }
}

/** For a command that may ask the grader, and plays nothing. Ctrl-C simply ends it, since each answer is stored. */
export function gradingOf({ grader, budget }: GradingOptions): GradingOptions {
  const onNote = (line: string): void => void process.stderr.write(`${oneLine(line)}\n`);
  return { grader, budget, listener: { onNote, onGrading: (allowance) => onNote(describeAllowance(allowance)) } };
}

function describeAllowance({ grader, calls }: GraderAllowance): string {
  return `The grader ${oneLine(grader)} may be called up to ${count(calls, "time")}.`;
}
