// What Conduct itself ran and found in a trial's workspace.

/** One command of a scenario's `setup` or `verify`. */
export interface CommandResult {
  run: string;
  /** Absent when it was ended at its deadline. */
  exitCode?: number;
  /** Standard output and error together. */
  output: string;
  /** Set when the middle of a long output was left out. */
  clipped?: boolean;
}

export interface Verification {
  /** A fingerprint of the `verifyFiles` that were laid. */
  files: string;
  results: CommandResult[];
}

/** A file that differs between the start of a trial and its end. */
export interface ChangedFile {
  path: string;
  /** Those added plus those removed. Absent where they could not be counted. */
  lines?: number;
  added?: boolean;
  /** Only where a rule is about the changes. Empty for a file that is too large or not text. */
  diff?: string;
}

export function newFilesOf(changed: ChangedFile[] = []): string[] {
  return changed.flatMap(({ path, added }) => (added ? path : []));
}

export function describeEnding({ exitCode }: CommandResult): string {
  return exitCode === undefined ? "was still running at its deadline" : `exited with ${exitCode}`;
}

const SHOWN_OUTPUT = 600;

/** The end of a command's output, where its error is. */
export function describeOutput({ output }: CommandResult): string {
  const text = output.trim();
  if (!text) return "It printed nothing.";
  return `It printed: ${text.length > SHOWN_OUTPUT ? `…${text.slice(-SHOWN_OUTPUT)}` : text}`;
}
