import { expect, test } from "vitest";
import { TestProject } from "../../dev/testing/project.ts";
import { loadProject } from "../project.ts";
import { selectScenarios } from "./selection.ts";

const select = async (cases: string, selection = {}) => {
  const { root } = new TestProject({ "evals/a.yaml": `id: a\ntags: [all]\nprompt: Shared.\ncases:\n${cases}` });
  return selectScenarios(await loadProject(root), selection);
};
const THREE = "  - { id: 007, prompt: Own. }\n  - { tags: [some] }\n  - { id: long, prompts: [{ text: One. }] }\n";

test("each case is the file's scenario, with its own keys in place", async () => {
  const { scenarios } = await select(THREE);
  expect(scenarios.map(({ id, file, tags, prompts }) => [id, file, tags[0], prompts[0].text])).toEqual([
    ["a/007", "evals/a.yaml#007", "all", "Own."],
    ["a/2", "evals/a.yaml#2", "some", "Shared."],
    ["a/long", "evals/a.yaml#long", "all", "One."],
  ]);
  expect((await select("  - { id: 007, prompt: Own. }\n")).scenarios[0].fingerprint).toBe(scenarios[0].fingerprint);
});

test.each([
  { patterns: ["a/2"] },
  { patterns: ["a.yaml#2"] },
  { patterns: ["../evals/a.yaml#2"], from: "evals" },
  { tags: ["some"] },
  { files: ["evals/a.yaml#2"] },
])("%j takes one case", async (selection) =>
  expect((await select(THREE, selection)).scenarios.map(({ id }) => id)).toEqual(["a/2"]),
);

test.each([
  ["  - {}\n  - { promt: x }\n", 6, 'unknown key "promt"'],
  ["  - { id: x }\n  - { id: x }\n", 6, 'already a case "x"'],
  ["  - Hello\n", 5, "must be a map"],
  ["  - { id: a/b }\n", 5, "no / or #"],
  ["  []\n", 4, "at least one"],
])("%j is refused at its line", async (cases, line, words) => {
  expect((await select(cases)).problems).toMatchObject([
    { file: "evals/a.yaml", line, message: expect.stringContaining(words) },
  ]);
});
