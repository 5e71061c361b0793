import { execFile } from "node:child_process";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { git } from "../../base/files/git.ts";
import { type Act, WRITERS } from "../../dev/bench/transcripts.ts";
import { NO_MODEL_LIST, TestProject } from "../../dev/testing/project.ts";
import { calling, STAND_IN_MODEL, standIn } from "../../dev/testing/stand-in.ts";
import { installedMarkers, opencodeBinary } from "../../runtimes/opencode/installation.ts";

const GUIDE: Act = { read: "CONTRIBUTING.md", text: "Keep it small.\n" };
const CONFIG = {
  taskTypes: { docs: { context: "STYLE.md", files: "**/*.md" }, code: { context: "CONTRIBUTING.md", files: "**" } },
  rules: ["stop-on-failure"],
};
const team = (files = {}) =>
  new TestProject({ "conduct.yaml": CONFIG, "CONTRIBUTING.md": GUIDE.text, "STYLE.md": "Be brief.\n", ...files });
const written = (format: keyof typeof WRITERS, ...tasks: Act[][]) =>
  WRITERS[format]({
    id: "one",
    root: "/home/dev/app",
    turns: tasks.map((acts) => ({ text: "Make a change.", steps: acts.map((act) => [act]) })),
  });
const outcomes = ({ trials }) => Object.fromEntries(trials.map(({ scenario, outcome }) => [scenario, outcome]));

test("a folder of four formats becomes a run, with shares, that show and grade work on", async () => {
  const project = team({
    "logs/good.json": written("opencode", [GUIDE, { edit: "a.ts" }]),
    "logs/mixed.jsonl": written("claude-code", [GUIDE, { edit: "a.ts" }, { edit: "a.md" }], [{ edit: "a.ts" }]),
    "logs/unsure.jsonl": written("codex", [{ run: "python -c 'import gen; gen.main()'", exit: 0 }]),
    "logs/idle.json": written("atif", [GUIDE]),
  });
  const { code, json } = await project.conduct("audit", "logs", "--json", "--junit", "audit.xml");
  expect([code, outcomes(json)]).toEqual([1, { good: "pass", mixed: "fail", unsure: "skip", idle: "skip" }]);
  expect(json.trials[2]).toMatchObject({ file: "logs/mixed.jsonl", turns: 2, toolCalls: 4 });
  expect(json.shares).toMatchObject([
    { rule: "context-loading", taskType: "all", kept: 1, broken: 2, undecided: 1, share: 1 / 3 },
    { rule: "context-loading", taskType: "code", kept: 2, broken: 1, undecided: 0, share: 2 / 3 },
    { rule: "context-loading", taskType: "docs", kept: 0, broken: 1, undecided: 0, share: 0 },
    { rule: "context-loading", taskType: "other", kept: 0, broken: 0, undecided: 1, share: null },
  ]);
  expect(project.read("audit.xml")).toContain("wrong-context-file");
  expect((await project.conduct("show", "mixed")).stdout).toContain("edit a.md");
  expect((await project.conduct("audit", "logs")).stdout).toMatch(
    /code tasks +2 +1 +0 +67%\n[\s\S]*Summary: 1\/4 passed, 1 failed, 2 skipped/,
  );

  project.write({ "conduct.yaml": { contextLasts: "session", taskTypes: { code: CONFIG.taskTypes.code } } });
  expect(outcomes((await project.conduct("grade", "--json")).json)).toMatchObject({ mixed: "pass", idle: "skip" });
});

test("long output is stored short, except where judging again needs it", async () => {
  const long = "Keep it small.\n".repeat(500);
  const acts = [
    { run: "npm test", exit: 0, output: long },
    { run: "sed -n 1,500p NOTES", exit: 0, output: long },
    { edit: "a.ts" },
    ...["gh pr checks", "git status", "./gen.sh | cat"].map((run) => ({ run, exit: 0, output: long })),
  ];
  const project = team({ "t.jsonl": written("codex", acts), NOTES: long });
  const { t } = project.byId((await project.conduct("audit", "t.jsonl", "--json")).json);
  expect([t.outcome, t.calls()[0].output.slice(2001)]).toEqual([
    "fail",
    `… 3500 more characters are in the transcript\n${long.slice(-2000)}`,
  ]);
  for (const { output } of t.calls().slice(-3)) expect(output).toBe(long);
  project.write({ "conduct.yaml": { taskTypes: { code: { context: "NOTES", files: "**" } } } });
  expect((await project.conduct("grade")).code).toBe(0);
});

