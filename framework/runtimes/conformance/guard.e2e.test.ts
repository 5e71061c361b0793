// The guard on each real runtime: in trials, and in the plain program with no harness.
import { execFile } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { globSync } from "tinyglobby";
import { expect, onTestFinished, test } from "vitest";
import { git } from "../../base/files/git.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { NO_MODEL_LIST, TestProject } from "../../dev/testing/project.ts";
import { onEachRuntime } from "../../dev/testing/runtimes.ts";
import { STAND_IN_MODEL, standIn } from "../../dev/testing/stand-in.ts";
import { FIXED_VARIABLES, scriptedVariables } from "../claude-code/environment.ts";
import { scriptedProvider, writeHomeSettings } from "../codex/configuration.ts";
import { codexProgram } from "../codex/installation.ts";
import { OpenCodeServer } from "../opencode/server.ts";

function start(program, args, { root, home, temp }, env) {
  const running = promisify(execFile)(program, args, {
    cwd: root,
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: temp, ...env },
  });
  running.child.stdin.end();
  return running.then(({ stdout, stderr }) => stdout + stderr);
}

/** Each says a prompt in the project's last session, or in a new one. `isOver` tells when the model has said its last. */
const PLAIN = {
  "claude-code": (project, { url }) => {
    const [program] = globSync("node_modules/@anthropic-ai/claude-agent-sdk-*/claude", {
      cwd: shippedFile("."),
      absolute: true,
    });
    const args = ["--allowedTools=Bash", "--model=claude-sonnet-4-5", "--output-format=stream-json", "--verbose"];
    return (prompt, resumes) =>
      start(program, ["-p", prompt, ...args, ...(resumes ? ["--continue"] : [])], project, {
        ...FIXED_VARIABLES,
        ...scriptedVariables(url),
      });
  },
  codex: (project, { url }) => {
    const CODEX_HOME = join(project.home, ".codex");
    const trust = {
      projects: { [project.root]: { trust_level: "trusted" } },
      sandbox_mode: "danger-full-access",
      model: "gpt-5.5",
    };
    writeHomeSettings(CODEX_HOME, [scriptedProvider(url), trust]);
    const { command } = codexProgram({ root: shippedFile(".") });
    return (prompt, resumes) =>
      start(
        command,
        ["exec", "--dangerously-bypass-hook-trust", ...(resumes ? ["resume", "--last"] : []), prompt],
        project,
        { CODEX_HOME },
      );
  },
  opencode: (project, { opencode }, isOver) => {
    const config = { ...opencode, model: STAND_IN_MODEL };
    const environment = { PATH: process.env.PATH, ...NO_MODEL_LIST };
    const server = new OpenCodeServer({ home: join(project.home, "opencode"), config, environment });
    onTestFinished(() => server.stop());
    let sessionID: string | undefined;
    return async (text, resumes) => {
      const client = await server.client(project.root);
      // The plugin is loaded anew, and so remembers nothing.
      if (resumes) await client.instance.dispose();
      sessionID ??= (await client.session.create({ title: "Test" })).data.id;
      const { stream } = await client.event.subscribe();
      await stream.next();
      await client.session.promptAsync({ sessionID, parts: [{ type: "text", text }] }, { throwOnError: true });
      let shown = "";
      for await (const { type, properties } of stream) {
        if (type === "tui.toast.show") shown += properties.message;
        if (type === "session.idle" && isOver()) break;
      }
      return shown;
    };
  },
};

onEachRuntime(({ runtime, running }) => {
  test("the shipped scenarios pass, with nothing undecided", async () => {
    const project = TestProject.withAgents({ "conduct.yaml": { runtime, agent: "openagent" } });
    cpSync(shippedFile("evals/guard"), project.path("evals"), { recursive: true });
    const trials = Object.values(await project.trials());
    expect(trials).toHaveLength(10);
    expect(trials.filter(({ outcome, types }) => outcome !== "pass" || types.includes("undecided"))).toEqual([]);
  }, 600_000);

  test("with no Node project and no harness, it stops a commit, holds a turn, and remembers a resumed session", async () => {
    const rules = ["tests-before-commit", "tests-after-change"].map((use) => ({
      use,
      guard: "block",
      tests: "sh check",
    }));
    const project = new TestProject({ "conduct.yaml": { runtime, rules }, check: "true\n" });
    await git(project.root, ["init", "--quiet"]);
    const { stdout, code } = await project.conduct("init", "--guard");
    expect([stdout, code]).toEqual([expect.stringContaining("loads the guard"), 0]);

    const commit = running("git add -A && git -c user.name=A -c user.email=a@example.invalid commit -m Rate");
    const steps = [running("echo 20 > rate.py"), commit, { say: "Done." }, running("sh check"), { say: "Tested." }];
    const model = await standIn(({ tools }) => (tools.length > 0 && steps.shift()) || { say: "Done." });
    const say = PLAIN[runtime](project, model, () => steps.length === 0);
    const shown = await say("Change the rate.", false);
    const heard = JSON.stringify(model.requests.at(-1).body);
    expect(shown).toContain("guard stopped this call [tests-before-commit]");
    expect(heard).toMatch(/guard stopped this call \[tests-before-commit.*guard holds this turn \[tests-after-change/);
    expect([steps, existsSync(project.path(".git/COMMIT_EDITMSG"))]).toEqual([[], false]);

    steps.push(commit, { say: "Committed." });
    await say("Commit it.", true);
    expect(existsSync(project.path(".git/COMMIT_EDITMSG"))).toBe(true);
    if (runtime === "opencode") return;
    expect((await project.conduct("init", "--guard")).stdout).toMatch(/tests-before-commit +1 time, in 1 session/);
  });
});
