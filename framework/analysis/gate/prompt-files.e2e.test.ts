import { cpSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { shippedFile } from "../../base/files/shipped.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";

const PROMPT_FILES = {
  "CLAUDE.md": "Be brief.\n",
  "svc/AGENTS.md": "Use cents.\n",
  ".claude/skills/invoices/SKILL.md": "---\nname: invoices\ndescription: Billing\n---\nSteps.\n",
  ".claude/skills/invoices/scripts/fill.py": "print(1)\n",
  "kit/taxes/SKILL.md": "---\nname: taxes\ndescription: Rates\n---\nSteps.\n",
  ".opencode/commands/ship.md": "Ship $1. Follow @docs/release.md\n",
  "docs/release.md": "Tag it.\n",
  ".opencode/tools/rate.ts":
    'import { RATE } from "../../lib/rate";\nexport default { description: RATE, args: {}, execute: async () => RATE };\n',
  "lib/rate.ts": 'export const RATE = "20%";\n',
  "docs/rules/naming.md": "Name things well.\n",
  "prompts/build.txt": "You build.\n",
  "docs/conventions/errors.md": "Throw early.\n",
};
const project = new TestProject({
  ...PROMPT_FILES,
  "src/cart.ts": "",
  "conduct.yaml": { promptFiles: "docs/conventions/**" },
  "opencode.json": JSON.stringify({
    instructions: ["docs/rules/*.md"],
    skills: { paths: ["kit"] },
    agent: { build: { prompt: "{file:./prompts/build.txt}" } },
  }),
  ...scenarios({ hello: { prompt: "Say hello.", contextFile: "CLAUDE.md", script: [{ say: "Hello." }] } }),
});
beforeAll(async () => expect((await project.conduct("baseline")).code).toBe(0));

test("under the scripted model, the gate passes a change to other source", async () => {
  expect((await project.write({ "src/cart.ts": "export {};\n" }).conduct("gate")).code).toBe(0);
});

test("it names every kind of prompt file that was edited, and cannot clear them", async () => {
  project.write(Object.fromEntries(Object.entries(PROMPT_FILES).map(([file, text]) => [file, `${text}\n// More\n`])));
  const { code, json } = await project.conduct("gate", "--json");
  project.write(PROMPT_FILES);
  expect([code, json.gate.changedFiles.map(({ file }) => file)]).toEqual([3, Object.keys(PROMPT_FILES).sort()]);
});

test("it cannot clear an emptied skill or a new nested instruction file", async () => {
  const files = { ".claude/skills/invoices/SKILL.md": "", "web/AGENTS.md": "Use rems.\n" };
  const { code, json } = await project.write(files).conduct("gate", "--json");
  expect(code).toBe(3);
  for (const file of Object.keys(files)) expect(json.gate.doubts.join()).toContain(file);
});

test("against a baseline of the first format, it plays everything and asks for a new one", async () => {
  const older = new TestProject({ "svc/AGENTS.md": "Use cents.\n" });
  cpSync(shippedFile("framework/store/formats/1"), older.root, { recursive: true });
  const { gate } = (await older.conduct("gate", "--changed", "--json")).json;
  expect(gate.changedFiles).toEqual([]);
  expect(gate.notes.join()).toMatch(/every scenario is played. Take a new baseline/);
  expect(gate.scenarios.map(({ status }) => status)).not.toContain("unreached");
});
