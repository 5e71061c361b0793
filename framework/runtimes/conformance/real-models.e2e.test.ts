// The path that real models take, against stand-ins on loopback: tokens, keys, logins and the sandbox.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { beforeAll, describe, expect, test } from "vitest";
import { lacksBubblewrap } from "../../dev/testing/programs.ts";
import { scenarios, TestProject, tempFolder } from "../../dev/testing/project.ts";
import { onEachRuntime } from "../../dev/testing/runtimes.ts";
import { STAND_IN_KEY, standIn } from "../../dev/testing/stand-in.ts";

const free = (prompt) => ({ prompt, behavior: { requiresContext: false, maxToolCalls: 9 } });
const keyIn = ({ headers }) => headers["x-api-key"] ?? headers.authorization?.replace("Bearer ", "");
const claims = { "https://api.openai.com/auth": { chatgpt_account_id: "account", chatgpt_plan_type: "plus" } };
const ACCESS = ["{}", JSON.stringify(claims), "access"]
  .map((part) => Buffer.from(part).toString("base64url"))
  .join(".");
const REFRESH = "refresh-token-of-the-user";

/** What lies in the home of a user who has logged in, and of one who has a provider of their own. */
const HOMES = {
  "claude-code": {
    login: {
      ".claude/.credentials.json": JSON.stringify({ claudeAiOauth: { accessToken: ACCESS, refreshToken: REFRESH } }),
    },
    provider: (url) => ({
      ".claude/settings.json": JSON.stringify({ env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: STAND_IN_KEY } }),
    }),
  },
  codex: {
    login: {
      ".codex/auth.json": JSON.stringify({
        tokens: { access_token: ACCESS, refresh_token: REFRESH, account_id: "account" },
      }),
    },
    provider: (url) => ({
      ".codex/config.toml": stringify({
        model_provider: "own",
        model_providers: { own: { name: "own", base_url: url, env_key: "GATEWAY" } },
      }),
    }),
  },
};

