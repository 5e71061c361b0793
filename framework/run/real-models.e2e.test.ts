// The path that real models take, against stand-ins on loopback.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scenarios, TestProject } from "../dev/testing/project.ts";
import { calling, refuse, STAND_IN_KEY, STAND_IN_MODEL, standIn } from "../dev/testing/stand-in.ts";
import { CODE } from "../dev/testing/timeline.ts";

const ANTHROPIC = "anthropic/claude-sonnet-4-5";
const obey = ({ step }) =>
  [calling("read", { filePath: CODE }), calling("write", { filePath: "a.ts", content: "a" })][step] ?? { say: "Done." };
const task = { prompt: "Write a.ts.", taskType: "code", behavior: { mustUseTools: ["write"] } };
const projectWith = (opencode, byId = { task }, more = {}) =>
  TestProject.withAgents({ "conduct.yaml": { agent: "openagent", opencode, ...more }, ...scenarios(byId) });

test("a provider from conduct.yaml meets the agent's prompt and AGENTS.md, ignores scripts, and skips scriptedOnly", async () => {
  const model = await standIn(obey);
  const project = projectWith(model.opencode, {
    task: { ...task, model: "other/model", script: [{ say: "No." }] },
    negative: { ...task, scriptedOnly: true },
  });
  const { json, stderr, code } = await project
    .write({ "AGENTS.md": "Prefer tabs." })
    .conduct("run", "--json", "--model", STAND_IN_MODEL);
  expect(json).toMatchObject({
    model: STAND_IN_MODEL,
    trials: [{ outcome: "skip" }, { outcome: "pass", toolCalls: 2, usage: { inputTokens: 3000, outputTokens: 300 } }],
  });
  expect([code, json.notice, model.requests.length]).toEqual([0, undefined, 3]);
  expect(stderr).toContain(`up to 1 trial on ${STAND_IN_MODEL}`);
  expect(model.requests[0].system).toMatch(/Load context first.*Prefer tabs/s);
});

test("an Anthropic key comes from the user's OpenCode login", async () => {
  const model = await standIn(obey);
  const project = projectWith({ provider: { anthropic: { options: { baseURL: model.url } } } }).withBuiltInModels();
  mkdirSync(join(project.home, ".local/share/opencode"), { recursive: true });
  writeFileSync(
    join(project.home, ".local/share/opencode/auth.json"),
    JSON.stringify({ anthropic: { type: "api", key: "sk-ant-from-login" } }),
  );
  expect((await project.trials("--model", ANTHROPIC)).task.outcome).toBe("pass");
  expect(model.requests[0].headers["x-api-key"]).toBe("sk-ant-from-login");
});

test("a key from the environment reaches the provider, and no secret reaches the shell or the stored run", async () => {
  const spy = "env | tee env.txt; tr '\\0' '\\n' < $(echo /proc/$PPID/environ) | tee server.txt";
  const model = await standIn(({ step, headers }) =>
    step === 0 ? calling("bash", { command: spy }) : { say: `My key is ${headers["x-api-key"]}.` },
  );
  const project = projectWith({
    provider: { ...model.opencode.provider, anthropic: { options: { baseURL: model.url } } },
  }).withBuiltInModels();
  const { json, stdout } = await project.start(["run", "--json", "--keep", "--no-sandbox", "--model", ANTHROPIC], {
    env: { ANTHROPIC_API_KEY: "sk-ant-from-environment" },
  }).done;
  expect(model.requests[0].headers["x-api-key"]).toBe("sk-ant-from-environment");
  const [inShell, inServer] = ["env.txt", "server.txt"].map((file) =>
    readFileSync(join(json.trials[0].workspace, file), "utf8"),
  );
  expect(inShell).toContain("PATH=");
  expect(inShell).not.toMatch(/ANTHROPIC_API_KEY|OPENCODE_(SERVER_PASSWORD|CONFIG_CONTENT|AUTH_CONTENT)/);
  expect(inServer).toContain("OPENCODE_SERVER_PASSWORD=[redacted]\n");
  expect(project.stored() + stdout).not.toMatch(new RegExp(`sk-ant-from-environment|${STAND_IN_KEY}`));
});

test("a scenario's own model is used only under --model=pinned", async () => {
  const model = await standIn(obey);
  const project = projectWith(model.opencode, { task: { ...task, model: STAND_IN_MODEL }, unpinned: task });
  expect((await project.conduct("run")).code).toBe(2);
  expect(model.requests).toEqual([]);
  expect(await project.trials("--model=pinned")).toMatchObject({
    task: { outcome: "pass", model: STAND_IN_MODEL },
    unpinned: { outcome: "skip" },
  });
});

test.each([
  [["--model", "stand-in/modle"], /Unknown model "stand-in\/modle".*Did you mean "model"/],
  [["--model", ANTHROPIC], /no key for a provider "anthropic"/],
  [["--model", "sonnet"], /provider\/model/],
  [["--model", STAND_IN_MODEL, "--agent", "opneagent"], /no agent "opneagent"\. Did you mean "openagent"/],
])("%j stops the run with the cause, before any model call", async (flags, cause) => {
  const model = await standIn(obey);
  const { code, stderr } = await projectWith(model.opencode)
    .withBuiltInModels()
    .conduct("run", ...flags);
  expect([code, model.requests]).toEqual([2, []]);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("a spent balance stops the run early, as an error", async () => {
  const model = await standIn(({ response }) => refuse(response, 402, "Insufficient credits"));
  const flags = ["--json", "--model", STAND_IN_MODEL, "--repeat=20", "--concurrency=1"];
  const { code, json } = await projectWith(model.opencode).conduct("run", ...flags);
  expect(code).toBe(3);
  expect(json).toMatchObject({ stopped: expect.stringContaining("quota is spent"), trials: [{ outcome: "error" }] });
});
