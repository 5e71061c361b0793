import { dirname, posix, resolve } from "node:path";
import { fingerprint } from "../../base/files/hash.ts";
import { staysInWorkspace } from "../../base/files/layout.ts";
import { foldersOf } from "../../base/files/paths.ts";
import { didYouMean } from "../../base/input/nearest.ts";
import { InputError, type Problem } from "../../base/input/problem.ts";
import { Reporter } from "../../base/input/reporter.ts";
import { checkSchema } from "../../base/input/schema-check.ts";
import { type KeyPath, readYamlFile, type YamlFile } from "../../base/input/yaml-file.ts";
import type { Behavior, Check, ExpectedViolation } from "../../rules/expectations.ts";
import { sameName } from "../../rules/matching/matcher.ts";
import { verify } from "../../rules/verify.ts";
import type { ScriptStep } from "../../runtimes/script.ts";
import { checkMatchers, checkRegExp, checkTextPattern, entriesAt } from "../checks/matcher-checks.ts";
import { readSharedKeys } from "../checks/shared-checks.ts";
import { DEFAULT_TASK_TYPES } from "../config-schema.ts";
import { fixtureFolder } from "../fixture.ts";
import { namedRuleIds } from "../named-rules.ts";
import { type Project, ruleNamesOf } from "../project.ts";
import { type RuleSet, ruleNamed, withoutDailyKeys } from "../rule-entries.ts";
import type { Extras } from "../suites/translation.ts";
import { behaviorOf, expectedViolationsOf, noteIdleKeys } from "./older-keys.ts";
import { type PromptEntry, promptKeys, type ScenarioFile, scenarioSchema } from "./schema.ts";
import { checkToolName, readScript } from "./script-steps.ts";

const MAX_ID_LENGTH = 200;

export interface Prompt extends Omit<PromptEntry, "script"> {
  script?: ScriptStep[];
  /** Where its keys stand in the file. */
  path: KeyPath;
}

/** A scenario file, checked and brought to one shape. Ids may repeat: its identity is `file`. */
export interface Scenario {
  id: string;
  name: string;
  /** Relative to the project. One of a file's several cases is FILE#CASE. */
  file: string;
  /** Changes with the scenario's meaning, not with its comments or layout. */
  fingerprint: string;
  tags: string[];
  prompts: Prompt[];
  /** Relative to the project. */
  fixture?: string;
  files: Record<string, string>;
  verify: Check[];
  verifyFiles: Record<string, string>;
  rules: RuleSet;
  behavior: Behavior;
  expectedViolations: ExpectedViolation[];
  /** The file as written, for the keys that need no reshaping. */
  written: ScenarioFile;
  source: Pick<YamlFile, "name" | "lineOf">;
  /** Set where it was translated from another runner's file. */
  extras?: Extras;
  /** Warnings and notes. Errors are thrown. */
  problems: Problem[];
}

export function loadScenario(
  project: Project,
  file: string,
  source: YamlFile = readYamlFile(resolve(project.root, file), file),
): Scenario {
  const path = resolve(project.root, file);
  if (source.value instanceof Object && "test_cases" in source.value) {
    throw InputError.at(
      file,
      source.lineOf(["test_cases"]),
      "a `test_cases` list is not supported. Call it `cases`, and give the file an id and each case a prompt.",
    );
  }
  const report = new Reporter(source);
  const written = checkSchema(source.value, scenarioSchema, report);
  const { id, name = id, tags = [], fixture } = written;
  if (/[\\/\p{Cc}]|^\.+$/u.test(id) || id.length > MAX_ID_LENGTH) {
    report.error(
      ["id"],
      `an id is a name, not a path: no slashes or control characters, and at most ${MAX_ID_LENGTH} characters`,
    );
  }
  const rules = readSharedKeys({ ...written, rules: withExpectedRules(written) }, ruleNamesOf(project), report);
  const known = [...ruleNamesOf(project), ...rules.names, ...(written.verify ? [verify.rule] : [])];
  const scenario: Scenario = {
    id,
    name,
    file,
    rules,
    written,
    source,
    fingerprint: fingerprint(JSON.stringify(withoutDailyKeys(written))),
    tags: tags.map(String),
    prompts: readPrompts(written, Object.keys(project.config.taskTypes ?? DEFAULT_TASK_TYPES), report),
    fixture:
      fixture === undefined ? project.config.fixture : fixtureFolder(fixture, [project.root, dirname(path)], report),
    files: readFiles(written, "files", report),
    verify: readChecks(written, report),
    verifyFiles: readFiles(written, "verifyFiles", report),
    behavior: readBehavior(written, report),
    expectedViolations: expectedViolationsOf(written).map(([at, entry]) => ({
      ...entry,
      rule: ruleNamed(entry.rule, known, [...at, "rule"], report),
    })),
    problems: report.problems,
  };
  checkMatchers(written.stopWhen, ["stopWhen"], report);
  checkUser(written, report);
  noteIdleKeys(written, report);
  report.throwOnErrors();
  return scenario;
}

