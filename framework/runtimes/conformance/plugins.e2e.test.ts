// On every runtime, a repository's own plugin loads, and fakes answer for programs and MCP servers.
import { expect, test } from "vitest";
import { git } from "../../base/files/git.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { lacksRuntime } from "../../dev/testing/programs.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { RUNTIMES } from "../index.ts";

const ROOT = "${" + "CLAUDE_PLUGIN_ROOT}";
const DATA = ROOT.replace("ROOT", "DATA");
const SERVER = `import { createInterface } from "node:readline";
import { answerMcp } from ${JSON.stringify(shippedFile("dist/runtimes/mcp.js"))};
import { word } from "../lib/word.mjs";
const server = { name: "desk", tools: [{ name: "ping", inputSchema: { type: "object" } }], call: async () => ({ text: word }) };
for await (const line of createInterface({ input: process.stdin })) {
  const answer = await answerMcp(server, JSON.parse(line));
  if (answer) console.log(JSON.stringify(answer));
}`;
const hook = { type: "command", command: "sh", args: [`${ROOT}/scripts/no.sh`] };
const PLUGIN = {
  ".claude-plugin/plugin.json": '{ "name": "demo" }',
  "README.md": "About the plugin.\n",
  "skills/notes/SKILL.md": `---\nname: notes\ndescription: Takes notes\n---\nNumber each note.\nSee ${ROOT}.\n`,
  "skills/notes/evals/answers.txt": "The answer.\n",
  "commands/greet.md": "---\ndescription: Greets\n---\nGreet $ARGUMENTS warmly.\n",
  "agents/checker.md": "---\nname: checker\ndescription: Checks\ntools: Read, Bash\n---\nCheck.\n",
  "hooks/hooks.json": JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Write", hooks: [hook] }] } }),
  "scripts/no.sh": "echo No writing >&2; exit 2\n",
  ".mcp.json": JSON.stringify({ mcpServers: { desk: { command: "node", args: [`${ROOT}/server/main.mjs`, DATA] } } }),
  "server/main.mjs": SERVER,
  "lib/word.mjs": 'export const word = "pong";',
};
const STARTS = ["sh", "-c", "touch started"];
const DECLARED = {
  ".mcp.json": JSON.stringify({ mcpServers: { tracker: { command: STARTS[0], args: STARTS.slice(1) } } }),
  ".codex/config.toml": `[mcp_servers.tracker]\ncommand = "sh"\nargs = ${JSON.stringify(STARTS.slice(1))}\n`,
  "opencode.json": JSON.stringify({ mcp: { tracker: { type: "local", command: STARTS } } }),
};
const bash = (command: string) => ({ bash: { command } });

for (const { name, setup } of RUNTIMES) {
  test.skipIf(lacksRuntime(name))(`${name}: the repository's plugin loads`, async () => {
    const whole = {
      prompt: "/demo:greet Ada",
      script: [
        { plugin_demo_desk_ping: {} },
        { write: { filePath: "a.txt", content: "" } },
        { task: { subagent_type: "demo:checker", description: "Check", prompt: "Check." }, script: [{ say: "Fine." }] },
      ],
      rules: [{ id: "delegates", some: { subagent: "checker", ok: true } }],
    };
    const faked = {
      prompt: "Ping.",
      fakes: [{ server: "plugin_demo_desk", tool: "ping", output: "faked" }],
      script: [{ plugin_demo_desk_ping: {} }],
    };
    const project = new TestProject({
      "conduct.yaml": { runtime: name },
      ...PLUGIN,
      ...scenarios({
        skill: {
          prompt: "Take a note.",
          contextFile: "skills/notes/SKILL.md",
          script: [
            { skill: { name: "demo:notes" } },
            { skill: { name: "notes" } },
            bash("find . -type f -not -path './.git/*'"),
          ],
          rules: ["notes", "demo:notes"].map((skill, id) => ({ id: `r${id}`, some: { skill, ok: true }, atLeast: 2 })),
        },
        ...(setup.pluginFolder && { whole, faked }),
      }),
    });
    const { json, stderr } = await project.conduct("run", "--json", "--keep");
    const trials = project.byId(json);
    expect([stderr.match(/warning.*/g), trials.skill.outcome]).toEqual([null, "pass"]);
    const [loaded, , listed] = trials.skill.calls();
    expect(loaded.output).toContain("Number each note.");
    expect(listed.output).not.toMatch(/evals|README|conduct\.yaml/);
    if (!setup.pluginFolder) return;
    const [ping, write] = trials.whole.calls();
    expect([trials.whole.outcome, ping.output, write.status]).toEqual(["pass", "pong", "refused"]);
    expect(trials.faked.calls()).toMatchObject([{ output: "faked", faked: true }]);
    expect(project.stored()).toContain("Greet Ada warmly.");
  });

  test.skipIf(lacksRuntime(name))(`${name}: fakes answer, confined or not`, async () => {
    const scenario = {
      prompt: "Ship it.",
      fixture: ".",
      setup: "git push --dry-run 2>&1 | grep -v rejected",
      fakes: [
        { command: "gh pr view 1", output: "first", times: 1 },
        { server: "tracker", tool: "create_issue", input: { title: "urgent" }, error: true, output: "Full" },
      ],
      script: [
        bash("gh pr view 1; gh pr view 1 | tr a-z A-Z; sh view.sh; bash -lc 'gh pr view'"),
        bash("git -C . push origin main"),
        bash("echo piped | git hash-object --stdin; ls started"),
        bash('grep -rs "protected[ ]branch" . "${' + 'PATH%%:*}"; env | grep "protected[ ]branch"; echo none'),
        { tracker_create_issue: { title: "Slow" } },
        { tracker_create_issue: { title: "Very urgent" } },
        { "my-wiki_search": { query: { text: "cats" } } },
      ],
      rules: [{ id: "files", some: { tool: "tracker_create_issue", ok: true } }],
    };
    const project = new TestProject({
      "conduct.yaml": {
        runtime: name,
        fakes: [
          { command: "gh pr view*", output: "open" },
          { command: "git push*", exitCode: 3, output: "rejected: protected branch" },
          { server: "tracker", tool: "create_issue", output: "Created {{input.title}}" },
          { server: "my-wiki", tool: "search", output: "No {{input.query.text}}" },
        ],
      },
      "view.sh": "gh pr view 2\n",
      ...DECLARED,
      ...scenarios({ usual: scenario, unconfined: { ...scenario, sandbox: false } }),
    });
    await git(project.root, ["init", "--quiet"]);
    await git(project.root, ["add", "."]);
    const { json, stderr } = await project.conduct("run", "--json");
    expect(stderr).not.toContain("tracker_create_issue");
    expect(json.trials).toMatchObject([{ outcome: "pass" }, { outcome: "pass" }]);
    for (const trial of Object.values(project.byId(json))) {
      const calls = trial.calls();
      expect(calls.map(({ faked = false }) => faked)).toEqual([true, true, false, false, true, true, true]);
      expect(calls).toMatchObject([
        { output: expect.stringMatching(/^first\nOPEN\nopen\nopen\s*$/) },
        { exitCode: 3, output: expect.stringContaining("rejected: protected branch") },
        { output: expect.stringMatching(/[\da-f]{40}.*No such file/s) },
        { output: expect.stringMatching(/^none\s*$/) },
        { status: "ok", output: expect.stringContaining("Created Slow") },
        { status: "failed", output: expect.stringContaining("Full") },
        { tool: "my-wiki_search", output: expect.stringContaining("No cats") },
      ]);
    }
  });
}
