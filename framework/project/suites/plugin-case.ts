// One case of `claude plugin eval`: a folder with prompt.md, case.yaml or both.
import { posix, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { type LayoutEntry, readTree, textEntry } from "../../base/files/layout.ts";
import { foldersOf, isOutside, isWithin, normalizePath } from "../../base/files/paths.ts";
import type { Problem } from "../../base/input/problem.ts";
import { readYamlFile } from "../../base/input/yaml-file.ts";
import { listOf } from "../../base/text/lists.ts";
import { searchRegex } from "../../base/text/regex.ts";
import { AGENT_FOLDER } from "../../runtimes/agents.ts";
import { type Json, objectOf, textOf } from "../../runtimes/transcripts/json.ts";
import type { ScenarioFile } from "../scenarios/schema.ts";
import { claudeSpelling } from "./claude-names.ts";
import { isWithOnly, translateGrader } from "./graders.ts";
import { placeOfInput, readInput } from "./input-files.ts";
import { readMarkdownFile } from "./markdown-file.ts";
import { translateMocks } from "./mocks.ts";
import { type Subject, subjectIn, subjectOf } from "./subjects.ts";
import { CASE_FILE, PROMPT_FILE, suiteFolders } from "./suite-files.ts";
import {
  CaseRules,
  type Extras,
  exists,
  type Place,
  placeWithin,
  problemAt,
  type Suite,
  slugOf,
  type Translation,
} from "./translation.ts";

const DEFAULT_SECONDS = 300;
const PROMPT_AGENT = "eval-case";
const READ_KEYS =
  `schema_version name tags plugins description expected_outcome model timeout_seconds env prompt graders
  append_system_prompt scaffold_script history_file add_dirs execution context`.split(/\s+/);
const IDLE_KEYS: Record<string, string> = {
  runs: "--repeat says how many trials are played",
  max_turns: "a trial ends at its timeout",
  allowed_tools: "every tool is offered, and commands are confined",
};

/** Each key of the case, wherever it was written. */
type Keys = Map<string, { value: unknown; place: Place }>;

interface Grader {
  name: string;
  keys: Json;
  body: string;
  place: Place;
}

export function translatePluginCase(suite: Suite, file: string): Translation {
  const folder = posix.dirname(file);
  const keys = keysOf(suite, folder);
  const get = (key: string): unknown => keys.get(key)?.value;
  const source = { name: file, lineOf: () => 1 };
  const subject = subjectOfCase(suite, file, keys);
  const top = suiteOf(suite, folder);
  const rules = new CaseRules();
  const { fakes, spoilers } = translateMocks(suite, subject, [`${top}/mocks`, `${folder}/mocks`], rules);
  const graders = gradersOf(suite, folder, keys);
  const named = [...JSON.stringify(graders.map((each) => each.keys)).matchAll(/mcp__([\w-]+?)__/g)];
  const around = {
    spelling: claudeSpelling(subject, [
      ...fakes.map(({ server }) => server),
      ...named.map(([, server = ""]) => server),
    ]),
    fakedTools: [...new Set(fakes.map(({ server, tool }) => `${server}_${tool}`))],
  };
  for (const { name, keys: grader, body, place } of graders) {
    const rule = translateGrader(grader, body, around);
    if (typeof rule === "string") rules.cannotHonour(name, place, rule);
    else rules.add(name, rule, isWithOnly(grader));
  }
  if (graders.length === 0) rules.cannotHonour("graders", source, "the case has none");

  const prompt = textOf(get("prompt"));
  const setting = settingOf(suite, keys, { folder, top, prompt: prompt ?? "" });
  if (!prompt) setting.lacks.push(problemAt(source, "error", "the case has no prompt"));
  const spoiling = spoilers.flatMap(({ tools }) => tools);
  const written: ScenarioFile = {
    id: `${slugOf(subject.name)}/${slugOf(String(get("name") ?? posix.basename(folder)))}`,
    prompt: prompt || "(none)",
    tags: listOf(get("tags")).map(String),
    model: textOf(get("model")),
    timeout: Math.ceil(1000 * (Number(get("timeout_seconds")) || DEFAULT_SECONDS)),
    env: get("env") as ScenarioFile["env"],
    fakes,
    agent: get("append_system_prompt") ? PROMPT_AGENT : undefined,
    sandbox: setting.scaffold && (suite.project.config.sandbox ?? true),
    stopWhen: spoiling.length > 0 ? { tool: spoiling } : onceLoaded(rules, subject),
  };
  return {
    source,
    written,
    rules: rules.rules.map((rule) => (spoilers.length > 0 ? { ...rule, spoilers } : rule)),
    extras: { ...setting, unchecked: rules.unchecked, withOnly: rules.withOnly, pluginDirs: subject.pluginDirs },
    notes: notesOn(keys, graders),
  };
}

/** prompt.md wins over case.yaml. */
function keysOf(suite: Suite, folder: string): Keys {
  const { root } = suite.project;
  const [yaml, markdown] = [posix.join(folder, CASE_FILE), posix.join(folder, PROMPT_FILE)];
  const keys: Keys = new Map();
  const take = (written: unknown, place: Place): void => {
    for (const [key, value] of Object.entries(objectOf(written)))
      if (value !== null) keys.set(key, { value, place: placeWithin(place, [key]) });
  };
  if (exists(suite, yaml)) {
    const source = readYamlFile(resolve(root, yaml), yaml);
    take(source.value, source);
    for (const group of ["execution", "context"]) take(objectOf(source.value)[group], placeWithin(source, [group]));
  }
  if (exists(suite, markdown)) {
    const { keys: written, body, place } = readMarkdownFile(root, markdown);
    take({ ...written, prompt: body || null }, place);
  }
  return keys;
}

function gradersOf({ project: { root } }: Suite, folder: string, keys: Keys): Grader[] {
  const listed = keys.get("graders");
  const inline = listOf(listed?.value).map((each, index) => ({
    name: slugOf(String(objectOf(each).name ?? `grader-${index + 1}`)),
    keys: objectOf(each),
    body: "",
    place: placeWithin(listed?.place as Place, [index]),
  }));
  const files = globSync("graders/*.md", { cwd: resolve(root, folder) }).sort();
  return [
    ...inline,
    ...files.map((path) => ({
      name: slugOf(posix.basename(path, ".md")),
      ...readMarkdownFile(root, posix.join(folder, path)),
    })),
  ];
}

function subjectOfCase(suite: Suite, file: string, keys: Keys): Subject {
  const folders = listOf(keys.get("plugins")?.value)
    .map((path) => normalizePath(suite.project.root, String(path), posix.dirname(file)))
    .filter((folder) => !isOutside(folder) && exists(suite, folder));
  const subjects = folders.map((folder) => subjectIn(suite, folder));
  const [first = subjectOf(suite, file)] = subjects;
  return subjects.some(({ pluginDirs }) => pluginDirs) ? { ...first, pluginDirs: folders } : first;
}

/** The suite's folder, which holds the mocks that its cases share. */
function suiteOf({ published }: Suite, folder: string): string {
  const known = suiteFolders(published);
  const isSuite = (each: string): boolean => known.includes(each) || posix.basename(each) === "evals";
  return foldersOf(folder).find(isSuite) ?? posix.dirname(folder);
}

/** What the workspace holds, besides the plugin. */
function settingOf(
  suite: Suite,
  keys: Keys,
  at: { folder: string; top: string; prompt: string },
): Extras & { lacks: Problem[] } {
  const { root } = suite.project;
  const lacks: Problem[] = [];
  const lack = (key: string, why: string): [] => {
    lacks.push(problemAt(keys.get(key)?.place as Place, "error", why));
    return [];
  };
  const inputs = new Map<string, LayoutEntry>(
    listOf(keys.get("add_dirs")?.value)
      .map(String)
      .flatMap(
        (path) =>
          readInput(suite, path, [at.folder], placeOfInput(path, at.prompt)) ??
          lack("add_dirs", `the repository has no folder "${path}" to lay`),
      ),
  );
  const added = textOf(keys.get("append_system_prompt")?.value);
  if (added) inputs.set(`${AGENT_FOLDER}/${PROMPT_AGENT}.md`, textEntry(`---\nmode: primary\n---\n${added}\n`));
  if (keys.has("history_file")) lack("history_file", "Conduct cannot go on from a saved conversation");

  const written = textOf(keys.get("scaffold_script")?.value);
  if (!written) return { inputs, lacks };
  const script = normalizePath(root, written, at.folder);
  if (isOutside(script) || !exists(suite, script)) {
    lack("scaffold_script", `the repository has no script "${written}"`);
    return { inputs, lacks };
  }
  const around = isWithin(script, at.top) ? at.top : posix.dirname(script);
  const files = readTree(resolve(root, around), around, {
    root,
    skip: ["results", ".git", ".conduct"],
    confinedTo: root,
  });
  return { inputs, lacks, scaffold: { script, files } };
}

/** A case that only wants a skill to be loaded has passed once it is. */
function onceLoaded({ rules: [rule, another] }: CaseRules, { skills, plugin }: Subject): ScenarioFile["stopWhen"] {
  const check = another ? undefined : rule?.exact;
  if (check?.kind !== "calls" || check.calls.tool !== "Skill" || check.atLeast !== 1 || check.atMost !== undefined)
    return undefined;
  const fits = (name: string): boolean =>
    [name, `${plugin?.name}:${name}`].some(
      (skill) => searchRegex(JSON.stringify({ skill }), check.calls.json ?? "") >= 0,
    );
  const names = skills.map(({ name }) => name).filter(fits);
  return names.length > 0 ? { tool: ["skill", "bash"], skill: names } : undefined;
}

function notesOn(keys: Keys, graders: Grader[]): Problem[] {
  const ofCase = [...keys].flatMap(([key, { place }]) => {
    if (Object.hasOwn(IDLE_KEYS, key)) return problemAt(place, "note", `${key} does nothing: ${IDLE_KEYS[key]}`);
    return READ_KEYS.includes(key) ? [] : problemAt(place, "warning", `Conduct does not know the key "${key}"`);
  });
  const neverPass = graders
    .filter(({ keys: { type, min = 1, max } }) => type === "tool_used" && Number(max) < Number(min))
    .map(({ place }) =>
      problemAt(place, "warning", "this grader cannot pass: `min` is 1 unless you set it to 0", ["max"]),
    );
  const weighed = graders
    .filter(({ keys: { weight = 1 } }) => weight !== 1)
    .map(({ place }) => problemAt(place, "note", "weight does nothing: every check must hold", ["weight"]));
  return [...ofCase, ...neverPass, ...weighed];
}
