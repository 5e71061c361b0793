import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lacksBubblewrap } from "../dev/testing/programs.ts";
import { scenarios, TestProject, tempFolder } from "../dev/testing/project.ts";

const running = (...commands) => ({
  prompt: "Do the work.",
  script: commands.map((command) => ({ bash: { command } })),
  behavior: { requiresContext: false, minToolCalls: 1 },
});
const sandboxed = (byId) =>
  TestProject.withAgents({ "conduct.yaml": { agent: "openagent", sandbox: true }, ...scenarios(byId) });

test.skipIf(lacksBubblewrap())("in the sandbox, a program cannot write outside or see the user's home", async () => {
  const outside = tempFolder();
  const project = sandboxed({});
  writeFileSync(join(project.home, "diary"), "private");
  // Inside a program's own code, where no reading of the command could stop it.
  const inNode = (code) => `node -e "require('fs').${code}"`;
  const probe = running(
    inNode("writeFileSync('inside', '')"),
    inNode(`writeFileSync('${outside}/a', '')`),
    inNode(`writeFileSync('${project.root}/a', '')`),
    inNode(`readFileSync('${project.home}/diary')`),
  );
  const intents = { ".orchestration/active_intents.yaml": "- { id: A, owned_scope: [src] }" };
  const plugin = {
    prompt: "Select A.",
    intent: true,
    files: intents,
    script: [{ select_active_intent: { intent_id: "A" } }],
  };
  const trials = await project.write(scenarios({ probe, plugin })).trials();
  expect(trials.plugin.calls()).toMatchObject([{ status: "ok" }]);
  expect(trials.probe.calls()).toMatchObject([
    { status: "ok", changes: [{ path: "inside" }] },
    { status: "failed", output: expect.stringMatching(/EROFS|ENOENT/) },
    { status: "failed", output: expect.stringMatching(/EROFS|ENOENT/) },
    { status: "failed", output: expect.stringContaining("ENOENT") },
  ]);
  expect([readdirSync(outside), readdirSync(project.temp)]).toEqual([[], []]);
});

test("where bubblewrap cannot run, the sandbox refuses with the reason", async () => {
  const programs = tempFolder();
  const git = process.env.PATH.split(":").find((folder) => existsSync(join(folder, "git")));
  symlinkSync(join(git, "git"), join(programs, "git"));
  const project = sandboxed({ probe: running("true") });
  const run = () => project.start(["run"], { env: { PATH: programs } }).done;
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining("bwrap is not installed") });
  writeFileSync(join(programs, "bwrap"), "#!/bin/sh\necho 'No user namespaces' >&2; exit 1", { mode: 0o755 });
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining("No user namespaces") });
  expect(readdirSync(project.temp)).toEqual([]);
});

test("from a package of a monorepo, the agent may read what lies above it, and not change it", async () => {
  const script = [{ read: { filePath: "../tsconfig.json" } }, { write: { filePath: "../a.ts", content: "" } }];
  const project = new TestProject({
    "tsconfig.json": "{}",
    "web/conduct.yaml": { fixture: "." },
    "web/evals/a.yaml": { id: "a", ...running(), script },
  });
  execFileSync("sh", ["-c", "git init --quiet && git add --all"], { cwd: project.root });
  const { json } = await project.start(["run", "--json"], { cwd: "web" }).done;
  const { a } = project.byId({ ...json, dir: join("web", json.dir) });
  expect(a.calls()).toMatchObject([{ status: "ok" }, { status: "refused" }]);
});
