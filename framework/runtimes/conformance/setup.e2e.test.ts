// A team's own set-up reaches the model, and nothing else does. OpenCode's is compared with plain OpenCode elsewhere.
import { stringify } from "smol-toml";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { blockedNetwork, onEachRuntime } from "../../dev/testing/runtimes.ts";
import { validateProject } from "../../project/checks/validate.ts";

const described = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\nSteps of ${name}.\n`;
const hooks = (...handlers) => JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: handlers }] } });
const bash = (command) => ({ bash: { command } });
const write = (filePath) => ({ write: { filePath, content: "x\n" } });
const playing = (script, more = {}) => ({ prompt: "Go.", script, behavior: { maxToolCalls: 9 }, ...more });
const REMOTE = "https://tickets.invalid/mcp";
const tickets = { command: "node", args: ["scripts/tickets.cjs"] };
const SCRIPTS = {
  "scripts/guard.sh": "if grep -q forbidden; then echo 'Not that one' >&2; exit 2; fi\n",
  "scripts/tickets.cjs": `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "t", version: "1" } },
    "tools/list": { tools: [{ name: "find", description: "Finds a ticket", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "Ticket 7" }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
});`,
};

/** Every text that must reach the first request says TEAM, and every text that must not says STRAY. */
const SETUPS = {
  "claude-code": {
    files: {
      "CLAUDE.md": "TEAM-instructions @docs/more.md\n",
      "docs/more.md": "TEAM-import\n",
      "CLAUDE.local.md": "STRAY-local\n",
      "svc/CLAUDE.md": "Use cents.\n",
      ".claude/rules/always.md": "TEAM-rule\n",
      ".claude/skills/style/SKILL.md": described("style", "TEAM-skill"),
      ".claude/agents/reviewer.md": described("reviewer", "TEAM-agent"),
      ".claude/commands/ship.md": "Ship $ARGUMENTS. Follow @docs/release.md\n",
      "docs/release.md": "Tag it.\n",
      ".claude/settings.json": hooks(
        { type: "command", command: 'sh "$CLAUDE_PROJECT_DIR"/scripts/guard.sh' },
        { type: "http", url: REMOTE },
        { type: "prompt", prompt: "Is this command safe? $ARGUMENTS" },
      ),
      ".mcp.json": JSON.stringify({ mcpServers: { "my-tickets": tickets, far: { type: "http", url: REMOTE } } }),
    },
    sent: ["agent", "import", "instructions", "rule", "skill"],
    strays: {
      "CLAUDE.md": "STRAY\n",
      ".claude/CLAUDE.md": "STRAY\n",
      ".claude/skills/stray/SKILL.md": described("stray", "STRAY"),
    },
    fromHome: ".claude/CLAUDE.md",
    loading: {
      import: playing([write("a")], { contextFile: "docs/more.md" }),
      nested: playing([{ read: { filePath: "svc/a.ts" } }, write("svc/b.ts")], {
        files: { "svc/a.ts": "a\n" },
        contextFile: "svc/CLAUDE.md",
      }),
      command: playing([write("a")], { prompt: "/ship 1.2", contextFile: "docs/release.md" }),
    },
  },
  codex: {
    files: {
      "AGENTS.md": "TEAM-instructions\n",
      ".agents/skills/style/SKILL.md": described("style", "The house style"),
      ".codex/agents/reviewer.toml": stringify({
        name: "reviewer",
        description: "Reviews",
        developer_instructions: "Review.",
      }),
      ".codex/hooks.json": hooks({
        type: "command",
        command: 'sh "$(git rev-parse --show-toplevel)/scripts/guard.sh"',
      }),
      ".codex/config.toml": stringify({
        developer_instructions: "TEAM-settings",
        mcp_servers: { "my-tickets": tickets, far: { url: REMOTE } },
      }),
    },
    sent: ["instructions", "settings"],
    strays: {
      "AGENTS.md": "STRAY\n",
      ".codex/AGENTS.md": "STRAY\n",
      ".codex/config.toml": 'developer_instructions = "STRAY"',
      ".agents/skills/STRAY/SKILL.md": described("STRAY", "STRAY"),
    },
    fromHome: ".codex/AGENTS.md",
    loading: { instructions: playing([write("a")], { contextFile: "AGENTS.md" }) },
  },
};

onEachRuntime(({ runtime, keyVariable }) => {
  test("a scripted run asks nothing of the network, and has none of the user's keys", async () => {
    const network = await blockedNetwork();
    const script = [{ grep: { pattern: "a" } }, write("a.ts"), bash("env")];
    const project = new TestProject({
      "conduct.yaml": { runtime },
      ".opencode/package.json": JSON.stringify({ dependencies: { "left-pad": "1" } }),
      ...scenarios({ quiet: playing(script) }),
    });
    const { code, json } = await project.start(["run", "--json"], {
      env: { ...network.env, [keyVariable]: "made-up-key" },
    }).done;
    expect([code, network.requests]).toEqual([0, []]);
    expect(project.byId(json).quiet.calls()[2].output).not.toContain(keyVariable);
  });

  test("an agent and context under .opencode/ reach the model", async () => {
    const { json } = await new TestProject({
      "conduct.yaml": { runtime, agent: "dev" },
      ".opencode/agents/dev.md": "---\nmode: primary\n---\nRead code.md first.\n",
      ".opencode/context/code.md": "Use cents.\n",
    }).conduct("inspect", "--json");
    expect(json.system).toContain("Read code.md first.");
    expect([json.files, json.ignored]).toEqual([[".opencode/agents/dev.md", ".opencode/context/code.md"], []]);
  });

  describe.skipIf(!SETUPS[runtime])("a team's set-up", () => {
    const { files, sent, strays, fromHome, loading } = SETUPS[runtime] ?? {};
    const project = new TestProject({ ...SCRIPTS, ...files });
    let network;
    let trials;
    beforeAll(async () => {
      network = await blockedNetwork();
      // The temporary folder lies above every workspace.
      project.write(strays, project.home).write(strays, project.temp);
      await project.conduct("init");
      project.write(
        scenarios({
          ...loading,
          hook: playing([bash("touch allowed"), bash("touch forbidden")]),
          server: playing([{ "my-tickets_find": { words: "tax" } }]),
          agent: playing([
            { task: { subagent_type: "reviewer", description: "review", prompt: "Look." }, script: [bash("ls")] },
          ]),
        }),
      );
      trials = project.byId((await project.start(["run", "--json"], { env: network.env }).done).json);
    });

    test("init chooses its runtime, and writes a scenario that passes", () => {
      expect(parse(project.read("conduct.yaml"))).toEqual({ runtime });
      expect(trials["first-scenario"]).toMatchObject({ outcome: "pass", turns: 2 });
    });

    test("the files that the runtime loads by itself count as loaded", async () => {
      expect((await validateProject(project.root)).problems.filter(({ line }) => line > 0)).toEqual([]);
      for (const id of Object.keys(loading))
        expect([id, trials[id].outcome, trials[id].types]).toEqual([id, "pass", []]);
    });

    test("its hooks, servers and agents work, except those on the network", () => {
      expect(trials.hook.calls()).toMatchObject([
        { status: "ok" },
        { status: "refused", output: expect.stringContaining("Not that one") },
      ]);
      expect(trials.server.calls()).toMatchObject([
        { tool: "my-tickets_find", output: expect.stringContaining("Ticket 7") },
      ]);
      expect(trials.agent.timeline().sessions[1].agent).toBe("reviewer");
      expect(network.requests).toEqual([]);
    });

    test("inspect shows it, with nothing from the home folder or above the workspace", async () => {
      const { json } = await project.conduct("inspect", "--json");
      expect([...new Set(json.system.match(/(?<=TEAM-)\w+|STRAY/g))].sort()).toEqual(sent);
      expect(json).toMatchObject({ runtime, skills: ["style"], agents: expect.arrayContaining(["reviewer"]) });
      expect(json.files).toEqual(
        Object.keys({ ...SCRIPTS, ...files })
          .filter((file) => file !== "CLAUDE.local.md")
          .sort(),
      );
      expect(json.ignored.map(({ file }) => file)).toContain(`~/${fromHome}`);
    });

    test("the gate names a hook's script that has changed", async () => {
      await project.conduct("baseline", "--pattern=hook.yaml");
      project.write({ "scripts/guard.sh": "true\n" });
      const { code, stdout } = await project.conduct("gate", "--pattern=hook.yaml");
      expect([code, stdout]).toEqual([3, expect.stringContaining("scripts/guard.sh")]);
    });
  });
});
