// Each prompt file of a run, with what it is to the model.
import { posix } from "node:path";
import { fingerprint } from "../../base/files/hash.ts";
import { frozen, type Layout, type LayoutEntry, layered } from "../../base/files/layout.ts";
import { foldersOf, isWithin } from "../../base/files/paths.ts";
import { CONTEXT_FOLDER } from "../../rules/expectations.ts";
import type { Config } from "../config-schema.ts";
import type { Plan } from "../plan.ts";
import type { Project } from "../project.ts";
import { agentsIn, type ChosenRuntime } from "../runtime-choice.ts";
import { fixturePromptFiles, requiredFiles } from "./prompt-files.ts";
import { filesTakenIn } from "./taken-in.ts";

/** Files that are read and never run, whose mode means nothing. */
const NEVER_RUN = /\.(?:md[cx]?|txt|jsonc?|ya?ml|toml)$/i;

/** Every request carries `instructions`. `other` is settings, what they include, and what `promptFiles` lists. */
export type PromptKind = "instructions" | "nested" | "skill" | "command" | "tool" | "agent" | "context" | "other";

export interface PromptFile {
  /** Its path in the project. */
  file: string;
  /** Its path in a workspace. */
  path: string;
  entry: LayoutEntry;
  fingerprint: string;
  kind: PromptKind;
  /** The skill, command or agent that it belongs to. */
  name?: string;
  /** Set when only the scenarios that name this fixture have it. */
  fixture?: string;
  /**
   * The commands and skills that take it in: by their paths in a workspace, or as `/name` where the settings define
   * one. Unless it is a context file, it is a prompt file for no other reason.
   */
  namedBy?: string[];
}

type Role = Pick<PromptFile, "kind" | "name">;
type Planned = Pick<Plan, "runtime" | "prompt"> & { scenario: { fixture?: string } };

const known = new WeakMap<Layout, Map<string | undefined, PromptFile[]>>();

/** The prompt files of some plans, in order of name. */
export function promptFilesOf({ config }: Pick<Project, "config">, plans: Planned[]): PromptFile[] {
  const lists = plans.flatMap(({ runtime, prompt, scenario }) => {
    const byFixture = known.get(prompt) ?? new Map<string | undefined, PromptFile[]>();
    known.set(prompt, byFixture);
    return [undefined, config.fixture, scenario.fixture].map((fixture) => {
      const files = byFixture.get(fixture) ?? describe(config, runtime, prompt, fixture);
      byFixture.set(fixture, files);
      return files;
    });
  });
  const byFile = new Map<string, PromptFile>();
  // A file can be laid twice: in the context folder, and where `instructions` or a command names it.
  for (const each of [...new Set(lists)].flat()) {
    const first = byFile.get(each.file);
    if (!first) byFile.set(each.file, each);
    else if (first.kind === "context" && each.kind !== "context")
      byFile.set(each.file, each.namedBy ? { ...first, namedBy: each.namedBy } : each);
  }
  return [...byFile.values()].sort((a, b) => (a.file < b.file ? -1 : 1));
}

/** The project's own prompt files, or those that a fixture adds. */
function describe(config: Config, runtime: ChosenRuntime, prompt: Layout, fixture?: string): PromptFile[] {
  const own = fixture === undefined ? prompt : frozen(fixturePromptFiles(config, runtime, fixture));
  if (own.size === 0 && fixture !== undefined) return [];
  const layout = fixture === undefined ? prompt : layered(own, prompt);
  const shared = fixture === undefined || fixture === config.fixture;
  const roleOf = rolesIn(layout, runtime, requiredFiles(config));
  const described = (path: string, entry: LayoutEntry): PromptFile => ({
    file: entry.origin ?? path,
    path,
    entry,
    ...roleOf(path),
    fingerprint: fingerprintOf(path, entry),
    ...(!shared && { fixture }),
  });
  const takenIn = [...filesTakenIn(config, layout, runtime, fixture)].filter(([path]) => !own.has(path));
  return [
    ...Array.from(own, ([path, entry]) => described(path, entry)),
    ...takenIn.map(([path, { entry, by }]) => ({
      ...described(path, entry),
      namedBy: by?.map((offered) => offered.path ?? `/${offered.name}`),
    })),
  ];
}

/** A hook that may no longer be run has changed, so the mode of a file that could be a script follows its hash. */
function fingerprintOf(path: string, entry: LayoutEntry): string {
  if (!("content" in entry)) return fingerprint(JSON.stringify(entry));
  const mode = NEVER_RUN.test(path) ? "" : entry.executable ? "+x" : "-x";
  return fingerprint(entry.content) + mode;
}

/** Where a file has two roles, the one that reaches more requests is given. */
function rolesIn(layout: Layout, runtime: ChosenRuntime, required: string[]): (path: string) => Role {
  const { setup, project } = runtime;
  const { nested, skills, commands, tools } = setup.contents(layout, project);
  const entries = (kind: PromptKind, items: { path?: string; name?: string }[]): [string | undefined, Role][] =>
    items.map(({ path, name }) => [path, { kind, name }]);
  const unnamed = (paths: (string | undefined)[]): { path?: string }[] => paths.map((path) => ({ path }));
  const roles = new Map([
    ...entries("context", unnamed(required.map(posix.normalize))),
    ...entries("nested", unnamed(nested)),
    ...entries("command", commands),
    ...entries("tool", unnamed(tools.map(({ path }) => path))),
    ...entries("agent", agentsIn(layout, runtime)),
    ...entries("other", unnamed(setup.includedFiles?.(layout, project) ?? [])),
    ...entries("instructions", unnamed(setup.instructionFiles(layout, project))),
  ]);
  const skillAt = new Map(skills.map(({ path = "", name }) => [posix.dirname(path), name]));
  return (path) => {
    const role = roles.get(path);
    const skill = foldersOf(path).find((folder) => skillAt.has(folder));
    if (role && !(skill && role.kind === "context")) return role;
    if (skill) return { kind: "skill", name: skillAt.get(skill) };
    return { kind: isWithin(path, CONTEXT_FOLDER) ? "context" : "other" };
  };
}