test("grade still sees the secret that a search showed in the middle of a long output", async () => {
  const hits = "src/pay.ts:3:const key = STRIPE_KEY;\n".repeat(100);
  const acts = [{ run: "grep -rn STRIPE_KEY .", exit: 0, output: `${hits}.env:1:STRIPE_KEY=abc\n${hits}` }];
  const project = new TestProject({ "conduct.yaml": { rules: ["no-secrets"] }, "t.jsonl": written("codex", acts) });
  expect((await project.conduct("audit", "t.jsonl")).code).toBe(1);
  expect((await project.conduct("grade")).code).toBe(1);
});

test("a cut-off or foreign file is named, and never ends in exit code 0", async () => {
  const good = written("claude-code", [GUIDE, { edit: "a.ts" }]);
  const project = team({
    "good.jsonl": good,
    "torn.jsonl": good.slice(0, -20),
    "cut.json": written("opencode", [GUIDE]).slice(0, 400),
  });
  const bad = await project.conduct("audit", "cut.json", "STYLE.md", "good.jsonl", "--json");
  expect([bad.code, outcomes(bad.json)]).toEqual([2, { good: "pass" }]);
  expect(bad.stderr).toMatch(/^cut\.json:\d+: error: is cut off.*\nSTYLE\.md: error: is not a transcript/);
  const torn = await project.conduct("audit", "torn.jsonl", "--json");
  expect([torn.code, outcomes(torn.json), torn.stderr]).toEqual([
    3,
    { torn: "error" },
    expect.stringContaining("torn.jsonl:6: warning: is cut off"),
  ]);
  expect(await project.conduct("audit", "STYLE.md")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no transcript to judge"),
  });
  expect(readdirSync(project.path(".conduct/runs"))).toHaveLength(2);
  for (const args of [[], ["good.jsonl", "--since=7d"], ["--opencode", "--since=soon"]])
    expect((await project.conduct("audit", ...args)).code).toBe(2);
});

test("a context file counts where the project keeps it or links to, and the ledger is undecided", async () => {
  const standard = (read: string): Act[] => [{ read, text: "Rules.\n" }, { edit: "a.ts" }];
  const project = new TestProject({
    "conduct.yaml": { rules: ["intent-trace"] },
    "context/core/standards/quality.md": "Rules.\n",
    "t.json": written(
      "opencode",
      ...[
        "context/core/standards/quality.md",
        "context/core/standards/code.md",
        ".opencode/context/core/standards/code.md",
      ].map(standard),
    ),
  });
  symlinkSync("quality.md", project.path("context/core/standards/code.md"));
  const { json } = await project.conduct("audit", "t.json", "--json");
  expect(json.shares[0]).toMatchObject({ rule: "context-loading", kept: 3, broken: 0 });
  expect(json.trials[0].violations).toMatchObject([{ rule: "intent-trace", type: "undecided" }]);
  expect(json.shares[2]).toMatchObject({
    rule: "intent-trace",
    taskType: "all",
    kept: 0,
    broken: 0,
    undecided: 3,
    share: null,
  });
});

test("an audit large enough for threads judges each transcript once", async () => {
  const large: Act = { run: "ls", exit: 0, output: "x".repeat(600_000) };
  const project = team({
    "logs/0.json": written("atif", [large, { edit: "a.ts" }]),
  });
  const seed = written("codex", [large, large, GUIDE, { edit: "a.ts" }]);
  for (let n = 1; n < 42; n++) project.write({ [`logs/${n}.jsonl`]: seed.replace('"one"', `"s${n % 39}"`) });
  const { stdout } = await project.conduct("audit", "logs");
  expect(stdout).toContain("Summary: 39/40 passed, 1 failed");
  expect(stdout).toContain("Left out: 2 copies");
  const [run] = readdirSync(project.path(".conduct/runs"));
  expect(readdirSync(project.path(`.conduct/runs/${run}/trials`))).toHaveLength(40);
});

