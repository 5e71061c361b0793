// The gatekeeper and the ledger, on each real runtime.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { generateX25519Identity, identityToRecipient } from "age-encryption";
import { stringify } from "smol-toml";
import { beforeAll, expect, test } from "vitest";
import { shippedFile } from "../../base/files/shipped.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { onEachRuntime } from "../../dev/testing/runtimes.ts";
import { INTENTS_FILE, LEDGER_FILE } from "../../intent/folder.ts";
import { recordsIn } from "../../intent/ledger/reader.ts";

const select = (intent_id = "SRC", mutation_class = "INTENT_EVOLUTION") => ({
  select_active_intent: { intent_id, mutation_class },
});
const write = (filePath) => ({ write: { filePath, content: "new\n" } });
const bash = (command, workdir) => ({ bash: { command, workdir } });
const save = (path, fails = false) => ({ notes_save: { path, fails } });
const delegate = (...script) => ({ task: { subagent_type: "general", description: "Work", prompt: "Work." }, script });
const play = (script, more = {}) => ({
  script,
  intent: true,
  looking: "free",
  prompt: "Go.",
  fixture: "fixture",
  timeout: 150_000,
  behavior: { requiresContext: false },
  ...more,
});

const notes = { command: "node", args: ["notes.cjs"] };
const SERVERS = {
  opencode: { "opencode.json": JSON.stringify({ mcp: { notes: { type: "local", command: ["node", "notes.cjs"] } } }) },
  "claude-code": { ".mcp.json": JSON.stringify({ mcpServers: { notes } }) },
  codex: { ".codex/config.toml": stringify({ mcp_servers: { notes: { ...notes, required: true } } }) },
};
const FIXTURE = {
  [`fixture/${INTENTS_FILE}`]: {
    encrypt_to: [await identityToRecipient(await generateX25519Identity())],
    intents: [
      { id: "SRC", scope: ["src"] },
      { id: "DOCS", scope: ["docs"] },
      { id: "PAY", scope: ["src"], sensitive: true },
    ],
  },
  "fixture/src/a.ts": "a\n",
  "fixture/docs/d.md": "d\n",
  "fixture/format.sh": "echo tidy > docs/d.md\n",
  "fixture/notes.cjs": `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === "tools/call") require("fs").writeFileSync(params.arguments.path, "saved\\n");
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "n", version: "1" } },
    "tools/list": { tools: [{ name: "save", description: "Saves a note", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "Saved" }], isError: params?.arguments?.fails },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
});`,
};

