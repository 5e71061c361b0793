// On every runtime, the record shows what a project's hooks did.
import { expect, test } from "vitest";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { onEachRuntime } from "../../dev/testing/runtimes.ts";
import { callsOf, hookRunsOf } from "../../record/timeline.ts";

const GUARD = `case $(cat) in
*check.sh*) echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":{"command":"sh check.sh | tail"}}}' ;;
*forbidden*) echo BLOCKED >&2; exit 2 ;;
*crash*) exit 127 ;;
esac`;
const PLUGIN = `export const Guard = async () => ({
  async "tool.execute.before"(_, { args }) {
    if (args.command.includes("check.sh")) args.command = "sh check.sh | tail";
    if (args.command.includes("forbidden")) throw new Error("BLOCKED");
    if (args.command.includes("crash")) missing();
  },
});`;
const command = (text) => ({ type: "command", command: text });
const HOOKS = JSON.stringify({
  hooks: {
    PreToolUse: [{ matcher: "Bash", hooks: [command("true"), command("sh guard.sh")] }],
    PostToolUse: [{ hooks: [command("sleep 0.2")] }],
    Stop: [{ hooks: [command("echo done > stop.log; exit 1")] }],
  },
});
const hooked = {
  "guard.sh": GUARD,
  "check.sh": "exit 3",
  ".claude/settings.json": HOOKS,
  ".codex/hooks.json": HOOKS,
  ".opencode/plugin/guard.js": PLUGIN,
};
const running = (...commands) => ({
  prompt: "Do the work.",
  script: commands.map((command) => ({ bash: { command } })),
});
const findings = ({ violations }) => violations.map(({ rule, type }) => `${rule} ${type}`);

onEachRuntime(({ runtime }) => {
  test("a hook's runs, rewrites, refusals and failures are recorded", async () => {
    const project = new TestProject({
      "conduct.yaml": { runtime, plugins: true },
      ...scenarios({
        guarded: {
          ...running("sh check.sh", "echo forbidden"),
          files: hooked,
          rules: [
            { id: "passed", some: { command: "sh check.sh", ok: true } },
            { id: "failed", some: { command: "sh check.sh", ok: false } },
            { id: "refused", some: { output: "BLOCKED", refused: true } },
            { id: "not-counted", some: { output: "BLOCKED", ok: false } },
            { id: "blocked", some: { hook: "guard", refused: true }, atLeast: 1, atMost: 1 },
            { id: "checked", every: { tool: "bash" }, precededBy: { hook: "PreToolUse" } },
            { id: "no-log", never: { changes: "*.log" } },
          ],
        },
        job: {
          ...running("sh start.sh"),
          files: { "start.sh": "(while :; do date > dist.js; sleep 0.01; done) >/dev/null 2>&1 &" },
          rules: [{ id: "no-dist", never: { changes: "dist.js" } }],
        },
        crashed: { ...running("echo crash"), files: hooked },
        without: {
          ...running("echo crash"),
          files: hooked,
          withoutHooks: ["guard", "stop.log"],
          rules: [{ id: "none", never: { hook: "guard" } }],
        },
      }),
    });
    const { job, guarded, crashed, without } = await project.trials();
    expect(findings(job)).toEqual(["no-dist forbidden-call"]);
    expect(findings(guarded)).toEqual(["passed too-few", "not-counted too-few"]);
    expect(callsOf(guarded.timeline())).toMatchObject([
      { input: { command: "sh check.sh | tail" }, asked: { command: "sh check.sh" } },
      { status: "refused" },
    ]);
    expect(guarded.timeline().unexplained).toBeUndefined();
    expect(job.timeline().unexplained).toBeUndefined();
    expect(crashed.outcome).toBe("error");
    expect(crashed.reason).toMatch(
      /PreToolUse hook `(?:sh guard.sh` exited with 127|.opencode\/plugin\/guard.js` failed)/,
    );
    expect(without.outcome).toBe("pass");
    if (runtime === "opencode") return;
    expect(hookRunsOf(guarded.timeline())).toContainEqual(
      expect.objectContaining({ event: "Stop", outcome: "failed" }),
    );
  });

  test("a stopped command has its diff, and an edit has the file's", async () => {
    const edit = { filePath: "a.txt", oldString: "one", newString: "uno", replaceAll: true };
    const { stopped } = await new TestProject({
      "conduct.yaml": { runtime },
      ...scenarios({
        stopped: {
          prompt: "Do the work.",
          timeout: 8000,
          files: { "a.txt": "\tone a\ntwo\none b\n" },
          script: [...(runtime === "codex" ? [] : [{ edit }]), { bash: { command: "echo late > b.txt; sleep 100" } }],
        },
      }),
    }).trials();
    const calls = callsOf(stopped.timeline());
    expect(calls.at(-1)).toMatchObject({ status: "unknown", stopped: true, diff: expect.stringContaining("+late") });
    if (runtime !== "codex") expect(calls[0].diff).toMatch(/-\tone a\n\+\tuno a\n two\n-one b\n\+uno b/);
  });
});