/** A named rule is turned on by an expected violation, as any built-in one is. */
function withExpectedRules(written: ScenarioFile): ScenarioFile["rules"] {
  const expected = expectedViolationsOf(written).map(([, { rule }]) => rule.toLowerCase());
  return [...(written.rules ?? []), ...expected.filter((rule) => namedRuleIds().includes(rule))];
}

function readPrompts(written: ScenarioFile, taskTypes: string[], report: Reporter): Prompt[] {
  const beside = Object.entries(written).filter(([key]) => key in promptKeys);
  const read = ({ script, ...entry }: PromptEntry, path: KeyPath): Prompt => {
    const { taskType } = entry;
    if (taskType !== undefined && !taskTypes.some((name) => sameName(name, taskType))) {
      report.error([...path, "taskType"], `there is no task type "${taskType}".${didYouMean(taskType, taskTypes)}`);
    }
    for (const file of entry.attach ?? []) workspacePath(file, [...path, "attach"], report);
    return { ...entry, path, script: script && readScript(script, [...path, "script"], report) };
  };
  if (written.prompts) {
    if (written.prompt !== undefined) report.error(["prompt"], "give `prompt` or `prompts`, not both");
    for (const [key] of beside)
      report.error([key], `with \`prompts\`, \`${key}\` belongs in the prompt that it is for`);
    return written.prompts.map((entry, index) => read(entry, ["prompts", index]));
  }
  if (written.prompt === undefined) report.error([], 'the file needs the key "prompt" or "prompts"');
  return [read({ ...Object.fromEntries(beside), text: written.prompt ?? "" }, [])];
}

function readFiles(written: ScenarioFile, key: "files" | "verifyFiles", report: Reporter): Record<string, string> {
  const files = new Map(
    Object.entries(written[key] ?? {}).map(([path, text]) => [workspacePath(path, [key, path], report), text]),
  );
  for (const path of files.keys()) {
    const holder = foldersOf(path).find((folder) => files.has(folder));
    if (holder) report.error([key, path], `"${holder}" cannot be both a file and a folder`);
  }
  return Object.fromEntries(files);
}

function readChecks({ verify, verifyFiles }: ScenarioFile, report: Reporter): Check[] {
  if (verifyFiles && !verify) report.error(["verifyFiles"], "`verifyFiles` are laid for `verify`, which is missing");
  return entriesAt(verify, ["verify"]).map(({ value, path }) => {
    if (typeof value === "string") return { run: value };
    checkTextPattern(value.output, [...path, "output"], report);
    return value;
  });
}

function checkUser({ user }: ScenarioFile, report: Reporter): void {
  if (user && !user.answers && !user.brief) report.error(["user"], "`user` needs `answers` or a `brief`");
  for (const { value, path } of entriesAt(user?.answers, ["user", "answers"]))
    checkTextPattern(value.when, [...path, "when"], report);
}

function workspacePath(written: string, at: KeyPath, report: Reporter): string {
  const path = posix.normalize(written.replaceAll("\\", "/"));
  if (!staysInWorkspace(path) || path === "." || path.endsWith("/"))
    report.error(at, `"${written}" must name a file inside the workspace, and outside .git`);
  return path;
}

function readBehavior(written: ScenarioFile, report: Reporter): Behavior {
  const behavior = behaviorOf(written, report);
  const lists = { ...written.behavior, mustUseTools: behavior.mustUseTools };
  for (const key of ["mustUseTools", "mustUseAnyOf", "mustNotUseTools", "forbiddenTools"] as const) {
    for (const tool of (lists[key] ?? []).flat()) checkToolName(tool, ["behavior", key], report);
  }
  for (const [index, expected] of (behavior.contentExpectations ?? []).entries()) {
    const at = ["behavior", "contentExpectations", index];
    expected.filePath = workspacePath(expected.filePath, [...at, "filePath"], report);
    if (expected.mustMatch) checkRegExp(expected.mustMatch, [...at, "mustMatch"], report);
  }
  return behavior;
}
