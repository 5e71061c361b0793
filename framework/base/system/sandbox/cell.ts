// What each system's sandbox provides.
import type { Gateway } from "./gateway.ts";

/** A `command` is the agent's or the scenario's. A `helper` is a hook or an MCP server, which keeps the network. */
export type Role = "command" | "helper";

/** What a confined program sees of the machine's files. All else can be read and not written. */
export interface View {
  hidden: string[];
  /** Within the hidden folders. */
  readable: string[];
  writable: string;
  /** For a runtime: the folders that its settings open to its file tools. */
  opened?: string[];
}

/** Where the programs of one workspace run. */
export interface Cell {
  /** What commands need, to find their way out. */
  readonly variables: Record<string, string>;
  /** Shell text that confines the program which follows it. */
  confinement(role: Role, view: View): string;
  /**
   * The addresses that commands have tried since the last call and that no gateway saw. The system only counts such
   * tries, so the addresses are looked for in `said`: what the commands were, and what they printed.
   */
  takeUnseenRefusals(said: () => string): string[];
  /** False once a command has killed the process that holds it. */
  isAlive(): boolean;
  close(): void;
}

/** Without it, commands have the machine's network. */
export interface WayOut {
  network: string[];
  /** Absent for no way out at all. */
  gateway?: Gateway;
}

export interface Mechanism {
  cell(wayOut?: WayOut): Promise<Cell>;
  /** The words that confine the files of a process which itself starts programs in cells. */
  around(view: View): string[];
  /** The words that show such a process another file in the place of one, if the system can. */
  replacing?(file: string, other: string): string[];
  close(): void;
}
