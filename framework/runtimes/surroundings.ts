import type { Role } from "../base/system/sandbox/cell.ts";

/** A program that a runtime starts for a trial. */
export interface Launched {
  role: Role;
  /** The words before the launcher's own arguments. */
  program?: string[];
  /** The runtime's variables that it keeps. It gets the trial's, and no others. */
  kept?: string[];
  /** Variables to set besides the trial's. */
  variables?: Record<string, string>;
  /** What it needs of the folders that a sandbox hides. */
  readable?: string[];
  /** What a sandbox must hide besides, such as a provider's credentials. */
  hidden?: string[];
  /** Shell lines to run first, with the runtime's rights and variables. */
  opening?: string;
}

/** What a trial's programs can reach. A driver must start every command, hook and MCP server through a launcher. */
export interface Surroundings {
  /** Bash, where there is one. */
  shell: string;
  variables: Record<string, string>;
  confined: boolean;
  /** The project's MCP servers that must not be started or contacted. */
  leftOutServers: string[];
  /** The MCP servers to offer besides, over HTTP: the address of each, by its name. One may replace a server that is left out. */
  fakedServers: Record<string, string>;
  /** Differs from an earlier trial's when what that one started cannot serve this one. */
  key: string;
  /** Holds the launchers. Confined programs cannot see it. */
  folder: string;
  /** Writes a launcher, and returns its path, which is the same for all the trials of a workspace. */
  launcher(name: string, launched: Launched): string;
}
