// What the translators of other runners' files share.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fingerprint } from "../../base/files/hash.ts";
import type { Layout } from "../../base/files/layout.ts";
import type { Problem } from "../../base/input/problem.ts";
import type { KeyPath, YamlFile } from "../../base/input/yaml-file.ts";
import type { UserRule } from "../../rules/language/schema.ts";
import type { Config } from "../config-schema.ts";
import type { Published } from "../plugins/published.ts";
import type { ScenarioFile } from "../scenarios/schema.ts";

/** What a translated case adds to a scenario, beyond the keys that users write. */
export interface Extras {
  /** Files laid over the fixture, which need not be text. */
  inputs?: Layout;
  /** A script that furnishes the workspace, with the files that lie around it. It is not the user's own. */
  scaffold?: { script: string; files: Layout };
  /** The plugins and skills that it is about, where the project does not publish them. */
  pluginDirs?: string[];
  /** Why it cannot be played. */
  lacks?: Problem[];
  /** The checks that cannot be honoured. */
  unchecked?: Problem[];
  /** The rules that only an agent which has the skill or plugin can keep. */
  withOnly?: string[];
}

export interface Translation {
  /** Its name among the cases of its file, where that can hold several. */
  part?: string;
  source: Place;
  written: ScenarioFile;
  rules: UserRule[];
  extras: Extras;
  notes: Problem[];
}

export interface Suite {
  project: { root: string; config: Config };
  published: Published;
}

/** Where something stands in a file. */
export type Place = Pick<YamlFile, "name" | "lineOf">;

export function placeWithin(file: Place, path: KeyPath): Place {
  return { name: file.name, lineOf: (rest) => file.lineOf([...path, ...rest]) };
}

export function problemAt(place: Place, severity: Problem["severity"], message: string, path: KeyPath = []): Problem {
  return { file: place.name, line: place.lineOf(path), severity, message };
}

/** Collects one case's rules. */
export class CaseRules {
  readonly rules: UserRule[] = [];
  readonly unchecked: Problem[] = [];
  readonly withOnly: string[] = [];

  add(name: string, rule: Omit<UserRule, "id">, withOnly: boolean = false): void {
    let id = name;
    for (let number = 2; this.rules.some((each) => each.id === id); number++) id = `${name}-${number}`;
    this.rules.push({ id, ...rule });
    if (withOnly) this.withOnly.push(id);
  }

  /** A check that is undecided in every trial. */
  cannotHonour(name: string, place: Place, why: string): void {
    const problem = problemAt(place, "warning", `the check "${name}" cannot be honoured: ${why}`);
    this.unchecked.push(problem);
    this.add(name, { exact: { kind: "impossible", reason: `${problem.file}:${problem.line}: ${problem.message}` } });
  }
}

/** Any text as a part of an id. */
export function slugOf(text: string): string {
  const slug = text.replace(/[^\p{L}\p{N}_.-]+/gu, "-").replace(/^[-.]+|[-.]+$/g, "");
  return slug.slice(0, 60) || fingerprint(text).slice(0, 8);
}

export function exists({ project }: Suite, path: string): boolean {
  return existsSync(resolve(project.root, path));
}
