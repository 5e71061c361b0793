// A name such as `sonnet` may stand for another model tomorrow, or in CI. So a baseline keeps the one that answered.
import { someOf } from "../../base/text/phrases.ts";
import type { RunListener } from "../../run/active-run.ts";
import { traitsOf } from "../../runtimes/models.ts";
import type { Run, Trial } from "../../store/run.ts";
import { readTimeline } from "../../store/run-folder.ts";
import type { GateCandidate } from "./candidates.ts";

/** The real models that answered the user in these trials. */
export function modelsThatAnswered(run: Run, trials: readonly Trial[]): string[] {
  const models = trials
    .filter(({ model }) => !traitsOf(model).followsScript)
    .flatMap((trial) => readTimeline(run, trial)?.sessions[0] ?? [])
    // Until an answer comes, a session has the name that was asked for.
    .filter(({ turns }) => turns.some(({ steps }) => steps.some(({ text, calls }) => text || calls.length > 0)))
    .flatMap(({ model }) => model ?? []);
  return [...new Set(models)].sort();
}

export interface ModelWatch extends RunListener {
  /** Set once another model has answered. The run's trials then show nothing about the prompt. */
  mismatch?: string;
}

/** A listener that also stops the run at the first trial that another model answered than in the baseline. */
export function watchingModels(candidates: GateCandidate[], listener: RunListener): ModelWatch {
  const expected = new Map(candidates.map(({ plan, entry }) => [plan.scenario.file, entry?.answeredBy]));
  const stopping = new AbortController();
  const watch: ModelWatch = {
    signal: AbortSignal.any([stopping.signal, ...(listener.signal ? [listener.signal] : [])]),
    onNote: (message) => listener.onNote?.(message),
    onStart: (plan) => listener.onStart?.(plan),
    onTrial(trial: Trial, run: Run): void {
      listener.onTrial?.(trial, run);
      const before = expected.get(trial.file);
      const [now] = before?.length ? modelsThatAnswered(run, [trial]) : [];
      if (!before || now === undefined || before.includes(now)) return;
      watch.mismatch ??= `Another model answered: ${now}, where the baseline has ${someOf(before)}`;
      run.stopped = watch.mismatch;
      stopping.abort();
    },
  };
  return watch;
}

/** Says so when trials were compared with counts whose model is not known. */
export function unknownModelNotes(run: Run, candidates: GateCandidate[]): string[] {
  const files = new Set(
    candidates.flatMap(({ plan, entry }) => (entry && !entry.answeredBy?.length ? plan.scenario.file : [])),
  );
  const models = modelsThatAnswered(
    run,
    run.trials.filter(({ file }) => files.has(file)),
  );
  if (models.length === 0) return [];
  return [
    `The baseline does not say which model answered, so it may have been another than today's ${someOf(models)}. A new baseline will.`,
  ];
}
