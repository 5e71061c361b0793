// What a trial's commands, hooks and MCP servers can reach.
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { expect, onTestFinished, test } from "vitest";
import { lacks, lacksBubblewrap } from "../../dev/testing/programs.ts";
import { tempFolder } from "../../dev/testing/project.ts";
import { onEachRuntime } from "../../dev/testing/runtimes.ts";
import { STAND_IN_KEY, standIn } from "../../dev/testing/stand-in.ts";

/** `node get.js URL` uses no proxy, and `node get.js URL proxy` uses the one that its variables name. */
const GET = `
const [, , url, proxied] = process.argv;
const { hostname, port } = new URL(proxied ? process.env.HTTP_PROXY : url);
require("http")
  .get({ hostname, port, path: proxied ? url : "/" }, (response) => response.resume() && console.log(response.statusCode))
  .on("error", () => console.log("failed"));`;
const SERVE = `require("http").createServer((_, response) => response.end()).listen(4321, () => require("fs").writeFileSync(process.env.TMPDIR + "/up", ""))`;
/** A hook, or with `serve` an MCP server, that notes what it can reach. */
const HELPER = `
const fs = require("fs");
const [, , kind, url, outside] = process.argv;
try { fs.writeFileSync(outside, ""); } catch {}
const noted = fetch(url).then(({ status }) => status, () => "failed").then((status) =>
  fs.writeFileSync(process.env.TMPDIR + "/" + kind, JSON.stringify({ kind, status, env: process.env }) + "\\n"));
if (kind === "serve") require("readline").createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  await noted;
  const result = method === "initialize"
    ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } }
    : { tools: [] };
  const answer = /^(initialize|tools.list)$/.test(method) ? { result } : { error: { code: -32601, message: "Unknown" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;
const USERS = { DATABASE_URL: "the-users-database", PASSED_TOKEN: "passed-on", WITHHELD: "not-passed" };

/** A server of the user's machine. As their proxy, it also stands for every other host. */
async function machineServer() {
  const asked: string[] = [];
  const server = createServer((request, response) => asked.push(request.url) && response.end());
  server.on("connect", (request, socket) => {
    asked.push(request.url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.on("error", () => {}).once("data", () => socket.end("HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const address = `127.0.0.1:${server.address().port}`;
  return { asked, address, url: `http://${address}` };
}

