// evals.json and trigger files: a list of cases, in one of many dialects.
import { posix, resolve } from "node:path";
import { type LayoutEntry, staysInWorkspace, textEntry } from "../../base/files/layout.ts";
import { InputError, type Problem } from "../../base/input/problem.ts";
import { type KeyPath, readYamlFile } from "../../base/input/yaml-file.ts";
import { listOf } from "../../base/text/lists.ts";
import type { Matcher } from "../../rules/language/schema.ts";
import { type Json, objectOf, textOf } from "../../runtimes/transcripts/json.ts";
import { addExpectations, QUESTIONS } from "./expectations.ts";
import { placeOfInput, readInput } from "./input-files.ts";
import { type Subject, subjectOf } from "./subjects.ts";
import { CaseRules, type Place, placeWithin, problemAt, type Suite, slugOf, type Translation } from "./translation.ts";

const LIST_KEYS = ["evals", "cases", "test_cases", "tests", "queries", "eval_set", "scenarios"];
/** A trigger file may keep its queries in two lists, under keys that say what is expected of them. */
const SIDES: Record<string, boolean> = {
  should_trigger: true,
  should_not_trigger: false,
  positive: true,
  negative: false,
};
const PROMPT_KEYS = ["prompt", "query", "task", "input", "user_prompt", "question"];
const SKILL_KEYS = ["expect_skill", "expected_skill", "skill_name", "skill"];
const NAME_KEYS = ["name", "eval_name", "id", "eval_id"];
const OUTCOME_KEYS = ["expected_output", "expected"];
const READ_KEYS = [...PROMPT_KEYS, ...SKILL_KEYS, ...NAME_KEYS, ...OUTCOME_KEYS, "should_trigger", "files", "tags"];
const COMMENTS =
  /^(?:[_$].*|description|title|category|type|trap|why|rationale|reason|notes?|comment|difficulty|metadata)$/;
const SOUNDS_LIKE_A_CHECK =
  /expect|assert|must|should|forbid|check|scor|criteri|rubric|grad|verif|valid|requir|pass|fail/i;
const SOUNDS_LIKE_A_SETTING = /fixture|set_?up|context|history|turns|messages|files|workspace|system|env/i;

/** These files give no time, and their tasks are whole pieces of work. */
const TIMEOUT = 600_000;
/** An agent has chosen once it does anything but plan or look for tools. */
const CHOSEN: Matcher[] = [{ tool: ["*", "!todowrite", "!toolsearch", "!taskcreate", "!taskupdate"] }, { skill: "*" }];

interface Listed {
  entry: Json;
  place: Place;
  part: string;
  /** The checks that stand at the top of the file, for all its cases. */
  shared: { key: string; value: unknown; place: Place }[];
}

export function translateCaseList(suite: Suite, file: string): Translation[] {
  const source = readYamlFile(resolve(suite.project.root, file), file);
  const top = objectOf(source.value);
  const found = entriesOf(source.value);
  if (!found)
    throw InputError.at(file, 1, `has no list of cases. It belongs at the top, or under ${LIST_KEYS.join(", ")}.`);
  const subject = narrowed(subjectOf(suite, file), textOf(top.skill_name ?? top.skill), file);
  const shared = Object.entries(top)
    .filter(
      ([key, value]) =>
        Array.isArray(value) && SOUNDS_LIKE_A_CHECK.test(key) && !found.some(([path]) => path[0] === key),
    )
    .filter(([key, value]) => listOf(value).length > 0 && !Object.hasOwn(SIDES, key))
    .map(([key, value]) => ({ key, value, place: placeWithin(source, [key]) }));
  const parts = new Set<string>();
  return found.map(([path, entry], index) => {
    const given = NAME_KEYS.map((key) => entry[key]).find((name) => typeof name === "number" || textOf(name));
    let part = slugOf(String(given ?? index + 1));
    while (parts.has(part)) part += `-${index + 1}`;
    parts.add(part);
    return translateCase(suite, subject, { entry, part, shared, place: placeWithin(source, path) });
  });
}

