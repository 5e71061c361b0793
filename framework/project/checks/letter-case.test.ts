import { expect, test } from "vitest";
import { TestProject } from "../../dev/testing/project.ts";
import { loadProject } from "../project.ts";
import { chooseRuntime } from "../runtime-choice.ts";
import { setupProblems } from "./setup-review.ts";

async function warnings(runtime, files, config = {}) {
  const text = (file) => (/json$/i.test(file) ? "{}" : `---\nname: a\ndescription: ${file}\n---\nUse cents.\n`);
  const written = Object.fromEntries(files.map((file) => [file, text(file)]));
  const project = await loadProject(new TestProject({ "conduct.yaml": { runtime, ...config }, ...written }).root);
  const plan = { runtime: chooseRuntime(project), prompt: project.prompt, scenario: {} };
  return setupProblems(project, [plan]).map(({ file, message }) => `${file} ${message}`);
}

test.each([
  ["claude-code", ".claude/claude.md", ".claude/CLAUDE.md"],
  ["claude-code", "Claude.md", "CLAUDE.md"],
  ["claude-code", "api/claude.md", "api/CLAUDE.md"],
  ["claude-code", "agents.md", "AGENTS.md"],
  ["claude-code", ".Claude/rules/money.md", ".claude/rules/money.md"],
  ["claude-code", ".claude/Commands/ship.md", ".claude/commands/ship.md"],
  ["claude-code", ".claude/Settings.json", ".claude/settings.json"],
  ["claude-code", ".claude/skills/a/skill.md", ".claude/skills/a/SKILL.md"],
  ["codex", "Agents.md", "AGENTS.md"],
  ["codex", "agents.override.md", "AGENTS.override.md"],
  ["codex", "api/agents.md", "api/AGENTS.md"],
  ["codex", ".agents/skills/a/Skill.md", ".agents/skills/a/SKILL.md"],
  ["opencode", "AGENTS.MD", "AGENTS.md"],
  ["opencode", "claude.md", "CLAUDE.md"],
  ["opencode", "OpenCode.json", "opencode.json"],
])("on %s, %s draws a warning that names %s", async (runtime, file, right) => {
  const [warning, ...others] = await warnings(runtime, [file]);
  expect([warning.split(" ")[0], warning.split("it is spelled ")[1], others]).toEqual([file, right, []]);
});

test("a page about agents, an agent of that name and an excluded file draw none", async () => {
  const files = ["docs/agents.md", ".claude/agents/claude.md", "notes/claude.md", "notes/b/CLAUDE.md"];
  expect(await warnings("claude-code", files, { promptFiles: ["!notes/**"] })).toEqual([]);
});
