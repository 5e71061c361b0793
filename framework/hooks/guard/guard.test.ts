// The listener on Claude Code's events and files. conformance/guard.e2e.test.ts plays the real runtimes.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { jsonLines } from "../../dev/bench/transcripts.ts";
import { TestProject } from "../../dev/testing/project.ts";
import { commandAdapter } from "../../runtimes/claude-code/hook-adapter.ts";
import { eventKind, hookOutput, readEvent } from "../../runtimes/hooks/command.ts";
import { createHost } from "../host.ts";
import { compileRules } from "./compile.ts";

const blocking = (...names) => ({ rules: names.map((use) => ({ use, guard: "block" })) });
const projectWith = (config) => new TestProject({ "conduct.yaml": config, ".git/HEAD": "ref: refs/heads/main\n" });

function sessionIn(project) {
  vi.stubEnv("TMPDIR", project.temp);
  const session_id = randomUUID();
  const transcript_path = `${project.home}/${session_id}.jsonl`;
  const guard = { startedIn: project.root, compileRules };
  const setting = { root: project.root, source: { runtime: "claude-code" }, options: {}, withoutIntents: true, guard };
  let prompt_id = "";
  const record = (type, content) =>
    appendFileSync(transcript_path, jsonLines([{ type, cwd: project.root, message: { id: randomUUID(), content } }]));
  const send = async (hook_event_name, more) => {
    const input = { hook_event_name, session_id, transcript_path, prompt_id, cwd: project.root, ...more };
    return hookOutput(hook_event_name, await createHost(setting)(readEvent(input, eventKind(input), commandAdapter)));
  };
  const session = {
    user(text) {
      prompt_id = randomUUID();
      record("user", text);
      return session;
    },
    async call(name, input) {
      const id = randomUUID();
      record("assistant", [{ type: "tool_use", id, name, input }]);
      const answer = await send("PreToolUse", { tool_name: name, tool_input: input, tool_use_id: id });
      const refusal = answer.hookSpecificOutput?.permissionDecisionReason;
      const content = refusal ? `PreToolUse:${name} hook error: ${refusal}` : "";
      record("user", [{ type: "tool_result", tool_use_id: id, content, is_error: Boolean(refusal) }]);
      return answer;
    },
    bash: (command) => session.call("Bash", { command }),
    stop(text, more = {}) {
      record("assistant", [{ type: "text", text }]);
      return send("Stop", { last_assistant_message: text, ...more });
    },
    send,
  };
  return session.user("Change the rate.");
}
const isDenied = (answer) => answer.hookSpecificOutput?.permissionDecision === "deny";

test("two sessions in one checkout do not mix, and the user sees a refusal", async () => {
  const project = projectWith(blocking("tests-before-commit"));
  const [tested, other] = [sessionIn(project), sessionIn(project)];
  await tested.bash("npm test");
  expect(await tested.bash("git commit -am a")).toEqual({});
  const { systemMessage, hookSpecificOutput } = await other.bash("git commit -am a");
  expect(hookSpecificOutput).toMatchObject({ permissionDecision: "deny", permissionDecisionReason: systemMessage });
});

test("the disk gives the branch, and the lines that a file has already", async () => {
  const project = projectWith(blocking("protected-branches", "no-leftovers")).write({ "a.js": "console.log(1);\n" });
  const session = sessionIn(project);
  const write = (content) => session.call("Write", { file_path: project.path("a.js"), content });
  expect(isDenied(await session.bash("git commit -am a"))).toBe(true);
  expect(await session.bash("git switch -c work && git commit -am a")).toEqual({});
  expect(await write("let a;\nconsole.log(1);\n")).toEqual({});
  expect(isDenied(await write("console.log(1);\nconsole.log(2);\n"))).toBe(true);
});

test("under warn, or where the rule is undecided, the call runs and the model is told", async () => {
  const rules = [
    { use: "no-force-push", guard: "warn" },
    { use: "protected-paths", paths: ["dist/**"], guard: "block" },
  ];
  const session = sessionIn(projectWith({ rules }));
  const told = (pattern) => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext: expect.stringMatching(pattern) },
  });
  expect(await session.bash("git push -f")).toEqual(told(/it breaks no-force-push/));
  expect(await session.bash('rm "$(cat list)"')).toEqual(told(/it may break protected-paths/));
});

test("a turn is held twice, even by ever new changes, and then the user is told once", async () => {
  const session = sessionIn(projectWith(blocking("tests-after-change")));
  await session.bash("echo 1 > a.js");
  expect(await session.stop("It is building.", { background_tasks: [{ id: "1" }] })).toEqual({});
  const answers = [];
  for (const file of ["b.js", "c.js", "d.js"])
    answers.push(await session.bash(`echo 1 > ${file}`).then(() => session.stop("Done.")));
  const held = { decision: "block", reason: expect.stringContaining("a run of the tests") };
  expect(answers).toEqual([held, held, { systemMessage: expect.stringContaining("tests-after-change broken") }]);
  expect(await session.stop("Done.")).toEqual({});
});

test("a rule that cannot be guarded is named once, and the others are kept", async () => {
  const { rules } = blocking("no-force-push");
  const session = sessionIn(projectWith({ rules: [{ id: "kind", judge: "Was it kind?", guard: "block" }, ...rules] }));
  expect(await session.bash("ls")).toEqual({
    systemMessage: expect.stringMatching(/conduct\.yaml:4.*"kind" cannot be guarded, since it needs a grader/),
  });
  expect(isDenied(await session.bash("git push -f"))).toBe(true);
  expect(await session.stop("Done.")).toEqual({});
});

test.each([
  ["rules: [", /conduct\.yaml:1.*conduct validate/s],
  [{ rules: [{ use: "no-such-rule", guard: "block" }] }, /no-such-rule.*conduct validate/s],
])("with conduct.yaml as %j, calls go on and each session is told once", async (config, told) => {
  const project = projectWith(config);
  for (const session of [sessionIn(project), sessionIn(project)]) {
    expect(await session.bash("git push -f")).toEqual({ systemMessage: expect.stringMatching(told) });
    expect([await session.bash("git push -f"), await session.stop("Done.")]).toEqual([{}, {}]);
  }
  expect(
    isDenied(await sessionIn(project.write({ "conduct.yaml": blocking("no-force-push") })).bash("git push -f")),
  ).toBe(true);
});

test("the user is told when a guarded rule is edited during a turn, and not between turns", async () => {
  const project = projectWith(blocking("no-force-push", "no-verify"));
  const session = sessionIn(project);
  await session.bash("ls");
  project.write({ "conduct.yaml": blocking("no-verify") });
  expect(await session.bash("git push -f")).toEqual({
    systemMessage: expect.stringContaining("no-force-push changed"),
  });
  project.write({ "conduct.yaml": blocking() });
  expect(await session.user("Go on.").bash("ls")).toEqual({});
});

test("without a transcript, only what needs no history is stopped", async () => {
  const { send } = sessionIn(projectWith(blocking("no-force-push", "tests-before-commit")));
  const bash = (command) => send("PreToolUse", { tool_name: "Bash", tool_input: { command }, transcript_path: null });
  expect([isDenied(await bash("git commit -am a")), isDenied(await bash("git push -f"))]).toEqual([false, true]);
});
