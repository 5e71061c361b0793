// What a runtime makes of a workspace's files. Paths are the workspace's, and start with ../ above a monorepo's package.
import type { Problem } from "../base/input/problem.ts";
import { frontMatterOf, settingOf } from "./agents.ts";

/** What the model can receive on demand. */
export interface SetupContents {
  /** Instruction files that are added once the agent works in their folder. */
  nested: string[];
  /** `path` is its SKILL.md. The other files of that folder belong to it. */
  skills: Offered[];
  /** What a prompt can run as `/name`, besides skills. */
  commands: Offered[];
  /** The project's own tools. Where only starting them would tell their names, a pattern: `github_*`. */
  tools: Offered[];
}

export interface Offered {
  name: string;
  /** Absent where the settings define it. */
  path?: string;
  /** Where they do: its text as written there, and that of each file which this includes. */
  definition?: string[];
  /** The files that its text takes in when a prompt runs it, as `@path` does. They need not exist. */
  attaches?: string[];
}

/** An MCP server that the project's settings turn on. */
export interface DeclaredServer {
  name: string;
  /** Where it is declared, as in `.mcp.json#tracker`. */
  file: string;
  /** Absent for one that the runtime starts. */
  url?: string;
  /** The user's variables that its declaration asks for. */
  variables: string[];
}

/** Something that looks meant for the model, and does not reach it. */
export interface Ignored {
  file: string;
  /** A clause, such as "OpenCode reads AGENTS.md in its place". */
  why: string;
  /** For what conduct.yaml leaves out by design: `inspect` lists it, but it draws no warning. */
  quiet?: boolean;
}

export interface SetupReview {
  ignored: Ignored[];
  /** An error, such as a package to install, stops a run before its first trial. */
  problems: Problem[];
}

/** What a request to the model held. */
export interface SentRequest {
  /** All the instruction text, wherever the runtime puts it. Not the user's own words. */
  system: string;
  /** By the runtime's own names. `definition` is the JSON that describes it to the model. */
  tools: { name: string; namespace?: string; definition: string }[];
  /** The skills that it lists, from a runtime that may leave their descriptions out. */
  skills?: string[];
}

/** A skill's description. Runtimes also take one that is not YAML, such as `description: Use when: asked`. */
export function descriptionOf(skill: string): string | undefined {
  const value = settingOf(skill, "description");
  return typeof value === "string" ? value : /^description:[ \t]*(\S.*)/m.exec(frontMatterOf(skill) ?? "")?.[1];
}

/** The command that a prompt would run if the runtime has one of that name, and the words after it. */
export function commandIn(prompt: string): { name: string; arguments: string } | undefined {
  const [, name, rest = ""] = /^\/(\S+)\s?(.*)$/s.exec(prompt) ?? [];
  return name === undefined ? undefined : { name, arguments: rest };
}

/** A server's name as it stands in the names of its tools. */
export function serverName(written: string): string {
  return written.replace(/[^\w-]/g, "_");
}