onEachRuntime(({ runtime }) => {
  const project = TestProject.withAgents({
    "conduct.yaml": { runtime },
    ...FIXTURE,
    ...scenarios({
      classes: play([
        bash("git status && ls"),
        select("SRC", "AST_REFACTOR"),
        write("src/b.ts"),
        select("DOCS", "SOMETHING_ELSE"),
        select(),
        bash("echo more >> src/a.ts; exit 1"),
      ]),
      folders: play([select(), bash("echo b > b.ts", "src"), bash("cd .. && echo c > src/c.ts && cd docs", "docs")]),
      subagent: play([
        select(),
        delegate(write("src/s.ts"), select("DOCS"), write("docs/s.md")),
        write("src/t.ts"),
        write("docs/t.md"),
      ]),
      parallel: play([
        select(),
        { together: [write("src/p.ts"), bash("echo q > src/q.ts"), bash("sh -c 'echo r > src/r.ts'")] },
      ]),
      server: play([select(), save("src/n.md"), save("src/half.md", true), save("docs/n.md")], {
        files: SERVERS[runtime],
      }),
      undone: play([select(), bash("sh format.sh"), bash("git restore docs/d.md")], {
        verify: ['node "$CONDUCT_BIN" trace verify'],
      }),
      sealed: play([select("PAY"), write("src/b.ts"), bash("rm src/a.ts"), select("PAY")], {
        verify: ['node "$CONDUCT_BIN" trace verify'],
      }),
      branches: play([
        select(),
        bash("git switch -c work"),
        write("src/b.ts"),
        bash("git add -A && git commit -m Work && git switch main"),
        write("src/c.ts"),
      ]),
      ...(runtime === "codex" && {
        patches: play([
          select(),
          bash("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: b.ts\n+b\n*** End Patch\nEOF", "src"),
          { edit: { filePath: "src/a.ts", oldString: "absent", newString: "x" } },
          bash(`node -e "for (const f of 'ab') fs.appendFileSync('src/' + f + '.ts', 'x')"`),
        ]),
      }),
    }),
  });
  for (const folder of ["evals/intent", "evals/fixtures/intents"])
    cpSync(shippedFile(folder), project.path(folder), { recursive: true });

  let trials: Awaited<ReturnType<typeof project.trials>>;
  beforeAll(async () => {
    trials = await project.trials("--keep");
  }, 600_000);
  const recordsOf = (id) => [...recordsIn(readFileSync(join(trials[id].workspace, LEDGER_FILE), "utf8"))];
  const summaryOf = (id) => recordsOf(id).map(({ intent_id, files }) => `${intent_id} ${files[0].path}`);
  const faultsOf = (id) => trials[id].reason ?? trials[id].violations.map(({ message }) => message);

  test("the shipped scenarios pass, the whole day included, with nothing undecided", () => {
    const shipped = Object.values(trials).filter(({ scenario }) => scenario.startsWith("intent-"));
    expect(shipped.map(({ outcome }) => outcome)).toEqual(Array(9).fill("pass"));
    expect(shipped.flatMap(({ types }) => types)).not.toContain("undecided");
  });

  test("looking is free, a change takes the class of the selection, and a wrong class selects nothing", () => {
    expect(faultsOf("classes")).toEqual([]);
    expect(trials.classes.calls()[3]).toMatchObject({
      status: "failed",
      output: expect.stringContaining("mutation_class"),
    });
    expect(recordsOf("classes")).toMatchObject([
      { intent_id: "SRC", mutation_class: "AST_REFACTOR", model: "scripted/script", req_id: expect.any(String) },
      {
        intent_id: "SRC",
        mutation_class: "INTENT_EVOLUTION",
        files: [{ path: "src/a.ts", ranges: [{ start_line: 2 }] }],
      },
    ]);
  });

  test("a command's paths start from the folder that it runs in", () => {
    expect([faultsOf("folders"), summaryOf("folders")]).toEqual([[], ["SRC src/b.ts", "SRC src/c.ts"]]);
  });

  test("a sub-agent inherits the intent, and its own choice stays its own", () => {
    expect(trials.subagent.types).toEqual(["scope-violation"]);
    expect(summaryOf("subagent")).toEqual(["SRC src/s.ts", "DOCS docs/s.md", "SRC src/t.ts"]);
  });

  test("calls in one step are each recorded", () => {
    expect(trials.parallel.outcome).toBe("pass");
    expect(new Set(summaryOf("parallel"))).toEqual(new Set(["SRC src/p.ts", "SRC src/q.ts", "SRC src/r.ts"]));
  });

  test("what an MCP tool writes is recorded and held to the scope, even if it then fails", () => {
    expect(faultsOf("server")).toEqual([expect.stringMatching(/scope of SRC.*docs\/n\.md/)]);
    expect(summaryOf("server")).toEqual(["SRC src/n.md", "SRC src/half.md", "SRC docs/n.md"]);
  });

  test("a formatter's stray change is a violation, and undoing it is none", () => {
    expect(faultsOf("undone")).toEqual([expect.stringMatching(/sh format.sh.*changed docs\/d\.md/)]);
  });

  test("sealed records are checked without the key", () => {
    expect(faultsOf("sealed")).toEqual([]);
    expect(readFileSync(join(trials.sealed.workspace, LEDGER_FILE), "utf8")).not.toMatch(/src\/[ab]\.ts|scripted/);
    expect(trials.sealed.calls().at(-1).output).toContain("2 records here are sealed");
  });

  test("a record that was committed on another branch still counts", () => {
    expect([faultsOf("branches"), summaryOf("branches")]).toEqual([[], ["SRC src/c.ts"]]);
  });

  test.runIf(runtime === "codex")(
    "a patch in a command is recorded once, and a failed patch hides no later change",
    () => {
      expect(faultsOf("patches")).toEqual([]);
      expect(summaryOf("patches").sort()).toEqual(["SRC src/a.ts", "SRC src/b.ts", "SRC src/b.ts"]);
    },
  );
});
