// One file can hold several scenarios. Each is then known as FILE#CASE.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Reporter } from "../../base/input/reporter.ts";
import type { KeyPath, YamlFile } from "../../base/input/yaml-file.ts";
import { objectOf } from "../../runtimes/transcripts/json.ts";

const CASE_NAME = /^[^\\/#\p{Cc}]{1,100}$/u;
/** A case's turns replace the file's, whichever way each writes them. */
const TURN_KEYS = ["prompt", "prompts"];

/** The file on disk that holds a scenario. */
export function sourceFileOf(file: string): string {
  return file.replace(/(?<=\.(?:ya?ml|json))#[^/#]+$/i, "");
}

export function sourceExists(root: string, file: string): boolean {
  return existsSync(resolve(root, sourceFileOf(file)));
}

/** Each of a file's `cases`, as if it were a file of its own. Nothing for a file without that key. */
export function casesIn(source: YamlFile): { part: string; source: YamlFile }[] | undefined {
  const entries = Object.entries(objectOf(source.value));
  const cases = entries.find(([key]) => key.toLowerCase() === "cases")?.[1];
  if (cases === undefined || cases === null) return undefined;
  const report = new Reporter(source);
  if (!Array.isArray(cases) || cases.length === 0) report.error(["cases"], "cases must be a list of at least one map");
  const parts = new Set<string>();
  const found = (Array.isArray(cases) ? cases : []).map((each, index) => {
    const at = ["cases", index];
    const own = Object.entries(objectOf(each)).filter(([key]) => key.toLowerCase() !== "id");
    const keys = own.map(([key]) => key.toLowerCase());
    const idKey = Object.keys(objectOf(each)).find((key) => key.toLowerCase() === "id");
    const part = idKey ? (source.typedAt([...at, idKey]) ?? String(each[idKey])) : String(index + 1);
    if (!(each instanceof Object) || Array.isArray(each))
      report.error(at, "a case must be a map, such as { prompt: … }");
    else if (keys.includes("cases")) report.error([...at, "cases"], "a case has no cases of its own");
    else if (!CASE_NAME.test(part)) report.error([...at, "id"], "a case's id is a short name, with no / or #");
    else if (parts.has(part)) report.error([...at, "id"], `there is already a case "${part}"`);
    parts.add(part);
    const replaced = ["cases", ...keys, ...(TURN_KEYS.some((key) => keys.includes(key)) ? TURN_KEYS : [])];
    const value = Object.fromEntries([...entries.filter(([key]) => !replaced.includes(key.toLowerCase())), ...own]);
    const placed = (path: KeyPath): KeyPath =>
      path.length === 0 || keys.includes(String(path[0]).toLowerCase()) ? [...at, ...path] : path;
    const lineOf = (path: KeyPath): number => source.lineOf(placed(path));
    return { part, source: { ...source, value, lineOf, typedAt: (path: KeyPath) => source.typedAt(placed(path)) } };
  });
  report.throwOnErrors();
  return found;
}