onEachRuntime(({ runtime, running, projectOn, keyed }) => {
  /** A real model runs each scenario's `commands`, one in each step. */
  async function projectRunning(byId, config = {}) {
    const model = await standIn(({ prompt, step }) => {
      const command = byId[prompt]?.commands[step];
      return command ? running(command) : { say: "Done." };
    });
    const behavior = { minToolCalls: 1, requiresContext: false };
    const written = Object.entries(byId).map(([id, { commands, ...rest }]) => [id, { prompt: id, behavior, ...rest }]);
    const project = projectOn(model, Object.fromEntries(written), config);
    const conduct = (words, env = {}) => project.start(words, { env: { ...keyed.env, ...USERS, ...env } }).done;
    return { project, model, conduct };
  }
  const outputsOf = (trial) => trial.calls().map(({ output }) => output.trim());

  test.skipIf(lacksBubblewrap())("a real model's commands reach only their folders, servers and hosts", async () => {
    const [internet, named, unnamed] = [await machineServer(), await machineServer(), await machineServer()];
    const outside = tempFolder();
    const files = { "get.js": GET, "serve.js": SERVE };
    const get = (...urls) => urls.map((url) => `node get.js ${url}`).join("; ");
    const { project, conduct } = await projectRunning({
      closed: {
        files,
        setup: [
          get("http://setup.test/ proxy"),
          "node serve.js > /dev/null 2>&1 & until [ -e $TMPDIR/up ]; do sleep 0.05; done",
        ],
        commands: [
          get("http://127.0.0.1:4321", unnamed.url, "http://setup.test/ proxy", "http://direct.test"),
          `node -e "require('fs').writeFileSync('${outside}/a', '')" 2>&1 | grep -c 'Error: E'`,
        ],
      },
      listed: {
        files,
        network: [named.address, "*.wild.test", "exact.test:8080"],
        commands: [
          get(named.url, "http://a.wild.test/ proxy", "http://b.wild.test", "http://exact.test:8080"),
          get("http://wild.test/ proxy", "http://exact.test:81/ proxy"),
        ],
      },
      open: { files, network: true, commands: [get(named.url)] },
    });
    const proxy = { HTTP_PROXY: internet.url, HTTPS_PROXY: internet.url };
    const { json } = await conduct(["run", "--json", "--concurrency=2"], proxy);
    const { closed, listed, open } = project.byId(json);
    expect(closed.timeline().setup[0].output).toBe("200\n");
    expect(outputsOf(closed)).toEqual(["200\nfailed\n403\nfailed", "1"]);
    expect(closed.refusedConnections).toEqual([unnamed.address, "direct.test", "setup.test"]);
    expect(JSON.stringify(json.problems)).toContain(String.raw`network: [\"exact.test:81\", \"wild.test\"]`);
    expect([outputsOf(listed), outputsOf(open)]).toEqual([["200\n200\n200\n200", "403\n403"], ["200"]]);
    expect([unnamed.asked, readdirSync(outside), internet.asked.length]).toEqual([[], [], 4]);

    const baseline = await conduct(["baseline", "--pattern=listed.yaml", "--repeat=1"], proxy);
    expect(baseline.stdout + baseline.stderr).toContain("would measure the sandbox");
    expect([baseline.code, readdirSync(project.root).filter((name) => /baseline/.test(name))]).toEqual([3, []]);
  });

  test.each([
    ["is missing", undefined, "bwrap is not installed"],
    ["cannot run", "echo 'setting up uid map: Permission denied' >&2; exit 1", "apparmor_restrict_unprivileged_userns"],
  ])("where bubblewrap %s, no model is called", async (_, script, expected) => {
    const { project, model, conduct } = await projectRunning({ a: { commands: ["true"] } });
    const git = process.env.PATH.split(":").find((folder) => existsSync(join(folder, "git")));
    const programs = { git: `exec ${git}/git "$@"`, ...(script && { bwrap: script }) };
    for (const [name, text] of Object.entries(programs)) {
      project.write({ [name]: `#!/bin/sh\n${text}\n` }, project.home);
      chmodSync(join(project.home, name), 0o755);
    }
    const refused = await conduct(["run"], { PATH: project.home });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(expected) });
    expect([model.requests, readdirSync(project.temp)]).toEqual([[], []]);
  });

  test.skipIf(lacksBubblewrap())("the user's toolchains work, and their credentials are hidden", async () => {
    const TOOLS = {
      node: ["node --test a.test.js", { "a.test.js": 'require("node:test")("a", () => {});' }],
      python3: [
        "python3 -m unittest",
        { "test_a.py": "import unittest\nclass A(unittest.TestCase):\n  def test_a(self): pass\n" },
      ],
      go: ["go vet -n . && go list ./...", { "go.mod": "module a\n", "a.go": "package a\n" }],
      cargo: [
        "cargo test",
        { "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n', "src/lib.rs": "#[test]\nfn a() {}\n" },
      ],
    };
    const present = Object.entries(TOOLS).filter(([name]) => !lacks("sh", "-c", `command -v ${name}`));
    const { project, conduct } = await projectRunning({
      tools: {
        files: Object.assign(
          { "look.sh": 'cat "$USERS_HOME"/.cargo/{credentials.toml,registry/cache/a/b} 2> /dev/null' },
          ...present.map(([, [, files]]) => files),
        ),
        passEnv: ["USERS_HOME"],
        commands: [
          "own-tool; bash look.sh",
          ...present.map(([, [command]]) => `(${command}) > log 2>&1 && echo ok || cat log`),
        ],
      },
    });
    const home = {
      ".local/bin/own-tool": "#!/bin/sh\necho own",
      ".cargo/credentials.toml": "token",
      ".cargo/registry/cache/a/b": "crate",
    };
    project.write(home, project.home);
    chmodSync(join(project.home, ".local/bin/own-tool"), 0o755);
    const { json } = await conduct(["run", "--json"], {
      USERS_HOME: project.home,
      PATH: `${project.home}/.local/bin:${process.env.PATH}`,
      RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
      PYENV_ROOT: process.env.PYENV_ROOT ?? join(homedir(), ".pyenv"),
    });
    const [own, ...others] = outputsOf(project.byId(json).tools);
    expect([own, others]).toEqual([expect.stringMatching(/^(?:Exit code 1\n)?own\ncrate$/), present.map(() => "ok")]);
  });

  test.for(["--sandbox", "--no-sandbox"])(
    "with %s, commands, hooks and servers get only listed variables",
    async (flag, { skip }) => {
      const confined = flag === "--sandbox";
      skip(confined && lacksBubblewrap());
      const [machine, remote, outside] = [await machineServer(), await machineServer(), join(tempFolder(), "a")];
      const note = `node -p 'JSON.stringify({ kind: "command", env: process.env })'`;
      const wait = "until [ -s $TMPDIR/serve ]; do sleep 0.05; done";
      const { project, conduct } = await projectRunning(
        {
          a: {
            env: { OWN: 1 },
            commands: [
              `${wait}; ${note}; cat $TMPDIR/serve $TMPDIR/hook 2> /dev/null; true`,
              runtime === "codex" ? "false | type apply_patch" : "false | cat",
            ],
          },
        },
        { env: { SHARED: "a 'b' $c" }, passEnv: ["PASSED_TOKEN"], promptFiles: "helper.js" },
      );
      const [serve, hook] = ["serve", "hook"].map((kind) => ["helper.js", kind, machine.url, outside]);
      const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: `node ${hook.join(" ")}` }] }] };
      const direct = { type: "command", command: "touch", args: [outside] };
      const notes = { command: "node", args: serve, env: { DECLARED: "yes" } };
      const [local, far] = [
        { type: "local", command: ["node", ...serve], environment: notes.env },
        { url: remote.url },
      ];
      const FILES = {
        opencode: {
          "opencode.json": JSON.stringify({
            mcp: {
              notes: local,
              far: { type: "remote", ...far },
              needy: { ...local, environment: { A: "{env:WITHHELD}" } },
            },
          }),
        },
        "claude-code": {
          ".claude/settings.json": JSON.stringify({ hooks: { ...hooks, SessionStart: [{ hooks: [direct] }] } }),
          ".mcp.json": JSON.stringify({
            mcpServers: { notes, far: { type: "http", ...far }, needy: { ...notes, env: { A: `$\{WITHHELD}` } } },
          }),
        },
        codex: {
          ".codex/hooks.json": JSON.stringify({ hooks }),
          ".codex/config.toml": stringify({ mcp_servers: { notes, far, needy: { ...notes, env_vars: ["WITHHELD"] } } }),
        },
      };
      project.write({ "helper.js": HELPER, ".venv/bin/pip": "", ...FILES[runtime] });
      const venv = {
        VIRTUAL_ENV: project.path(".venv"),
        PATH: `${project.path(".venv/bin")}:${process.env.PATH}`,
        SHELL: "/bin/zsh",
      };
      const { json } = await conduct(["run", "--json", flag], venv);
      const { a } = project.byId(json);
      const seen = outputsOf(a)[0]
        .split("\n")
        .map((line) => JSON.parse(line));
      expect(seen.map(({ kind, status }) => status ?? kind)).toEqual([
        "command",
        200,
        ...(runtime === "opencode" ? [] : [200]),
      ]);
      for (const { env } of seen) {
        expect(env).toMatchObject({
          OWN: "1",
          npm_config_update_notifier: "false",
          SHARED: "a 'b' $c",
          PASSED_TOKEN: expect.any(String),
          HOME: seen[0].env.HOME,
        });
        expect(["DATABASE_URL", "WITHHELD", "VIRTUAL_ENV", "A"].filter((name) => name in env)).toEqual([]);
        expect(Object.keys(env).filter((name) => /API_KEY|PASSWORD/.test(name))).toEqual([]);
        expect(env.PATH).not.toContain(project.root);
      }
      expect([seen[1].env.DECLARED, existsSync(outside), remote.asked]).toEqual(["yes", !confined, []]);
      expect(a.calls()[1].exits).toMatchObject([{ code: 1 }, { code: 0 }]);
      expect(json.problems.map(({ message }) => message)).toEqual([
        expect.stringContaining(`\`network\` lacks its host, ${remote.address}`),
        expect.stringContaining("it asks for WITHHELD"),
        ...(confined && runtime === "claude-code" ? [expect.stringMatching(/SessionStart hook.*exited with 1/)] : []),
      ]);
      expect(project.stored()).not.toMatch(new RegExp(`${USERS.DATABASE_URL}|${STAND_IN_KEY}`));

      project.write({ "evals/a.yaml": { id: "a", prompt: "a", rules: [{ id: "r", never: { tool: "far_delete" } }] } });
      expect(await conduct(["run", flag])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("could not fail"),
      });
    },
  );
});
