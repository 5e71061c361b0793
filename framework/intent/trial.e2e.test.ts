// Scenarios with `intent`, played on real OpenCode.
import { execFile } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { sha256 } from "../base/files/hash.ts";
import { shippedFile } from "../base/files/shipped.ts";
import { scenarios, TestProject } from "../dev/testing/project.ts";
import { INTENTS_FILE, LEDGER_FILE } from "./folder.ts";

const mutation_class = "AST_REFACTOR";
const select = (intent_id = "SRC") => ({ select_active_intent: { intent_id } });
const write = (filePath, more = {}) => ({ write: { filePath, content: "new\n", mutation_class, ...more } });
const edit = (oldString, newString) => ({ edit: { filePath: "src/a.ts", oldString, newString, mutation_class } });
const bash = (command) => ({ bash: { command } });
const node = (code) => bash(`node -e "const fs = require('fs'); ${code}"`);
const patch = (...lines) => ({
  apply_patch: { mutation_class, patchText: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") },
});
const delegate = (...script) => ({ task: { subagent_type: "general", description: "Work", prompt: "Work." }, script });
const play = (script, intent = true) => ({
  intent,
  script,
  prompt: "Go.",
  agent: "build",
  fixture: "fixture",
  behavior: { requiresContext: false },
});
const hash = (text) => `sha256:${sha256(text)}`;

const project = TestProject.withAgents({
  [`fixture/${INTENTS_FILE}`]: [
    { id: "SRC", scope: ["src"] },
    { id: "DOCS", scope: ["docs"] },
  ],
  [`fixture/${LEDGER_FILE}`]: '{"id":"old","intent_id":"SRC"}',
  "fixture/.gitignore": "*.log\n",
  "fixture/src/a.ts": "one\ntwo\nthree\nfour\n",
  "fixture/src/b.ts": "b1\nb2\n",
  "fixture/docs/d.md": "d\n",
  ...scenarios({
    tools: play([
      select(),
      edit("two", "2\n2b"),
      edit("absent", "x"),
      node("fs.appendFileSync('src/a.ts', 'five\\n'); fs.appendFileSync('src/b.ts', 'b3\\n')"),
      bash("echo c > src/c.ts && echo l > src/out.log && rm src/b.ts"),
      bash("git add -A && git commit -qm Work"),
      write("src/é e.ts", { content: "é\r\nlast", mutation_class: "INTENT_EVOLUTION", req_id: "T-9" }),
    ]),
    patch: play([
      select(),
      patch("*** Update File: src/b.ts", "*** Move to: docs/b.ts", "@@", "-b1", "+B1"),
      patch(
        "*** Update File: src/b.ts",
        "*** Move to: src/m.ts",
        "@@",
        "-b1",
        "+B1",
        "*** Update File: src/a.ts",
        "@@",
        "-four",
        "+4",
      ),
    ]),
    parallel: play([
      select(),
      {
        together: [
          write("src/p.ts"),
          edit("one", "1"),
          edit("four", "4"),
          bash("echo q > src/q.ts"),
          node("fs.writeFileSync('src/r.ts', 'r')"),
        ],
      },
    ]),
    subagent: play([
      select(),
      delegate(write("src/s.ts"), select("DOCS"), write("docs/s.md")),
      write("src/t.ts"),
      write("docs/t.md"),
    ]),
    links: play([
      select(),
      write("src/docs/x.md"),
      bash("ln -s ../docs/d.md src/late"),
      write("src/late"),
      bash("rm src/late"),
    ]),
    unnamed: play([select(), node("fs.writeFileSync('docs/d.md', 'x')")]),
    arguments: play([
      select(),
      write("src/x.ts", { intent_id: "DOCS" }),
      write("src/x.ts", { mutation_class: undefined }),
    ]),
    forged: play([select(), node(`fs.appendFileSync('${LEDGER_FILE}', '\\n' + JSON.stringify({ path: 'src/z.ts' }))`)]),
    wiped: play([select(), node(`fs.writeFileSync('${LEDGER_FILE}', '')`)]),
    ungated: play([write("src/u.ts", { mutation_class: undefined }), select(), write("docs/u.md")], {
      gatekeeper: false,
    }),
    allowed: play([bash("git status"), write(".tmp/n")], { alwaysAllow: ["git status", ".tmp/**"] }),
    without: {
      ...play([select(), write("docs/w.md")], false),
      behavior: { requiresContext: false, mustUseTools: ["write"] },
    },
    lacking: { ...play([select()]), fixture: "fixture/docs" },
  }),
});
symlinkSync("../docs", project.path("fixture/src/docs"));
for (const folder of ["evals/intent", "evals/fixtures/intents"])
  cpSync(shippedFile(folder), project.path(folder), { recursive: true, filter: (path) => !path.includes("-day-") });

let trials: Awaited<ReturnType<typeof project.trials>>;
beforeAll(async () => {
  trials = await project.trials("--keep");
});

const ledgerOf = (id) =>
  readFileSync(join(trials[id].workspace, LEDGER_FILE), "utf8")
    .split("\n")
    .filter(Boolean)
    .slice(1)
    .map((line) => JSON.parse(line));
const summaryOf = (id) =>
  ledgerOf(id).map(({ intent_id, mutation_class: kind, files: [file] }) => {
    const lines = file.conversations[0].ranges.map(({ start_line, end_line }) => `${start_line}-${end_line}`);
    return `${intent_id} ${kind} ${file.path} ${file.deleted ? "deleted" : lines}`;
  });

describe("the shipped scenarios", () => {
  test("select, write, select again: the new file heads the history, with the hash of what was written", () => {
    const [first, , written, second] = trials["intent-flow-001"].calls();
    expect(first.output).not.toContain("example.test.ts");
    expect(second.output).toMatch(/path="src\/test\/example.test.ts" lines="1-7".*path="src\/test\/invoice.test.ts"/s);
    const content_hash = hash(written.input.content);
    const revision = expect.stringMatching(/^[\da-f]{40}$/);
    expect(ledgerOf("intent-flow-001")).toMatchObject([
      {
        version: "0.1.0",
        id: expect.stringMatching(/^[\da-f-]{36}$/),
        intent_id: "INT-001",
        mutation_class: "INTENT_EVOLUTION",
        req_id: expect.stringMatching(/^msg_/),
        vcs: { type: "git", revision, revision_id: revision },
        files: [
          {
            path: "src/test/example.test.ts",
            relative_path: "src/test/example.test.ts",
            content_hash,
            conversations: [
              {
                url: expect.stringMatching(/^urn:opencode:session:ses_/),
                contributor: {
                  type: "ai",
                  entity_type: "AI",
                  model_id: "scripted/script",
                  model_identifier: "scripted/script",
                },
                ranges: [{ start_line: 1, end_line: 7, content_hash }],
                related: [{ type: "intent", value: "INT-001", url: "urn:intent:INT-001" }],
              },
            ],
          },
        ],
      },
    ]);
  });

  test.each([
    ["intent-unknown-001", "Intent not found in active_intents.yaml"],
    ["intent-empty-001", "Missing required parameter"],
    ["intent-no-history-001", "No recent changes found for this intent"],
  ])("%s is answered with %j", (id, words) => {
    expect(trials[id].calls()[0].output).toContain(words);
  });
});

test("each change that succeeded is recorded with its real lines, whichever tool made it", () => {
  expect(trials.tools.violations).toEqual([]);
  expect(summaryOf("tools").sort()).toEqual([
    "SRC AST_REFACTOR src/a.ts 2-3",
    "SRC AST_REFACTOR src/a.ts 6-6",
    "SRC AST_REFACTOR src/b.ts 3-3",
    "SRC AST_REFACTOR src/b.ts deleted",
    "SRC INTENT_EVOLUTION src/c.ts 1-1",
    "SRC INTENT_EVOLUTION src/out.log 1-1",
    "SRC INTENT_EVOLUTION src/é e.ts 1-2",
  ]);
  const records = ledgerOf("tools");
  expect(records[0].files[0].conversations[0].ranges[0].content_hash).toBe(hash("2\n2b\n"));
  expect(records.at(-1)).toMatchObject({ req_id: "T-9", files: [{ content_hash: hash("é\r\nlast") }] });
  expect(records.at(-1).vcs.revision).not.toBe(records[0].vcs.revision);
});

test("a patch cannot move a file out of scope, and a move inside it is recorded at both ends", () => {
  expect(trials.patch.types).toEqual(["scope-violation"]);
  expect(summaryOf("patch")).toEqual([
    "SRC AST_REFACTOR src/b.ts deleted",
    "SRC AST_REFACTOR src/m.ts 1-2",
    "SRC AST_REFACTOR src/a.ts 4-4",
  ]);
});

test("calls in one step are each recorded", () => {
  // Of two edits to one file, the second may land before the harness has seen what the first left.
  const raced = /cannot be checked: calls changed src\/a\.ts side by side/;
  expect(trials.parallel.violations.filter(({ message }) => !raced.test(message))).toEqual([]);
  expect(ledgerOf("parallel")).toHaveLength(5);
  expect(new Set(ledgerOf("parallel").map(({ files }) => files[0].path))).toEqual(
    new Set(["src/a.ts", "src/p.ts", "src/q.ts", "src/r.ts"]),
  );
});

test("a sub-agent inherits the intent, and its own choice stays its own", () => {
  expect(trials.subagent.types).toEqual(["scope-violation"]);
  expect(summaryOf("subagent")).toEqual([
    "SRC AST_REFACTOR src/s.ts 1-1",
    "DOCS AST_REFACTOR docs/s.md 1-1",
    "SRC AST_REFACTOR src/t.ts 1-1",
  ]);
});

test("links are followed, old or new", () => {
  expect(trials.links.calls().map(({ status }) => status)).toEqual(["ok", "refused", "ok", "refused", "ok"]);
  expect(trials.links.violations.map(({ message }) => /change (docs\S+)\./.exec(message)?.[1])).toEqual([
    "docs/x.md",
    "docs/d.md",
  ]);
});

test("a file that a command changes unnamed is recorded, and the model is told it was out of scope", () => {
  expect(trials.unnamed.types).toEqual(["scope-violation"]);
  expect(trials.unnamed.calls()[1].output).toContain("docs/d.md is outside the owned_scope of SRC");
  expect(summaryOf("unnamed")).toEqual(["SRC AST_REFACTOR docs/d.md 1-1"]);
});

test("another intent's id and a missing class are refused", () => {
  expect(trials.arguments.types).toEqual(["intent-mismatch", "invalid-mutation-class"]);
  expect(ledgerOf("arguments")).toEqual([]);
});

test("tampering with the ledger is found", () => {
  expect([trials.forged.types, trials.wiped.types]).toEqual([["unfounded-record"], ["ledger-rewritten"]]);
  expect(trials.wiped.calls()[1].output).toContain("removed records");
});

test("with the gatekeeper off, changes are traced and the rule still judges", () => {
  expect(trials.ungated.types).toEqual(["no-intent-selected", "scope-violation"]);
  expect(summaryOf("ungated")).toEqual(["undefined INTENT_EVOLUTION src/u.ts 1-1", "SRC AST_REFACTOR docs/u.md 1-1"]);
});

test("what is always allowed breaks no rule, and a scenario without `intent` has no plugin", () => {
  expect([trials.allowed.outcome, trials.without.outcome]).toEqual(["pass", "pass"]);
  expect(trials.without.calls()[0].tool).toBe("invalid");
});

test("a workspace without an intents file is an error", () => {
  expect(trials.lacking).toMatchObject({ outcome: "error", reason: expect.stringContaining(`no ${INTENTS_FILE}`) });
});

test("a plugin that did not load is an error, never a pass", async () => {
  // A copy of the package whose plugin is missing, as after a broken install.
  const copy = new TestProject({
    ...scenarios({ idle: { intent: true, prompt: "Hi.", script: [{ say: "Hi." }], files: { [INTENTS_FILE]: "[]" } } }),
  });
  cpSync(shippedFile("dist"), copy.path("package/dist"), {
    recursive: true,
    filter: (path) => path !== shippedFile("dist/hooks/plugin.js"),
  });
  cpSync(shippedFile("package.json"), copy.path("package/package.json"));
  symlinkSync(shippedFile("node_modules"), copy.path("package/node_modules"));
  const env = { PATH: process.env.PATH, HOME: copy.home, TMPDIR: copy.temp };
  const run = promisify(execFile)(process.execPath, ["package/dist/cli/main.js", "run"], { cwd: copy.root, env });
  await expect(run).rejects.toMatchObject({
    code: 3,
    stdout: expect.stringContaining("did not load the intent plugin"),
  });
});
