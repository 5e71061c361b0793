import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { shippedFile } from "./base/files/shipped.ts";
import { referencePage } from "./dev/reference.ts";
import { intentBlocks, manual, pages, yaml } from "./dev/testing/manual.ts";
import { TestProject } from "./dev/testing/project.ts";
import * as library from "./index.ts";
import { readIntents } from "./intent/index.ts";
import { configSchema } from "./project/config-schema.ts";
import { scenarioSchema } from "./project/scenarios/schema.ts";
import { builtInEvaluators } from "./rules/built-in/index.ts";
import { behaviorKeys } from "./rules/expectations-schema.ts";
import { matcherSchema, userRuleKeys } from "./rules/language/schema.ts";

test("every YAML example names its file", () => {
  expect(yaml.filter(({ file }) => !file)).toEqual([]);
});

test.each(intentBlocks)("$page: the intents file loads", async ({ file, code }) => {
  expect(await readIntents(new TestProject({ [file]: code }).root)).not.toEqual([]);
});

test.each(pages)("$page: links lead somewhere", ({ page, text }) => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const [, path, anchor] of text.matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)) {
    const target = shippedFile(path ? join(dirname(page), path) : page);
    expect(existsSync(target), target).toBe(true);
    if (!anchor) continue;
    const headings = [...readFileSync(target, "utf8").matchAll(/^#+ (.+)/gm)];
    expect(headings.map(([, heading]) => anchorOf(heading))).toContain(anchor);
  }
});

test("the reference is current: run `npm run build && npm run schemas`", async () => {
  expect(readFileSync(shippedFile("docs/reference.md"), "utf8")).toBe(await referencePage());
}, 60_000);

test("every key, rule and export is in the manual", () => {
  const keys = [
    configSchema,
    scenarioSchema,
    { properties: behaviorKeys },
    matcherSchema,
    { properties: userRuleKeys },
  ].flatMap(({ properties }) => Object.keys(properties));
  const names = [...keys, ...builtInEvaluators.map(({ rule }) => rule), ...Object.keys(library)];
  expect(names.filter((name) => name !== "$schema" && !new RegExp(`[\` ]${name}[\`.(]`).test(manual))).toEqual([]);
});

test("no command would fetch a package by name", () => {
  expect(manual).not.toMatch(/npx (?!--no )(?:agent-)?conduct|npm (?:i|install|add)(?: -\S+)* agent-conduct/);
});
