// The mocks of `claude plugin eval`, as fakes.

import { posix, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { textAt } from "../../base/files/layout.ts";
import { InputError, type Problem } from "../../base/input/problem.ts";
import { readYamlFile } from "../../base/input/yaml-file.ts";
import { escapeRegExp } from "../../base/text/escape.ts";
import { listOf } from "../../base/text/lists.ts";
import { regexProblem } from "../../base/text/regex.ts";
import type { Demand, Spoiler } from "../../rules/exact/exact-check.ts";
import { type Json, objectOf, objectsOf, textOf } from "../../runtimes/transcripts/json.ts";
import type { ToolFake } from "../fakes.ts";
import { pluginServer } from "./claude-names.ts";
import { readInput } from "./input-files.ts";
import { type MarkdownFile, readMarkdownFile } from "./markdown-file.ts";
import type { Subject } from "./subjects.ts";
import { type CaseRules, exists, placeWithin, problemAt, type Suite } from "./translation.ts";

const WHOLE_SERVER = "_server";
const JSON_TYPES = ["string", "number", "boolean", "array", "object"];
const FILE_MARK = /\{\{file:((?:[^{}]|\{input\.[\w.-]+\})+)\}\}/g;
const FIELD_MARK = /\{input\.([\w.-]+)\}/g;
const NO_AGENT = "a model would answer for this mock, and Conduct's fakes are fixed";

export interface Mocks {
  fakes: ToolFake[];
  spoilers: Spoiler[];
}

/** `folders` hold a folder for each server. A later one's file wins. What a mock expects is added to `rules`. */
export function translateMocks(suite: Suite, subject: Subject, folders: string[], rules: CaseRules): Mocks {
  const { root } = suite.project;
  const mocks: Mocks = { fakes: [], spoilers: [] };
  for (const [key, mock] of mocksIn(root, folders)) {
    const [folder = "", tool = ""] = key.split("/");
    const server = pluginServer(subject, folder);
    const offer = { server, tool, ...describedIn(suite, folders, folder, tool) };
    addDemands(rules, `${server}_${tool}`, `${tool}-input`, mock);
    if (mock.keys.type !== "agent" && !mock.place.name.endsWith(`/${WHOLE_SERVER}.md`)) {
      const error = mock.keys.error === true || undefined;
      mocks.fakes.push(...answersOf(suite, mock).map((answer) => ({ ...offer, error, ...answer })));
      continue;
    }
    const problem = problemAt(mock.place, "warning", `a trial that calls this mock is undecided: ${NO_AGENT}`, [
      "type",
    ]);
    rules.unchecked.push(problem);
    mocks.fakes.push({ ...offer, error: true, output: "This tool cannot answer." });
    mocks.spoilers.push({ tools: [`${server}_${tool}`], reason: reasonOf(problem) });
  }
  return mocks;
}

function reasonOf({ file, line }: Problem): string {
  return `${file}:${line}: ${NO_AGENT}.`;
}

/** By SERVER/TOOL. A whole server's mock yields to a tool's own file. */
function mocksIn(root: string, folders: string[]): Map<string, MarkdownFile> {
  const files = folders.flatMap((folder) =>
    globSync("*/*.md", { cwd: resolve(root, folder) })
      .sort()
      .map((path) => [path.replace(/\.md$/, ""), readMarkdownFile(root, posix.join(folder, path))] as const),
  );
  const isWhole = (key: string): boolean => posix.basename(key) === WHOLE_SERVER;
  const ofServers = [...new Map(files.filter(([key]) => isWhole(key)))].flatMap(([key, mock]) =>
    listOf(mock.keys.tools).map((tool) => [`${posix.dirname(key)}/${tool}`, mock] as const),
  );
  return new Map([...ofServers, ...files.filter(([key]) => !isWhole(key))]);
}

/** What a saved `tools/list` reply says of a tool. */
function describedIn(suite: Suite, folders: string[], server: string, tool: string): Partial<ToolFake> {
  const file = folders
    .map((folder) => posix.join(folder, server, "_tools.json"))
    .findLast((path) => exists(suite, path));
  if (!file) return {};
  const { value } = readYamlFile(resolve(suite.project.root, file), file);
  const listed = objectsOf(Array.isArray(value) ? value : objectOf(objectOf(value).result ?? value).tools);
  const { description, inputSchema } = listed.find(({ name }) => name === tool) ?? {};
  return { description: textOf(description) || undefined, schema: inputSchema ? objectOf(inputSchema) : undefined };
}

/** Where an argument chooses the file to answer with, each file that it could choose is one fake. */
function answersOf(suite: Suite, { body, place }: MarkdownFile): Partial<ToolFake>[] {
  const folder = posix.dirname(place.name);
  const read = (name: string): string | undefined =>
    textAt(new Map(readInput(suite, name, [folder, posix.dirname(folder)], "file")), "file");
  const names = [...body.matchAll(FILE_MARK)].map(([, name = ""]) => name.trim());
  const chosen = names.find((name) => name.includes("{input."));
  const choices =
    chosen === undefined
      ? [{}]
      : choicesFor(
          chosen,
          [folder, posix.dirname(folder)].map((each) => resolve(suite.project.root, each)),
        );
  const answers = choices.map((choice: Record<string, string>) => {
    const output = body.replace(FILE_MARK, (_, written: string) => {
      const name = written.trim().replace(FIELD_MARK, (mark, field: string) => choice[field] ?? mark);
      const text = read(name);
      if (text === undefined)
        throw InputError.at(place.name, 1, `the mock answers with ${name}, but there is no such file`);
      return text;
    });
    const input = Object.entries(choice).map(([field, value]) => [field, { regex: `^${escapeRegExp(value)}$` }]);
    return { output, ...(input.length > 0 && { input: Object.fromEntries(input) }) };
  });
  return chosen === undefined ? answers : [...answers, { error: true, output: "Not found." }];
}

/** The values of the arguments for which a name such as fixtures/{input.id}.json leads to a file. */
function choicesFor(name: string, folders: string[]): Record<string, string>[] {
  const pieces = name.split(FIELD_MARK);
  const fields = pieces.filter((_, index) => index % 2 === 1);
  const pattern = new RegExp(
    `^${pieces.map((piece, index) => (index % 2 === 1 ? "(.+)" : escapeRegExp(piece))).join("")}$`,
  );
  const paths = folders.flatMap((cwd) => globSync(name.replace(FIELD_MARK, "*"), { cwd }).sort());
  return paths.flatMap((path): Record<string, string>[] => {
    const values = pattern.exec(path)?.slice(1);
    return values ? [Object.fromEntries(fields.map((field, index) => [field, values[index] ?? ""]))] : [];
  });
}

function addDemands(rules: CaseRules, tool: string, name: string, { keys, place }: MarkdownFile): void {
  const expected: Json = objectOf(keys.expect);
  const demands = Object.entries(expected).map(([path, written]) => [path, demandOf(written)] as const);
  const problem = demands
    .map(([, demand]) => "regex" in demand && regexProblem(demand.regex, demand.flags))
    .find(Boolean);
  if (problem) rules.cannotHonour(name, placeWithin(place, ["expect"]), problem);
  else if (demands.length > 0)
    rules.add(name, { exact: { kind: "arguments", tool, demands: Object.fromEntries(demands) } });
}

function demandOf(written: unknown): Demand {
  if (typeof written !== "string") return { oneOf: [written].flat() };
  const [, regex, flags] = /^\/(.+)\/([a-z]*)$/s.exec(written) ?? [];
  if (regex !== undefined && !regexProblem("", flags)) return { regex, flags };
  return JSON_TYPES.includes(written) ? { type: written } : { oneOf: [written] };
}
