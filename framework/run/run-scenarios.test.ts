import { expect, test } from "vitest";
import { scenarios, TestProject } from "../dev/testing/project.ts";
import { loadProject } from "../project/project.ts";
import { promptChangesBetween } from "../store/fingerprints.ts";
import { fingerprintsOf } from "./fingerprints.ts";
import { planRun } from "./run-scenarios.ts";

const FILES = {
  "conduct.yaml": { agent: "lead", fixture: "app", taskTypes: { code: { context: "GUIDE.md" } } },
  "opencode.json": JSON.stringify({
    agent: { lead: { prompt: "{file:./prompts/lead.txt}" } },
    instructions: ["rules/*"],
  }),
  "prompts/lead.txt": "Lead well.",
  "rules/tabs.md": "Use tabs.",
  "app/AGENTS.md": "Be brief.",
  "app/GUIDE.md": "Be tidy.",
  "app/a.ts": "",
  ...scenarios({ a: { prompt: "Hello.", behavior: { maxToolCalls: 0 } } }),
};

const withOpenCode = (opencode) => ({ "conduct.yaml": { ...FILES["conduct.yaml"], opencode } });
test.each([
  [{ "prompts/lead.txt": "Lead." }, ["prompts/lead.txt"]],
  [{ "rules/more.md": "More." }, ["rules/more.md"]],
  [{ "app/AGENTS.md": "Be long." }, ["app/AGENTS.md"]],
  [{ "app/GUIDE.md": "Be messy." }, ["app/GUIDE.md"]],
  [{ "app/.opencode/agent/new.md": "New." }, ["app/.opencode/agent/new.md"]],
  [withOpenCode({ agent: { lead: { prompt: "Rest." } } }), ["conduct.yaml#opencode"]],
  [withOpenCode({ provider: { local: {} } }), []],
  [{ "app/a.ts": "changed" }, ["app/"]],
])("after %j, what has changed is %j", async (edit, changed) => {
  const project = new TestProject(FILES);
  const fingerprints = async () => fingerprintsOf(await planRun(await loadProject(project.root)));
  const before = await fingerprints();
  project.write(edit);
  expect(promptChangesBetween(before, await fingerprints()).map(({ file }) => file)).toEqual(changed);
});

test.each([{ repeat: 0 }, { repeat: Number.NaN }, { concurrency: 1.5 }, { budget: Number.NaN }])(
  "%j is refused",
  async (settings) => {
    await expect(planRun(await loadProject(new TestProject(FILES).root), {}, settings)).rejects.toThrow(/must be/);
  },
);
