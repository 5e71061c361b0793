// A labelled folder may point to public sessions in place of holding them: sessions.tsv names a repository, a commit
// and a path for each. They are read from local clones, and judged by the named rules with no options.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../../../base/input/problem.ts";
import { namedRuleIds } from "../../../project/named-rules.ts";
import type { Label } from "./labels.ts";

const LIST = "sessions.tsv";
const LARGEST = 2 ** 30;
/** It has no meaning without its option. */
const NEEDS_OPTIONS = "protected-paths";

export function listsSessions(folder: string): boolean {
  return existsSync(join(folder, LIST));
}

/** Makes a project of the listed sessions in `into`. */
export function layPublicSessions(folder: string, clones: string | undefined, labels: Label[], into: string): void {
  const [, ...rows] = readFileSync(join(folder, LIST), "utf8").trim().split(/\r?\n/);
  for (const [repository = "", commit = "", path = ""] of rows.map((row) => row.split("\t"))) {
    const file = join(into, repository, path);
    const options = { cwd: cloneOf(repository, clones), maxBuffer: LARGEST };
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, execFileSync("git", ["show", `${commit}:${path}`], options));
  }
  const rules = new Set([...namedRuleIds().filter((id) => id !== NEEDS_OPTIONS), ...labels.map(({ rule }) => rule)]);
  writeFileSync(join(into, "conduct.yaml"), JSON.stringify({ looking: "free", rules: [...rules] }));
}

function cloneOf(repository: string, clones: string | undefined): string {
  const names = [`${repository.replace("/", "+")}/repo`, repository.replace("/", "+"), repository];
  const clone = clones && names.map((name) => join(clones, name)).find(existsSync);
  if (clone) return clone;
  throw new InputError(`Clone ${repository} into FOLDER/${repository}, and pass --clones FOLDER.`);
}
