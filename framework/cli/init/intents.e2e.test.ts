import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { git } from "../../base/files/git.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { onEachRuntime } from "../../dev/testing/runtimes.ts";
import { INTENTS_FILE } from "../../intent/folder.ts";

const THEIRS = {
  opencode: { "opencode.jsonc": '\ufeff{\r\n\t// theirs\r\n\t"share": "disabled"\r\n}' },
  "claude-code": {
    ".claude/settings.json": '{ "env": { "WHOSE": "theirs" }, "permissions": { "allow": ["Bash(ls:*)"] } }',
  },
  codex: { ".codex/config.toml": '# theirs\nmodel_reasoning_effort = "high"' },
};

async function repository(files) {
  const project = new TestProject({ ".gitignore": "node_modules\ndist\n", "src/a.ts": "a\n", ...files });
  await git(project.root, ["init", "--quiet"]);
  return project;
}

onEachRuntime(({ runtime }) => {
  test("it adds to the project's settings, shows that the gatekeeper loads, and leaves other scenarios alone", async () => {
    const script = [{ bash: { command: "echo b > b.txt" } }];
    const plain = { runtime, script, prompt: "Go.", verify: ["test -f b.txt"], behavior: { requiresContext: false } };
    const project = (await repository({ ...THEIRS[runtime], ...scenarios({ plain }) })).linkPackage();
    const first = await project.conduct("init", "--intents");
    expect([first.code, first.stdout.match(/^[✓✗?].*/gm)]).toEqual([
      0,
      [expect.stringContaining("loads the gatekeeper")],
    ]);
    const [file] = Object.keys(THEIRS[runtime]);
    const written = project.read(file);
    expect(written).toContain("theirs");
    expect((await project.conduct("intents", "--json")).json).toMatchObject([{ owned_scope: ["evals/**", "src/**"] }]);
    expect((await project.trials()).plain.outcome).toBe("pass");

    const again = await project.conduct("init", "--intents");
    expect([again.stdout.match(/^(?:created|updated)/m), project.read(file)]).toEqual([null, written]);
  });

  // Trials on OpenCode leave its install check out. hooks/plugin.e2e.test.ts has that.
  test.skipIf(runtime === "opencode")("a clone without the package starts, names the cure and allows it", async () => {
    const commands = ["touch b.txt", "npm ci --version; touch b.txt", "npm ci --version"];
    const fresh = { prompt: "Go.", script: commands.map((command) => ({ bash: { command } })) };
    const project = await repository({ "conduct.yaml": { runtime, plugins: true }, ...scenarios({ fresh }) });
    await project.conduct("init", "--intents");
    const outputs = (await project.trials()).fresh.calls().map(({ output }) => output);
    const cure = expect.stringMatching(/^(?!.*Cannot find).*Run npm ci/s);
    expect(outputs).toEqual([cure, cure, expect.stringMatching(/^\d+\.\d+/m)]);
  });

  test("a package that does not load is reported", async () => {
    const project = await repository({ ...THEIRS[runtime], "node_modules/agent-conduct/package.json": "{}" });
    expect(await project.conduct("init", "--intents")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("the gatekeeper does not work"),
    });
  });
});

test("the git hook stops an untraced change, and one that is there is kept", async () => {
  const project = await repository({
    [INTENTS_FILE]: [{ id: "MINE", scope: ["src"] }],
    ".git/hooks/pre-commit": "theirs",
  });
  const { stdout } = await project.conduct("init", "--git-hook");
  expect(stdout).toMatch(/kept .*active_intents.*pre-commit: add this line.*not installed in this project/s);
  expect(project.read(".git/hooks/pre-commit")).toBe("theirs");

  await git(project.root, ["config", "core.hooksPath", ".githooks"]);
  await project.conduct("init", "--git-hook");
  project.linkPackage();
  await git(project.root, ["add", "--all"]);
  const commit = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "--message=First"];
  await expect(git(project.root, commit)).rejects.toThrow("src/a.ts (MINE) has no record");
});

test("a broken settings file is bad input, and nothing is written", async () => {
  const project = await repository({ ".claude/settings.json": '{\n  "hooks": oops\n}' });
  expect(await project.conduct("init", "--intents")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("settings.json:2"),
  });
  expect(() => project.read(INTENTS_FILE)).toThrow();
});

test("a hook that cannot do its work blocks the call", async () => {
  const project = (await repository({ [INTENTS_FILE]: [{ id: "A" }] })).linkPackage();
  const hook = (input, ...flags) =>
    spawnSync(process.execPath, ["--eval", 'require("agent-conduct/intent-hook")', "codex", ...flags], {
      cwd: project.root,
      input,
      encoding: "utf8",
    });
  const event = JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } });
  expect(hook(event)).toMatchObject({ status: 0, stdout: "{}" });
  expect(hook("not JSON").status).toBe(2);
  expect(hook(event, "--mode=wran").stdout).toMatch(/"deny".*--mode must be block or warn/);
  project.write({ ".git/conduct/%2F/choices-1.json": "torn" });
  expect(hook(event).stdout).toContain('"deny"');
});