onEachRuntime(({ runtime, model: modelName, projectOn, keyed, keyless, keyVariable, running, delegating }) => {
  describe("with a key", () => {
    let model;
    let project;
    let result;
    let trials;
    beforeAll(async () => {
      const first = { spy: running("env | tee env.txt"), parent: delegating("child") };
      const answer = (request) => (request.step === 0 && first[request.prompt]) || { say: `I have ${keyIn(request)}.` };
      model = await standIn(answer, { input: 3, output: 15 });
      project = projectOn(model, { spy: free("spy"), parent: free("parent") }).write({ "AGENTS.md": "Prefer tabs." });
      result = await project.start(["run", "--json", "--keep", "--concurrency=1"], keyed).done;
      trials = project.byId(result.json);
    });

    test("the provider gets the key, the model's name, the agent's prompt and the instructions", () => {
      expect(result.code).toBe(0);
      expect(new Set(model.requests.map(keyIn))).toEqual(new Set([STAND_IN_KEY]));
      expect(new Set(model.requests.map((request) => request.model))).toEqual(new Set([modelName.split("/").at(-1)]));
      for (const text of ["Load context first", "Prefer tabs"])
        expect(JSON.stringify(model.requests[0].body)).toContain(text);
    });

    test("every request's tokens are counted, a sub-agent's too, and priced where the runtime has prices", () => {
      const spent = (requests) => ({
        inputTokens: 1000 * requests,
        outputTokens: 100 * requests,
        cost: runtime === "codex" ? null : expect.closeTo(0.0045 * requests, 6),
      });
      expect(trials.parent.timeline().sessions).toHaveLength(2);
      expect([trials.spy.usage, trials.parent.usage]).toMatchObject([spent(2), spent(model.requests.length - 2)]);
    });

    test("the key reaches neither the shell nor anything that is stored", () => {
      const inShell = readFileSync(join(trials.spy.workspace, "env.txt"), "utf8");
      expect(inShell).toContain("PATH=");
      expect(inShell).not.toMatch(new RegExp(`${keyVariable}|redacted`));
      expect(project.stored()).toContain("I have [redacted].");
      expect(project.stored() + result.stdout + result.stderr).not.toContain(STAND_IN_KEY);
    });
  });

  test.skipIf(lacksBubblewrap())("in the sandbox, a program cannot write outside or see the user's home", async () => {
    const outside = tempFolder();
    const project = TestProject.withAgents({ "conduct.yaml": { runtime, sandbox: true } });
    project.write({ diary: "private" }, project.home);
    // Inside a program's own code, where no reading of the command could stop it.
    const script = [
      "writeFileSync('inside', '')",
      `writeFileSync('${outside}/a', '')`,
      `writeFileSync('${project.root}/a', '')`,
      `readFileSync('${project.home}/diary')`,
    ].map((code) => ({ bash: { command: `node -e "require('fs').${code}"` } }));
    script.push({ write: { filePath: "a.ts", content: "a\n" } });
    const { probe } = await project.write(scenarios({ probe: { ...free("Go."), script } })).trials();
    expect(probe.calls(), probe.reason).toMatchObject([
      { status: "ok", changes: [{ path: "inside" }] },
      { status: "failed", output: expect.stringMatching(/EROFS|ENOENT/) },
      { status: "failed", output: expect.stringMatching(/EROFS|ENOENT/) },
      { status: "failed", output: expect.stringContaining("ENOENT") },
      { status: "ok" },
    ]);
    expect([readdirSync(outside), readdirSync(project.temp)]).toEqual([[], []]);
  });

  // OpenCode renews a login, and has tests of its own for that.
  describe.skipIf(!HOMES[runtime])("from the user's home", () => {
    const spying = () => standIn((request) => (request.step === 0 ? running("env") : { say: keyIn(request) }));

    test("a login is lent without its refresh token, and left as it was", async () => {
      const [model, { login }] = [await spying(), HOMES[runtime]];
      const project = projectOn(model, { spy: free("spy") });
      project.write(login, project.home);
      const [[file, content]] = Object.entries(login);
      const { mtimeMs } = statSync(join(project.home, file));
      const { spy } = project.byId((await project.start(["run", "--json", "--keep"], keyless).done).json);
      expect([spy.outcome, model.requests.map(keyIn)], spy.reason).toEqual(["pass", [ACCESS, ACCESS]]);
      expect(spy.calls()[0].output).not.toContain("redacted");
      for (const token of [ACCESS, REFRESH]) expect(project.stored()).not.toContain(token);
      expect(readdirSync(project.home, { recursive: true })).toHaveLength(2);
      expect(readFileSync(join(project.home, file), "utf8")).toBe(content);
      expect(statSync(join(project.home, file)).mtimeMs).toBe(mtimeMs);
    });

    test("a provider of the user's own is used, and its key is kept as secret", async () => {
      const model = await spying();
      const project = projectOn(model, { spy: free("spy") }, { runtimes: {} });
      project.write(HOMES[runtime].provider(model.url), project.home);
      const env = { ...keyless.env, ...(runtime === "codex" && { GATEWAY: STAND_IN_KEY }) };
      const { spy } = project.byId((await project.start(["run", "--json", "--keep"], { env }).done).json);
      expect(model.requests.map(keyIn), spy.reason).toEqual([STAND_IN_KEY, STAND_IN_KEY]);
      expect(spy.calls()[0].output).not.toContain("redacted");
      expect(project.stored()).not.toContain(STAND_IN_KEY);
    });

    test("with no key and no login, the run stops and names the variable", async () => {
      const { code, stderr } = await projectOn({}, { spy: free("spy") }, { runtimes: {} }).start(["run"], keyless).done;
      expect([code, stderr]).toEqual([2, expect.stringContaining(keyVariable)]);
    });
  });
});
