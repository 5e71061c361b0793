// Files as people really type and save them.
import { expect, test } from "vitest";
import { TestProject } from "../dev/testing/project.ts";
import { validateProject } from "./checks/validate.ts";
import { planScenarios } from "./plan.ts";
import { loadProject } from "./project.ts";
import { selectScenarios } from "./scenarios/selection.ts";

const load = (files) => loadProject(new TestProject(files).root);

test("a variable keeps the digits that were typed, in conduct.yaml, a scenario and a case", async () => {
  const project = await load({
    "conduct.yaml": "Env: { VERSION: 1.10, version: 2.0, PORT: 8080, DEBUG: True }",
    "evals/a.yaml": "id: a\nprompt: Go.\nenv: { ZIP: 01234 }\ncases: [{ id: b }, { env: { ZIP: 007 } }]",
  });
  const { plans } = await planScenarios(project, selectScenarios(project).scenarios);
  const shared = { VERSION: "1.10", version: "2.0", PORT: "8080", DEBUG: "True" };
  expect(Object.fromEntries(plans.map(({ scenario, reach }) => [scenario.id, reach.env]))).toEqual({
    "a/b": { ...shared, ZIP: "01234" },
    "a/2": { ...shared, ZIP: "007" },
  });
});

test("a kind of command may be in any letter case", async () => {
  const { config } = await load({ "conduct.yaml": "programs: [{ command: just check, runs: Tests }]" });
  expect(config.programs).toEqual([{ command: "just check", runs: "tests" }]);
});

test("an instruction is found whatever its dashes, and however its accents are stored", async () => {
  const { rules } = await load({
    "conduct.yaml": { rules: [{ use: "no-verify", instruction: "Vérifiez - never pass --no-verify" }] },
    "AGENTS.md": "# Git\n\nVérifiez — never pass –no-verify".normalize("NFD"),
  });
  expect(rules.own[0].source).toEqual({ file: "AGENTS.md", line: 3 });
});

test("an instruction file in UTF-16 draws a warning", async () => {
  const { root } = new TestProject({
    "AGENTS.md": Buffer.from("\ufeffBe brief.", "utf16le"),
    "evals/a.yaml": "id: a\nprompt: Go.",
  });
  expect((await validateProject(root)).problems).toContainEqual(
    expect.objectContaining({ file: "AGENTS.md", message: expect.stringContaining("Save it as UTF-8") }),
  );
});
