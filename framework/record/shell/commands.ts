/** One program run by a command line, with wrappers such as `env` and `sh -c` seen through. */
export interface SimpleCommand {
  /** Without its folder. Empty for a bare redirect. */
  program: string;
  args: string[];
  /** The ways to write it that a command pattern is tried on: as typed, less each wrapper, and without git's own options. */
  spellings: string[];
  /** The `NAME=value` words before it, or before a wrapper or shell that starts it. */
  assignments: string[];
  /** It runs on another machine or in a container, so its files are not the workspace's. */
  remote: boolean;
  /** It runs a script that the agent wrote, whose commands come before it in the line. */
  followed: boolean;
  /** What the project's `programs` say of it. */
  taught?: Omit<TaughtProgram, "command">;
  /** Its words as typed, by which a recorded exit code finds it. Absent where another program starts it. */
  typed?: string;
  /** The word by which the line's own shell starts it: the outermost wrapper, or the program as typed. */
  launcher: string;
  /** The folder it runs in, after any `cd`: absolute, or relative to where the line started. */
  folder: string;
  /** Files that redirects write and read. */
  writes: string[];
  inputs: string[];
  /** Those of `writes` that keep what they held. */
  appends: string[];
  /** The text of a here-document. */
  standardInput?: string;
  /** Whether its standard output goes to the model, or down a pipe to the next command. */
  output: "shown" | "piped" | "hidden";
  /** Where its standard error goes. `merged` is with its standard output. */
  errors: "shown" | "merged" | "hidden";
  pipedFrom?: SimpleCommand;
  /** The `find` whose `-exec` runs it. */
  finder?: SimpleCommand;
  /** The commands that all succeeded if `$?` is zero when it starts, latest first. */
  follows?: SimpleCommand[];
  /** The commands that must have succeeded for this one to run. */
  guard?: Guard;
  /** Whether it may have been passed over even though its guard held: a branch, a loop or the right of `||`. */
  conditional: boolean;
  /** It runs only if one of these failed: the left of `||`, or the condition before `else`. */
  fallbackFor?: SimpleCommand[];
  /** Whether its exit code may become the line's. */
  decides: boolean;
}

export const PURPOSES = ["tests", "lint", "format", "build", "install"] as const;
export type Purpose = (typeof PURPOSES)[number];

/** An entry of `programs`: what a team's own command does. */
export interface TaughtProgram {
  command: string[];
  runs?: Purpose[];
  changes?: string[];
  wraps?: boolean;
}

/** A chain of commands that all succeeded, latest first. */
export interface Guard {
  command: SimpleCommand;
  previous?: Guard;
}

export interface CommandLine {
  commands: SimpleCommand[];
  /** The commands that an exit code of zero vouches for. */
  success?: Guard;
  /** Whether it has a loop or a function, whose commands may run any number of times. */
  loops?: boolean;
  /** Why part of the line could not be understood. */
  problem?: string;
}

/** The commands of a chain, back to the link `until`. */
export function commandsOf(guard: Guard | undefined, until?: Guard): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  for (let link = guard; link && link !== until; link = link.previous) commands.push(link.command);
  return commands;
}

/** The commands that one's output passes through, in order. */
export function downstreamOf(source: SimpleCommand, commands: readonly SimpleCommand[]): SimpleCommand[] {
  if (source.output !== "piped") return [];
  const next = commands.find(({ pipedFrom }) => pipedFrom === source);
  if (next) return [next, ...downstreamOf(next, commands)];
  // What runs in a container prints through the program that started it, which follows it in the line.
  const host = source.remote && commands.slice(commands.indexOf(source)).find(({ remote }) => !remote);
  return host ? downstreamOf(host, commands) : [];
}