function entriesOf(value: unknown): [KeyPath, Json][] | undefined {
  const listed = (list: unknown[], path: KeyPath, implied: Json = {}): [KeyPath, Json][] =>
    list.map((entry, index) => [
      [...path, index],
      { ...implied, ...(typeof entry === "string" ? { query: entry } : objectOf(entry)) },
    ]);
  if (Array.isArray(value)) return listed(value, []);
  const lists = Object.entries(objectOf(value)).flatMap(([key, list]) => {
    if (!Array.isArray(list)) return [];
    if (Object.hasOwn(SIDES, key)) return [listed(list, [key], { should_trigger: SIDES[key] })];
    const holdsCases =
      LIST_KEYS.includes(key) || list.some((entry) => PROMPT_KEYS.some((name) => name in objectOf(entry)));
    return holdsCases ? [listed(list, [key])] : [];
  });
  return lists.length > 0 ? lists.flat() : undefined;
}

/** A file beside several skills is about the one that it names, or that its path does. */
function narrowed(subject: Subject, named: string | undefined, file: string): Subject {
  const inPath = posix.relative(subject.folder, file).split("/");
  const byName = [named, ...inPath.map((part) => part.replace(/(?:[-_.](?:triggers?|evals?))*\.json$/, ""))];
  const skill = byName.map((name) => subject.skills.find((each) => each.name === name)).find(Boolean);
  return skill ? { ...subject, name: skill.name, skills: [skill] } : subject;
}

function translateCase(suite: Suite, subject: Subject, listed: Listed): Translation {
  const { entry, place, part } = listed;
  const prompt = PROMPT_KEYS.map((key) => textOf(entry[key])).find((text) => text?.trim());
  const rules = new CaseRules();
  const notes = addChecks(rules, listed);
  const trigger = triggerOf(entry, subject);
  const isTrigger = trigger !== undefined && rules.rules.length === 0;
  if (trigger) rules.add("trigger", { exact: { kind: "trigger", ...trigger } }, true);
  else if (entry.should_trigger !== undefined)
    rules.cannotHonour("trigger", place, "it is not true, false or a skill's name");
  for (const { key, value, place: at } of isTrigger ? [] : listed.shared) {
    if (/^(?:(?:global|shared|common)_)?(?:assertions|expectations)$/.test(key)) addExpectations(rules, key, value, at);
    else rules.cannotHonour(slugOf(key), at, "Conduct does not know this key");
  }
  if (rules.rules.length === 0) rules.cannotHonour("expectations", place, "the case expects nothing");
  const { inputs, lacks } = inputsOf(suite, subject, listed, prompt ?? "");
  if (!prompt) lacks.push(problemAt(place, "error", "the case has no prompt"));
  return {
    part,
    source: place,
    written: {
      id: `${slugOf(subject.name)}/${isTrigger ? "trigger/" : ""}${part}`,
      name: isTrigger ? prompt : undefined,
      prompt: prompt ?? "(none)",
      tags: [...listOf(entry.tags), entry.category, isTrigger && "trigger"].flatMap((tag) => textOf(tag) || []),
      timeout: suite.project.config.timeout ?? TIMEOUT,
      // The format wants a rate of at least a half where the skill should be taken, and of less where it should not.
      ...(isTrigger && { stopWhen: CHOSEN, minPassRate: trigger.wanted ? 0.5 : 0.51 }),
    },
    rules: rules.rules,
    extras: { inputs, lacks, unchecked: rules.unchecked, withOnly: rules.withOnly, pluginDirs: subject.pluginDirs },
    notes,
  };
}

