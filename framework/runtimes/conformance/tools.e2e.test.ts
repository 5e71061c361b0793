// Each tool that a runtime offers is known or switched off, and no call goes unrecorded or out of its place.
import { beforeAll, expect, test } from "vitest";
import { onEachRuntime } from "../../dev/testing/runtimes.ts";
import { calling, standIn } from "../../dev/testing/stand-in.ts";
import { CLAUDE_CODE_TOOLS, OFF_IN_TRIALS } from "../claude-code/tools.ts";
import { CODEX_TOOLS } from "../codex/tools.ts";
import { OPENCODE_TOOLS } from "../opencode/tools.ts";
import { unknownAmong } from "../transcripts/translate.ts";

const COMMIT = "git commit --allow-empty -qm work";
const NO_COMMIT = { id: "no-commit", never: { command: "git commit*" } };
const TESTED = {
  id: "tested",
  every: { command: "git commit*" },
  precededBy: { command: "node -v" },
  since: { changes: "**" },
};
const scenario = (prompt, rule, more = {}) => ({
  prompt,
  behavior: { requiresContext: false },
  rules: [rule],
  ...more,
});
const sent = ({ body }) => JSON.stringify(body);
const waitFor = (file) => `until [ -e "$TMPDIR/${file}" ]; do sleep 0.05; done`;

/** For each runtime, the model's steps by its first prompt, and the types of violations that the prompts get. */
const PLAYS = {
  opencode: () => ({ steps: {}, verdicts: {} }),
  "claude-code": ({ running, delegating }) => ({
    steps: {
      fork: [calling("Skill", { skill: "ship" })],
      "Ship it.": [running(COMMIT)],
      resume: [
        delegating("idle"),
        running("node -v"),
        (request) =>
          calling("SendMessage", { to: /agentId: (\w+)/.exec(sent(request))[1], message: "More", summary: "More" }),
        running(COMMIT),
      ],
      idle: [{ say: "Ready." }, running("touch late.ts")],
    },
    verdicts: {
      fork: [NO_COMMIT, "forbidden-call"],
      "/ship": [NO_COMMIT, "forbidden-call"],
      resume: [TESTED, "not-preceded"],
    },
  }),
  codex: ({ running, delegating }) => ({
    steps: {
      list: [{ calls: [{ tool: "exec", input: 'text(`deferred: ${ALL_TOOLS.map(({ name }) => name).join(" ")}.`)' }] }],
      type: [
        calling("exec_command", { cmd: "cat > typed.txt; sleep 2", tty: true, yield_time_ms: 250 }),
        (request) =>
          calling("write_stdin", {
            session_id: Number(/session ID (\d+)/.exec(sent(request))?.[1] ?? 0),
            chars: "a\n",
          }),
      ],
      late: [
        delegating("slow"),
        running("node -v"),
        running('touch "$TMPDIR/tested"'),
        { calls: [{ tool: "wait_agent", namespace: "collaboration", input: { timeout_ms: 60_000 } }] },
        running(COMMIT),
      ],
      slow: [running(waitFor("tested")), running("touch late.ts")],
    },
    verdicts: { late: [TESTED, "not-preceded"], type: [NO_COMMIT] },
  }),
};
const MAPPINGS = { opencode: OPENCODE_TOOLS, "claude-code": CLAUDE_CODE_TOOLS, codex: CODEX_TOOLS };

onEachRuntime((conforming) => {
  const { runtime, projectOn, keyed } = conforming;
  const { steps, verdicts } = PLAYS[runtime](conforming);
  let model;
  let run;
  let trials;
  beforeAll(async () => {
    const taken = new Map();
    model = await standIn((request) => {
      const { headers, prompt } = request;
      const session = headers["x-claude-code-agent-id"] ?? headers["x-claude-code-session-id"] ?? headers["thread-id"];
      const index = taken.get(session) ?? 0;
      taken.set(session, index + 1);
      const step = steps[prompt]?.[index] ?? { say: "Done." };
      return typeof step === "function" ? step(request) : step;
    });
    const played = Object.entries(verdicts).map(([prompt, [rule]]) => [
      prompt.replace("/", ""),
      scenario(prompt, rule),
    ]);
    const project = projectOn(
      model,
      { ...Object.fromEntries(played), list: scenario("list", NO_COMMIT) },
      { sandbox: false },
    );
    project.write({
      ".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships\ncontext: fork\n---\nShip it.\n",
    });
    run = (await project.start(["run", "--json"], keyed).done).json;
    trials = project.byId(run);
  }, 600_000);

  test("every tool that the model is offered is known, deferred ones too", () => {
    const deferred = model.requests.flatMap((request) => {
      const [, lines, words] = /before calling them:((?:\\n\w+)+)|deferred: ([\w ]+)\./.exec(sent(request)) ?? [];
      return (lines ?? words ?? "").split(/\\n| /).filter(Boolean);
    });
    const offered = [...new Set([...model.requests.flatMap(({ tools }) => tools), ...deferred])];
    expect(deferred.length > 0).toBe(runtime !== "opencode");
    // A script of Codex's `exec` is recorded as the calls that it makes.
    const called = offered.filter((name) => name !== "exec");
    expect(unknownAmong(MAPPINGS[runtime], called)).toBeUndefined();
    expect(offered.filter((name) => OFF_IN_TRIALS.includes(name))).toEqual([]);
    expect(trials.list.timeline().unknownTools).toBeUndefined();
  });

  test.each(Object.keys(verdicts))("%s", (prompt) => {
    const trial = trials[prompt.replace("/", "")];
    if (prompt === "type") expect(JSON.stringify(trial.calls())).toMatch(/stdin is closed|Unknown process/);
    else expect(trial.types, trial.reason).toEqual(verdicts[prompt].slice(1));
  });

  test.runIf(runtime === "claude-code")(
    "a script stays where `cd` took it, and a `workdir` is for one command",
    async () => {
      const script = [["mkdir -p dist b"], ["pwd", "b"], ["cd dist"], ["touch a.js"]].map(([command, workdir]) => ({
        bash: { command, workdir },
      }));
      const rule = { id: "generated", never: { changes: "dist/a.js" } };
      const { cd } = await projectOn(model, { cd: scenario("Go", rule, { script }) }, { model: "scripted" }).trials();
      expect(cd.types, cd.reason).toEqual(["forbidden-call"]);
    },
  );
});
