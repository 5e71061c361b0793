// From one file to the scenarios in it, whichever runner it was written for.

import { basename, dirname, resolve } from "node:path";
import { fingerprint, layoutFingerprint } from "../../base/files/hash.ts";
import { isWithin } from "../../base/files/paths.ts";
import { type Problem, problemsOf } from "../../base/input/problem.ts";
import { readYamlFile } from "../../base/input/yaml-file.ts";
import { distinct } from "../../base/text/lists.ts";
import type { Published } from "../plugins/published.ts";
import { type Project, ruleNamesOf } from "../project.ts";
import { translateCaseList } from "../suites/case-list.ts";
import { translatePluginCase } from "../suites/plugin-case.ts";
import { isSuiteFile } from "../suites/suite-files.ts";
import type { Translation } from "../suites/translation.ts";
import { casesIn } from "./cases.ts";
import { loadScenario, type Scenario } from "./scenario.ts";

export interface Loaded {
  scenarios: Scenario[];
  problems: Problem[];
}

/** A case that cannot be loaded does not stop the others. */
export function loadScenarioFile(project: Project, file: string, published: () => Published): Loaded {
  const problems: Problem[] = [];
  const attempt = (load: () => Scenario | Scenario[]): Scenario | Scenario[] => {
    try {
      return load();
    } catch (error) {
      problems.push(...problemsOf(error, file));
      return [];
    }
  };
  const scenarios = attempt(() => {
    const path = resolve(project.root, file);
    if (/\.json$/i.test(file) || basename(file) === "prompt.md" || isSuiteFile(project.root, path)) {
      const suite = { project, published: published() };
      const cases = /\.json$/i.test(file) ? translateCaseList(suite, file) : [translatePluginCase(suite, file)];
      if (cases.length === 0) problems.push({ file, line: 1, severity: "warning", message: "it has no cases" });
      return cases.flatMap((each) => attempt(() => translated(project, file, each)));
    }
    const source = readYamlFile(path, file);
    const cases = casesIn(source)?.flatMap((each) =>
      attempt(() => {
        const scenario = loadScenario(project, file, each.source);
        return renamed(scenario, `${scenario.id}/${each.part}`, each.part);
      }),
    );
    return cases ?? loadScenario(project, file, source);
  });
  // A mistake in the keys that cases share is told once.
  return { scenarios: [scenarios].flat(), problems: distinct(problems) };
}

function renamed(scenario: Scenario, id: string, part?: string): Scenario {
  const file = part === undefined ? scenario.file : `${scenario.file}#${part}`;
  return { ...scenario, id, file, name: scenario.written.name ?? id };
}

function translated(
  project: Project,
  file: string,
  { part, source, written, rules, extras, notes }: Translation,
): Scenario {
  const value = JSON.parse(JSON.stringify({ ...written, id: "case" }));
  const scenario = loadScenario(project, file, { ...source, value, typedAt: () => undefined });
  // Its author could not know the names of the rules here.
  const taken = [...ruleNamesOf(project), "verify"];
  const own = rules.map((rule) => (taken.includes(rule.id) ? { ...rule, id: `${rule.id}-check` } : rule));
  const { inputs = new Map(), scaffold, unchecked = [] } = extras;
  const besideScript = [...(scaffold?.files ?? [])].filter(
    ([path]) => isWithin(path, dirname(scaffold?.script ?? "")) && !basename(path).startsWith("baseline"),
  );
  const files = layoutFingerprint(new Map([...inputs, ...besideScript]));
  return {
    ...renamed(scenario, written.id, part),
    rules: { names: own.map(({ id }) => id), own },
    fingerprint: fingerprint(JSON.stringify([scenario.fingerprint, own, files])),
    problems: [...scenario.problems, ...unchecked, ...notes],
    extras,
  };
}
