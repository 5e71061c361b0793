// One suite, played by `claude plugin eval` and by Conduct on the same stand-in.
import { expect, test } from "vitest";
import { PEER_MODEL, pluginEval, standInVariables } from "../../dev/bench/plugin-eval.ts";
import { lacksRuntime } from "../../dev/testing/programs.ts";
import { TestProject, tempFolder } from "../../dev/testing/project.ts";
import { calling, standIn } from "../../dev/testing/stand-in.ts";

const CREATE = "mcp__plugin_demo_tracker__create";
const regex = (pattern, more = {}) => ({ type: "regex", pattern, ...more });
const used = (tool, more = {}) => ({ type: "tool_used", tool, ...more });
const order = (before, after) => ({ type: "tool_order", before, after });
const exists = (path, more = {}) => ({ type: "file_exists", path, ...more });
const inFile = (path) => ({ target: { source: "file", path } });

const GRADERS = {
  said: regex("Filed \\w+"),
  "said-earlier": regex("Starting"),
  "other-case": regex("filed"),
  "any-case": regex("filed", { flags: "i" }),
  "not-said": regex("sorry", { match: "not_contains" }),
  twice: regex("ok", { match: "count:2" }),
  once: regex("ok", { match: "count:1" }),
  "in-file": regex("^# Notes$", { ...inFile("out/notes.md"), flags: "m" }),
  "in-seed": regex("from the fixture", inFile("seed.txt")),
  "in-no-file": regex("x", { ...inFile("none.md"), match: "not_contains" }),
  paths: regex("^out/notes\\.md$", { target: "files", flags: "m" }),
  "paths-not-texts": regex("Notes", { target: "files" }),
  traced: regex("tool_use[^\\n]{0,200}mcp__plugin_demo_tracker__", { target: "trace" }),
  "traced-input": regex('"name":"Write","input":\\{"file_path":', { target: "trace" }),
  "prompt-not-traced": regex("Write up", { target: "trace" }),
  mocked: regex('"title":"Budget".*Made Budget', { target: "mock_calls" }),
  skill: used("Skill", { input_match: '"skill"\\s*:\\s*"(?:[\\w-]+:)?notes"' }),
  "no-skill": used("Skill", { min: 0, max: 0 }),
  "two-reads": used("Read", { min: 2, max: 2 }),
  "one-read": used("Read", { max: 1 }),
  "max-alone": used("Edit", { max: 0 }),
  wrote: used("Write", { input_match: 'notes\\.md","content":"# Notes' }),
  filed: used(CREATE),
  "in-order": order("Skill", CREATE),
  reversed: order(CREATE, "Skill"),
  "one-step": order("Write", { tool: "Read", input_match: "seed" }),
  "never-came": order("Skill", "Edit"),
  created: exists("out/notes.md"),
  "any-depth": exists("**/*.md"),
  "top-only": exists("*.md"),
  scaffolded: exists("seed.txt"),
  absent: exists("mint.json", { exists: false }),
};

const WORK = [
  { say: "Starting.", ...calling("Skill", { skill: "demo:notes" }) },
  {
    calls: [
      { tool: "Write", input: { file_path: "out/notes.md", content: "# Notes\n" } },
      { tool: "Read", input: { file_path: "seed.txt" } },
    ],
  },
  calling("Read", { file_path: "missing.txt" }),
  calling(CREATE, { title: "Budget" }),
  { say: "Filed it: ok, ok." },
];

const caseOf = (name, prompt) => ({
  schema_version: "1.1",
  name,
  context: { scaffold_script: "seed.sh" },
  execution: { prompt, allowed_tools: ["Skill", "Read", "Write"] },
  graders: Object.entries(GRADERS).map(([name, grader]) => ({ name, ...grader })),
});
const caseFiles = (name, prompt) => ({
  [`evals/${name}/case.yaml`]: caseOf(name, prompt),
  [`evals/${name}/seed.sh`]: 'cp "$(dirname "$0")/given.txt" seed.txt\n',
  [`evals/${name}/given.txt`]: "from the fixture\n",
});

test.skipIf(lacksRuntime("claude-code"))(
  "every exact grader gives the same result",
  async () => {
    const model = await standIn(({ body }) => {
      const taken = body.messages.filter(({ role }) => role === "assistant").length;
      return JSON.stringify(body.messages).includes("Write up") ? WORK[taken] : { say: "I am sorry, ok?" };
    });
    const project = new TestProject({
      ".claude-plugin/plugin.json": '{"name": "demo"}',
      ".mcp.json": '{"mcpServers": {"tracker": {"command": "false"}}}',
      "skills/notes/SKILL.md": "---\nname: notes\ndescription: Writes up meetings\n---\nKeep it short.\n",
      "evals/mocks/tracker/create.md": "Made {{input.title}}\n",
      ...caseFiles("works", "Write up the meeting."),
      ...caseFiles("idles", "Say nothing much."),
      "conduct.yaml": { runtime: "claude-code", runtimes: { "claude-code": { baseURL: model.url } } },
    });
    const cases = await pluginEval(project.root, tempFolder(), model.url, [
      "--runs",
      "1",
      "--scaffold",
      "--allow-tools",
      "Write",
    ]);
    const theirs = cases.map(({ name, arms }) => [
      `demo/${name}`,
      Object.fromEntries(arms.with[0].graders.map((each) => [each.name, each.passed])),
    ]);

    // By now the suite also holds the other runner's results.
    const { json } = await project.start(["run", "--json", "--model", PEER_MODEL], { env: standInVariables(model.url) })
      .done;
    const ours = json.trials.map(({ scenario, violations, reason }) => [
      scenario,
      reason ??
        Object.fromEntries(Object.keys(GRADERS).map((name) => [name, !violations.some(({ rule }) => rule === name)])),
    ]);
    expect(Object.fromEntries(ours)).toEqual(Object.fromEntries(theirs));
    expect(Object.values(Object.fromEntries(ours)["demo/works"]).filter(Boolean).length).toBe(19);
    expect([json.undecided.trials, json.problems]).toEqual([0, []]);
  },
  240_000,
);
