import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { TestProject } from "../../dev/testing/project.ts";
import { differingFingerprints } from "../../store/fingerprints.ts";
import { loadProject } from "../project.ts";
import { chooseRuntime } from "../runtime-choice.ts";
import { onDemandFiles } from "./on-demand.ts";
import { promptFilesOf } from "./prompt-kinds.ts";

const HOOK = ".claude/hooks/start.sh";
const hooks = (command) => JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: "command", command }] }] } });
const OTHERS = [
  "docs/rules.md",
  "docs/other.md",
  "web/rules.md",
  "RULES.md",
  "team.json",
  "package.json",
  ".env",
  "src/a.ts",
];

function projectWith(files) {
  return new TestProject({
    "conduct.yaml": { runtime: "claude-code" },
    ".claude/settings.json": hooks(HOOK),
    ...Object.fromEntries(OTHERS.map((file) => [file, "{}\n"])),
    ...files,
  });
}

async function promptOf({ root }) {
  const project = await loadProject(root);
  return promptFilesOf(project, [{ runtime: chooseRuntime(project), prompt: project.prompt, scenario: {} }]);
}

const takenIn = async (files) =>
  (await promptOf(projectWith(files))).map(({ file }) => file).filter((file) => OTHERS.includes(file));

test.each([
  ["cat docs/rules.md", ["docs/rules.md"]],
  ['cat "$CLAUDE_PROJECT_DIR/docs/rules.md"', ["docs/rules.md"]],
  ['cat "$(dirname "$0")/../../docs/rules.md"', ["docs/rules.md"]],
  ["DIR=docs\ncat $DIR/rules.md", ["docs/rules.md"]],
  ["for f in docs/*.md; do cat $f; done", ["docs/other.md", "docs/rules.md"]],
  ['print((root / "docs" / "rules.md").read_text())', ["docs/rules.md"]],
  ["jq -r .motto team.json", ["team.json"]],
  ["npx eslint src/a.ts\nnode lint.js src/*.ts", []],
  ["sh tools/more.sh", ["RULES.md"]],
  ["# See docs/rules.md\ncase $1 in *.md|package.json) exit 2;; esac\nsource .env", []],
])("a hook that does %j takes in %j", async (script, files) => {
  expect(await takenIn({ [HOOK]: script, "tools/more.sh": "cat RULES.md" })).toEqual(files);
});

test.each([
  ["claude-code", ".claude/settings.json", hooks("cat RULES.md")],
  ["codex", ".codex/hooks.json", hooks("sh tools/more.sh")],
  ["opencode", ".opencode/tools/rules.ts", 'export default { execute: () => readFileSync("RULES.md") };'],
])("on %s, %s takes in what it prints, at any time", async (runtime, file, text) => {
  const files = await promptOf(
    projectWith({ "conduct.yaml": { runtime }, [file]: text, "tools/more.sh": "cat RULES.md" }),
  );
  expect(files.map((each) => each.file)).toContain("RULES.md");
  expect(onDemandFiles(files)).toEqual({});
});

test("a hook's mode is a change, but not against a fingerprint that has none", async () => {
  const project = projectWith({ [HOOK]: "echo" });
  const fingerprints = async (mode) => {
    chmodSync(project.path(HOOK), mode);
    return Object.fromEntries((await promptOf(project)).map(({ file, fingerprint }) => [file, fingerprint]));
  };
  const [runnable, plain] = [await fingerprints(0o755), await fingerprints(0o644)];
  expect(differingFingerprints(runnable, plain)).toEqual([{ file: HOOK, change: "edited" }]);
  expect(differingFingerprints(plain, runnable)).toHaveLength(1);
  expect(differingFingerprints({ ...runnable, [HOOK]: runnable[HOOK].slice(0, -2) }, runnable)).toEqual([]);
});

test("a file is loaded on demand when only commands and skills name it", async () => {
  const files = await promptOf(
    projectWith({
      [HOOK]: "cat RULES.md",
      "CLAUDE.md": "@docs/other.md",
      ".claude/commands/show.md": "See @docs/rules.md, @docs/other.md and @RULES.md",
      ".claude/skills/a/SKILL.md": "---\ndescription: A\n---\n!`cat team.json`",
    }),
  );
  const named = Object.entries(onDemandFiles(files)).filter(([file]) => OTHERS.includes(file));
  expect(named.map(([file, { namedBy }]) => [file, namedBy])).toEqual([
    ["docs/rules.md", [".claude/commands/show.md"]],
    ["team.json", [".claude/skills/a/SKILL.md"]],
  ]);
});

test.each([
  ["a command takes it in", {}, "named"],
  ["only its own text names it too", { "context/a.md": "# context/a.md" }, "named"],
  ["a command only speaks of it", { ".claude/commands/show.md": "Read context/a.md first." }, "named"],
  ["the instructions speak of it too", { "CLAUDE.md": "See a.md." }, ""],
  [
    "the instructions lead to it by way of an index",
    { "CLAUDE.md": "See context/b.md", "context/b.md": "See a.md", ".claude/commands/b.md": "@context/b.md" },
    "",
  ],
  ["nothing names it", { ".claude/commands/show.md": "Show." }, ""],
])("what requests carry of a context file, when %s", async (_, more, carried) => {
  const files = { "context/a.md": "Text.", ".claude/commands/show.md": "See @context/a.md", ...more };
  expect(onDemandFiles(await promptOf(projectWith(files)))["context/a.md"].carried).toBe(carried);
});

test("a `!` in promptFiles excludes a file, whatever names it", async () => {
  const naming = {
    [HOOK]: "cat docs/rules.md RULES.md",
    "CLAUDE.md": "@docs/other.md",
    ".claude/commands/a.md": "@web/rules.md",
  };
  const config = { runtime: "claude-code", promptFiles: ["!docs/**", "!web"] };
  expect(await takenIn({ ...naming, "conduct.yaml": config })).toEqual(["RULES.md"]);
});

test.each([
  ["a command speaks of it", {}, [".claude/commands/show.md"]],
  ["a command takes it in", { ".claude/commands/show.md": "@docs/rules.md" }, [".claude/commands/show.md"]],
  ["the instructions speak of it too", { "CLAUDE.md": "Follow docs/rules.md." }, undefined],
  ["a hook prints it too", { [HOOK]: "cat docs/rules.md" }, undefined],
  ["nothing names it", { ".claude/commands/show.md": "Show." }, undefined],
])("what brings in a document that promptFiles lists, when %s", async (_, more, namedBy) => {
  const project = projectWith({
    "conduct.yaml": { runtime: "claude-code", promptFiles: ["docs/rules.md"] },
    ".claude/commands/show.md": "First read docs/rules.md.",
    ...more,
  });
  const onDemand = onDemandFiles(await promptOf(project), { listed: ["docs/rules.md"] });
  expect(onDemand["docs/rules.md"]?.namedBy).toEqual(namedBy);
});
