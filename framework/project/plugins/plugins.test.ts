import { expect, test } from "vitest";
import { TestProject } from "../../dev/testing/project.ts";
import { reviewSetup } from "../checks/setup-review.ts";
import { loadProject } from "../project.ts";
import { chooseRuntime } from "../runtime-choice.ts";
import { findPublished } from "./published.ts";

const skill = (name) =>
  `---\nname: ${name}\ndescription: About ${name}\n---\nSee \${CLAUDE_PLUGIN_ROOT}/guides/a.md.\n`;
const json = JSON.stringify;
const MARKET = ".claude-plugin/marketplace.json";
const PLUGIN = {
  ".claude-plugin/plugin.json": `\ufeff${json({ name: "demo" })}`,
  "skills/notes/SKILL.md": skill("notes"),
  "skills/notes/evals/evals.json": "[]",
  "skills/notes/trigger-evals.json": "[]",
  "agents/checker.md": "Check.\n",
  "hooks/hooks.json": json({ hooks: {} }),
  ".mcp.json": json({ mcpServers: { desk: { command: "desk" } } }),
  "guides/a.md": "A guide.\n",
  "README.md": "About.\n",
  "src/app.js": "",
};

function found(files, config = {}) {
  const { plugins, skills } = findPublished(new TestProject(files).root, config);
  const ofPlugins = plugins.map(
    ({ name, folder, skills }) => `${name} in ${folder}: ${skills.map((each) => each.name)}`,
  );
  return [...ofPlugins, ...skills.map(({ name, folder }) => `${name} in ${folder}`)];
}

async function setUp(files, runtime) {
  const project = await loadProject(new TestProject({ "conduct.yaml": { runtime }, ...files }).root);
  const { ignored } = reviewSetup(project.config, [{ ...project, runtime: chooseRuntime(project), scenario: {} }]);
  return { laid: [...project.prompt.keys()].sort(), ignored: ignored.map(({ file }) => file).sort(), project };
}

test("plugins and skills are found where they are published, and not where they are installed or examples", () => {
  const files = {
    "SKILL.md": skill("top"),
    "skills/group/deep/SKILL.md": "No front matter.",
    "skills/group/deep/sample/SKILL.md": skill("inner"),
    "plugins/a/.claude-plugin/plugin.json": json({ name: "a", skills: ["./own/"] }),
    "plugins/a/own/SKILL.md": skill("own"),
    "tests/b/.claude-plugin/plugin.json": json({ name: "b" }),
    ".claude/skills/installed/SKILL.md": skill("installed"),
  };
  expect(found(files)).toEqual(["a in plugins/a: own", "top in .", "deep in skills/group/deep"]);
  expect(found(files, { pluginDirs: ["tests/"] })).toEqual(["b in tests/b: "]);
  expect(found(files, { pluginDirs: [] })).toEqual([]);
});

test("a marketplace's local entries may share a folder, each with its own skills", async () => {
  const plugins = [
    { name: "one", source: "./", strict: false, skills: ["./skills/a"] },
    { name: "two", source: "./", strict: false, skills: ["./skills/b"] },
    { name: "far", source: { source: "github", repo: "a/b" } },
    { name: "out", source: "../" },
  ];
  const files = { [MARKET]: json({ plugins }), "skills/a/SKILL.md": skill("a"), "skills/b/SKILL.md": skill("b") };
  expect(found(files)).toEqual(["one in .: a", "two in .: b"]);
  expect((await setUp(files, "claude-code")).laid.filter((path) => path.endsWith(".md"))).toEqual([
    ".claude/published/one/skills/a/SKILL.md",
    ".claude/published/two/skills/b/SKILL.md",
  ]);
});

test("of a local marketplace that the settings declare, only the enabled plugins load", () => {
  const files = {
    ".claude/settings.json": json({
      extraKnownMarketplaces: { team: { source: { source: "directory", path: "./tools" } } },
      enabledPlugins: { "on@team": true },
    }),
    [`tools/${MARKET}`]: json({ plugins: ["on", "off"].map((name) => ({ name, source: `./${name}` })) }),
    "tools/on/skills/a/SKILL.md": skill("a"),
    "tools/off/.claude-plugin/plugin.json": json({ name: "off" }),
  };
  expect([found(files), found(files, { pluginDirs: [] })]).toEqual([["on in tools/on: a"], ["on in tools/on: a"]]);
});

test("Claude Code gets a plugin's parts and what they name, and no eval file", async () => {
  const { laid, ignored } = await setUp(PLUGIN, "claude-code");
  const parts = Object.keys(PLUGIN).filter((path) => !/eval|README|src/.test(path));
  expect([laid, ignored]).toEqual([parts.map((path) => `.claude/published/demo/${path}`).sort(), []]);
});

test.each([
  ["codex", ".agents/skills"],
  ["opencode", ".opencode/skills"],
])("%s gets a plugin's skills in place of an installed copy, and the rest is named", async (runtime, folder) => {
  const { laid, ignored, project } = await setUp({ ...PLUGIN, [`${folder}/notes/SKILL.md`]: skill("notes") }, runtime);
  expect(laid.map((path) => [path, project.prompt.get(path).origin])).toEqual([
    [`${folder}/notes/SKILL.md`, "skills/notes/SKILL.md"],
  ]);
  expect(ignored).toEqual([".mcp.json", "agents/checker.md", "hooks/hooks.json"]);
});

test.each([
  [{ pluginDirs: ["nowhere"] }, 'there is no folder "nowhere"'],
  [{ pluginDirs: "src" }, "has no .claude-plugin/plugin.json"],
  [{ fakes: [{ command: "./deploy.sh*" }] }, "must start with the name of a program"],
  [{ fakes: [{ command: "cd *" }] }, "must start with the name of a program"],
  [{ fakes: [{ server: "tracker" }] }, "`server` and `tool`"],
  [{ fakes: [{ command: "gh*", error: true }] }, "has no `error`"],
])("%j is refused", async (config, message) => {
  await expect(setUp({ ...PLUGIN, "conduct.yaml": config }, "codex")).rejects.toThrow(message);
});