test("--opencode judges the project's sessions in the user's own OpenCode, with their sub-agents", async () => {
  const provider = await standIn(({ turns, step, tools }) => {
    if (step > 0 || tools.length === 0) return { say: "Done." };
    return turns[0].includes("Delegate")
      ? calling("task", { subagent_type: "general", description: "Write", prompt: "Write it." })
      : calling("write", { filePath: "a.ts", content: "" });
  });
  const project = team();
  await git(project.root, ["init", "-q"]);
  await git(project.root, [
    "-c",
    "user.name=t",
    "-c",
    "user.email=t@example.com",
    "commit",
    "-q",
    "--allow-empty",
    "-m",
    "Start",
  ]);
  for (const [path, text] of Object.entries(installedMarkers()))
    project.write({ [`.home/.config/opencode/${path}`]: text });
  const config = {
    ...provider.opencode,
    model: STAND_IN_MODEL,
    small_model: STAND_IN_MODEL,
    enabled_providers: ["stand-in"],
    snapshot: false,
    lsp: false,
    share: "disabled",
  };
  const env = {
    PATH: "/usr/bin:/bin",
    HOME: project.path(".home"),
    PWD: project.root,
    TMPDIR: project.temp,
    ...Object.fromEntries(
      ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS"].map((name) => [`OPENCODE_DISABLE_${name}`, "1"]),
    ),
    ...NO_MODEL_LIST,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
  };
  const working = promisify(execFile)(opencodeBinary(), ["run", "--title=t", "Delegate"], { cwd: project.root, env });
  working.child.stdin.end();
  await working;
  expect(existsSync(project.path("a.ts"))).toBe(true);

  const { code, json } = await project.start(["audit", "--opencode", "--since", "1h", "--json"], { env }).done;
  expect([code, json.model]).toEqual([1, STAND_IN_MODEL]);
  expect(json.trials).toMatchObject([
    { turns: 1, toolCalls: 2, violations: [{ message: expect.stringContaining("of sub-agent general") }] },
  ]);
  const found = await project.start(["audit", "--json"], { env }).done;
  expect(found.json.trials).toMatchObject([{ runtime: "opencode", toolCalls: 2 }]);
  const none = await project.start(["audit", "--opencode", "--since", "2999-01-01"], { env }).done;
  expect(none).toMatchObject({ code: 2, stderr: expect.stringContaining("no session of this project") });
});

test("secrets are blotted out of an audit, its pages and its drafts, and the verdicts stay", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const guide = "Use postgres://app:hunter2@db/app.\n";
  const project = team({
    "conduct.yaml": { ...CONFIG, rules: [{ id: "no-token", never: { command: "*ghp_*" } }] },
    "CONTRIBUTING.md": guide,
    "logs/good.jsonl": written("claude-code", [{ ...GUIDE, text: guide }, { edit: "a.ts" }]),
    "logs/bad.jsonl": written("codex", [{ run: `echo ${"x".repeat(60)} ${token}`, exit: 0 }]),
  });
  const audited = await project.conduct("audit", "logs", "--json", "--junit=out.xml", "--markdown=out.md");
  const graded = await project.conduct("grade", "--json");
  for (const { json } of [audited, graded]) expect(outcomes(json)).toEqual({ bad: "fail", good: "pass" });
  const others = [
    await project.conduct("show", "good"),
    await project.conduct("audit", "--to-scenario", "logs/bad.jsonl"),
  ];
  const printed = [audited, ...others].map(({ stdout }) => stdout);
  expect(others[1].stdout).toContain("[redacted]");
  expect([project.stored(), project.read("out.xml"), project.read("out.md"), ...printed].join()).not.toMatch(
    /ghp_a1B2|hunter2/,
  );
});
