// What a run's results depend on, as runs and baselines store it.
import type { ChangedInput } from "./decision.ts";

/** A fingerprint for each file, by its path in the project. */
export type Fingerprints = Record<string, string>;

export interface Conditions {
  conductVersion?: string;
  /** Set when a file that has no fingerprint here may have existed all the same. */
  unknownFingerprints?: boolean;
  /** The version of each runtime that was played on, by name. */
  runtimeVersions?: Record<string, string>;
  /** Of conduct.yaml, and of each prompt file that all scenarios have. */
  fingerprints: Fingerprints;
  /** Of the `evaluators` module and the files that it imports. */
  evaluators?: Fingerprints;
  /** Of the providers' settings in conduct.yaml. */
  providers?: string;
}

export interface FingerprintedScenario {
  file: string;
  fingerprint: string;
  /** Of its grader and the questions of its `judge` rules, where it has either. */
  grading?: string;
  /** Its fixture, as a folder with a closing slash, and the prompt files that its own fixture or runtime adds. */
  own?: Fingerprints;
}

export type Fingerprinted = Conditions & { scenarios: FingerprintedScenario[] };

export function isFixture(file: string): boolean {
  return file.endsWith("/");
}

/** The files whose fingerprints differ, in order of name. */
export function differingFingerprints(before: Fingerprints = {}, now: Fingerprints = {}): ChangedInput[] {
  const [old, current] = [new Map(Object.entries(before)), new Map(Object.entries(now))];
  return [...new Set([...old.keys(), ...current.keys()])]
    .filter((file) => ![current.get(file), withoutMode(current.get(file))].includes(old.get(file)))
    .sort()
    .map((file) => ({ file, change: !old.has(file) ? "new" : current.has(file) ? "edited" : "removed" }));
}

/** As 0.1.0 wrote it, which did not know whether a file could be run. */
function withoutMode(fingerprint: string | undefined): string | undefined {
  return fingerprint?.replace(/[+-]x$/, "");
}

/** Those of the changes since `before` that it can vouch for. */
export function knownChanges(before: Conditions, changes: ChangedInput[]): ChangedInput[] {
  return before.unknownFingerprints ? changes.filter(({ change }) => change !== "new") : changes;
}

/** Every file that is known to differ. */
export function promptChangesBetween(before: Fingerprinted, now: Fingerprinted): ChangedInput[] {
  const filesOf = ({ fingerprints, evaluators, scenarios }: Fingerprinted): Fingerprints =>
    Object.fromEntries(
      [
        fingerprints,
        evaluators,
        ...scenarios.flatMap(({ file, fingerprint, grading = "", own }) => [{ [file]: fingerprint + grading }, own]),
      ].flatMap((files) => Object.entries(files || {})),
    );
  return knownChanges(before, differingFingerprints(filesOf(before), filesOf(now)));
}

/** The same for the files that all scenarios share, whichever scenarios each side holds. */
export function sharedChangesBetween(before: Conditions, now: Conditions): ChangedInput[] {
  return promptChangesBetween({ ...before, scenarios: [] }, { ...now, scenarios: [] });
}

/** Each program whose version both sides know and that differs, as "codex (0.1, now 0.2)". */
export function versionChanges(before: Conditions, now: Conditions): string[] {
  const versionsOf = ({ conductVersion, runtimeVersions }: Conditions): Map<string, string | undefined> =>
    new Map(Object.entries({ Conduct: conductVersion, ...runtimeVersions }));
  const current = versionsOf(now);
  return [...versionsOf(before)].flatMap(([name, old]) =>
    old && (current.get(name) ?? old) !== old ? `${name} (${old}, now ${current.get(name)})` : [],
  );
}
