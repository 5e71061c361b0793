import { FORMAT_1_RUNTIME } from "../record/formats.ts";
import type { Conditions } from "./fingerprints.ts";

/**
 * Brings a run or baseline of the first release up to date. It knew one runtime, and fingerprinted fewer kinds of file.
 * No format number tells it: runs kept theirs, and `baseline --update` carried old fingerprints into a newer baseline.
 */
export function fromFirstFormat<Stored extends Conditions>(stored: Stored): Stored {
  return stored.conductVersion ? stored : { runtime: FORMAT_1_RUNTIME, ...stored, unknownFingerprints: true };
}