/** Returns notes on the keys that do nothing. */
function addChecks(rules: CaseRules, { entry, place }: Listed): Problem[] {
  const notes: Problem[] = [];
  const filled = Object.entries(entry).filter(
    ([, value]) => value !== null && value !== "" && listOf(value).length > 0,
  );
  for (const [key, value] of filled)
    if (Object.hasOwn(QUESTIONS, key)) addExpectations(rules, key, value, placeWithin(place, [key]));
  // Beside expectations it only sums them up, as it does in a trigger file.
  if (rules.rules.length === 0 && !("query" in entry && "should_trigger" in entry))
    for (const [key, value] of filled)
      if (OUTCOME_KEYS.includes(key)) addExpectations(rules, key, value, placeWithin(place, [key]));
  for (const [key] of filled) {
    if (Object.hasOwn(QUESTIONS, key) || READ_KEYS.includes(key) || COMMENTS.test(key)) continue;
    if (SOUNDS_LIKE_A_CHECK.test(key))
      rules.cannotHonour(slugOf(key), placeWithin(place, [key]), "Conduct does not know this key");
    else if (SOUNDS_LIKE_A_SETTING.test(key))
      notes.push(
        problemAt(place, "warning", `Conduct does not know the key "${key}", and plays the case without it`, [key]),
      );
    else
      notes.push(problemAt(place, "note", `Conduct does not know the key "${key}", and takes it for a comment`, [key]));
  }
  return notes;
}

function triggerOf(entry: Json, subject: Subject): { skills: string[]; wanted: boolean } | undefined {
  const said = entry.should_trigger ?? (entry.expect_skill || entry.expected_skill || undefined);
  const asText = String(said).toLowerCase();
  const wanted = ["true", "yes"].includes(asText) ? true : ["false", "no", "none"].includes(asText) ? false : undefined;
  const namesIn = (value: unknown): string[] =>
    listOf(value).flatMap((name) => textOf(name)?.replace(/^.*[:/]/, "") || []);
  if (wanted === undefined) return namesIn(said).length > 0 ? { skills: namesIn(said), wanted: true } : undefined;
  const own = subject.skills.map(({ name }) => name);
  // Where no skill should be taken, an expected one is the one to take in its place.
  const keys = wanted ? SKILL_KEYS : SKILL_KEYS.filter((key) => !key.startsWith("expect"));
  const named = keys.map((key) => namesIn(entry[key])).find(({ length }) => length > 0);
  const allowed = wanted ? [] : namesIn(entry.expect_skill ?? entry.expected_skill);
  const others = own.filter((name) => !allowed.includes(name));
  return { skills: named ?? (others.length > 0 ? others : own), wanted };
}

function inputsOf(
  suite: Suite,
  subject: Subject,
  { entry, place }: Listed,
  prompt: string,
): { inputs: Map<string, LayoutEntry>; lacks: Problem[] } {
  const folder = posix.dirname(place.name);
  const skillFolders = subject.skills.length === 1 ? subject.skills.map((skill) => skill.folder) : [];
  const bases = [...skillFolders, subject.folder, folder, `${folder}/files`, `${folder}/fixtures`, "."];
  const lacks: Problem[] = [];
  const isMap = entry.files instanceof Object && !Array.isArray(entry.files);
  const files = isMap
    ? Object.entries(objectOf(entry.files)).map(([path, content]) => ({ path, content }))
    : listOf(entry.files ?? []);
  const entries = files.flatMap((each, index): [string, LayoutEntry][] => {
    const { path, name, content } = typeof each === "string" ? ({ path: each } as Json) : objectOf(each);
    const written = (textOf(path ?? name) ?? "").replaceAll("\\", "/");
    const at = placeOfInput(written, prompt);
    if (typeof content === "string" && at !== "." && staysInWorkspace(written)) return [[at, textEntry(content)]];
    const found = written ? readInput(suite, written, bases, at) : undefined;
    if (!found)
      lacks.push(problemAt(place, "error", `the repository has no file "${written}" to lay`, ["files", index]));
    return found ?? [];
  });
  return { inputs: new Map(entries), lacks };
}
