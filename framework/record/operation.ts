import type { SimpleCommand } from "./shell/commands.ts";
import type { LineRange } from "./shell/printing.ts";
import { SHELL_TOOL } from "./tools.ts";

/** The smallest thing that a rule can match: a call, one file of a patch, or one program of a shell command. */
export interface Operation {
  /** The call's tool, and those it stands for: a patch for write or edit, `cat` for read, a folder read for list. */
  tools: string[];
  /** Normalized paths, or globs where the shell was given one. */
  reads: string[];
  /** Paths and globs that it gives a sign of reading, such as a search filter or a name in inline code. */
  mayRead: string[];
  changes: Change[];
  /** Changes whose paths the record does not show, as the command spelled them. */
  unnamed: Change[];
  /** Lines of files that a shell command put before the model. */
  prints: { path: string; lines: LineRange }[];
  /** It prints several files, so its failing on one does not keep the others from being shown. */
  printedSome: boolean;
  /** Folders that it made. */
  folders: string[];
  command?: SimpleCommand;
  /** The files that it touched on another machine or in a container. */
  remote?: { reads: string[]; changes: Change[] };
  checkout?: Checkout;
  /** Set on an extra operation, which holds the changes that any of these programs may have made. */
  suspects?: Operation[];
  /** Whether it is a program that may change files without naming them. */
  opaque: boolean;
  /** Absent where the record cannot tell, as for the left of a pipe. */
  ran?: boolean;
  succeeded?: boolean;
  /** How a program's outcome is known, where the call's own exit code does not give it. */
  knownBy?: "exit code" | "output";
  /** It is one of several programs of which one is known to have failed. */
  mayHaveFailed?: boolean;
}

/** What is known of the repository in which an operation ran. */
export interface Checkout {
  branch?: string;
  /** The agent made it, outside the project, and has not published it. */
  scratch?: boolean;
  /** The work was in git's stash, and was brought back afterwards. */
  stashed?: boolean;
}

export interface Change {
  path: string;
  /** `move` is the place that a moved file left. */
  kind: "write" | "delete" | "move";
  /** Whether the file was new, where the record shows it. */
  created?: boolean;
  /** It is an edit in place, such as a formatter's, which may leave the file as it was. */
  inPlace?: boolean;
  /** Of one that is unnamed, the files or folders that hold it, where the command shows them. */
  within?: string[];
  /** For a call that was watched, whether the disk showed it. A git-ignored file shows only if a rule names it. */
  seen?: boolean;
}

/** An operation that touches nothing, but for the details given. */
export function operationWith(details: Partial<Operation>): Operation {
  const plain: Operation = {
    tools: [SHELL_TOOL],
    reads: [],
    mayRead: [],
    changes: [],
    unnamed: [],
    prints: [],
    printedSome: false,
    folders: [],
    command: undefined,
    remote: undefined,
    checkout: undefined,
    opaque: false,
    ran: undefined,
    succeeded: undefined,
    knownBy: undefined,
    mayHaveFailed: undefined,
  };
  return Object.assign(plain, details);
}
