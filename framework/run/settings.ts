import { InputError } from "../base/input/problem.ts";
import type { RunSettings } from "../store/run.ts";

/** The largest value of each setting that is a whole number. */
export const MOST = { repeat: 10_000, concurrency: 64, timeout: 2 ** 31 - 1, maxTrials: Number.MAX_SAFE_INTEGER };

/** Programs pass settings too, and `repeat: NaN` must not make a run of no trials. */
export function checkSettings(settings: RunSettings): void {
  for (const [key, most] of Object.entries(MOST)) {
    const value = settings[key as keyof typeof MOST] ?? 1;
    if (!Number.isInteger(value) || value < 1 || value > most)
      throw new InputError(`${key} must be a whole number from 1 to ${most}, not ${value}.`);
  }
  if (!((settings.budget ?? 1) > 0)) throw new InputError(`budget must be above zero, not ${settings.budget}.`);
}
