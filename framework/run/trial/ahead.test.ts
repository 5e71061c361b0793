import { expect, test } from "vitest";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { planScenarios } from "../../project/plan.ts";
import { loadProject } from "../../project/project.ts";
import { selectScenarios } from "../../project/scenarios/selection.ts";
import { mayOpenAhead, trialsAhead } from "./ahead.ts";

const hookOn = (event) => JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: "command", command: "true" }] }] } });
const PLUGIN = { ".claude-plugin/plugin.json": '{ "name": "demo" }', "skills/a/SKILL.md": "---\nname: a\n---\nA.\n" };

async function opensAhead({ files = {}, keys = {}, runtime = "claude-code", model = "scripted" }) {
  const scenario = { prompt: "Go.", script: [{ say: "Done." }], behavior: { maxToolCalls: 1 }, ...keys };
  const { root } = new TestProject({ "conduct.yaml": { runtime }, ...files, ...scenarios({ a: scenario }) });
  const project = await loadProject(root);
  const { plans } = await planScenarios(project, selectScenarios(project, {}).scenarios, { model });
  return mayOpenAhead(root, plans[0]);
}

test("trials are opened ahead only for the cores that are idle", () => {
  expect([trialsAhead(1, 1), trialsAhead(1, 2), trialsAhead(4, 2), trialsAhead(4, 6), trialsAhead(4, 64)]).toEqual([
    0, 1, 0, 2, 4,
  ]);
});

test.each([
  ["a real model on Claude Code", { model: "sonnet" }],
  ["a hook that waits for a call", { files: { ".claude/settings.json": hookOn("PreToolUse") } }],
  ["a plugin of skills", { files: PLUGIN }],
  ["a script on Codex", { runtime: "codex" }],
])("%s may be opened ahead", async (_, project) => {
  expect(await opensAhead(project)).toBe(true);
});

test.each([
  ["a setup command", { keys: { setup: "true" } }],
  ["a hook at the start", { files: { ".claude/settings.json": hookOn("SessionStart") } }],
  ["a hook of an unknown event", { files: { ".claude/settings.json": hookOn("Dawn") } }],
  ["a plugin's hook at the start", { files: { ...PLUGIN, "hooks/hooks.json": hookOn("SessionStart") } }],
  ["a plugin's monitor", { files: { ...PLUGIN, "monitors/monitors.json": "[]" } }],
  ["an MCP server", { files: { ".mcp.json": '{ "mcpServers": { "db": { "command": "db" } } }' } }],
  [
    "an agent that speaks first",
    { files: { ".claude/agents/a.md": "---\nname: a\ndescription: A\ninitialPrompt: Hi\n---\nA.\n" } },
  ],
  ["a scheduled task", { files: { ".claude/scheduled_tasks.json": "{}" } }],
  ["a real model on Codex", { runtime: "codex", model: "gpt-5.5" }],
  ["OpenCode", { runtime: "opencode" }],
])("%s waits for its turn", async (_, project) => {
  expect(await opensAhead(project)).toBe(false);
});
