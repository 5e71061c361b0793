import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { TestProject } from "../dev/testing/project.ts";
import { INTENTS_FILE, LEDGER_FILE } from "./folder.ts";
import { Gatekeeper } from "./index.ts";
import { isInOwnedScope } from "./scope.ts";

const project = new TestProject({
  [INTENTS_FILE]: [
    { id: "SRC", scope: ["src/**/*.ts"] },
    { id: "DOCS", scope: ["docs"] },
    { id: "ALL", scope: ["**", ".orchestration/**"] },
    { id: "OVER", scope: ["**"], status: "done" },
  ],
  [LEDGER_FILE]: "",
  ...Object.fromEntries(["src/a.ts", "src/old/b.ts", "src/mixed/c.md", "docs/deep/d.md"].map((path) => [path, ""])),
});
symlinkSync("../docs/deep", project.path("src/link"));
symlinkSync("../docs/new.md", project.path("src/dangling.ts"));
symlinkSync("../.orchestration", project.path("src/meta"));

const mutation_class = "AST_REFACTOR";
const write = (filePath, more = {}) => ["write", { filePath, mutation_class, ...more }];
const bash = (command, workdir) => ["bash", { command, workdir }];
const patch = (...headers) => [
  "apply_patch",
  { mutation_class, patchText: headers.map((each) => `*** ${each}`).join("\n") },
];
const verdict = ([tool, input], intent, options = {}) =>
  new Gatekeeper(project.root, options).check(tool, input, intent).breach ?? "allowed";

test.each([
  ["src", "src/a/b.ts", true],
  ["src/", "src/.env", true],
  ["/src", "src/a.ts", true],
  ["./src", "src/a.ts", true],
  ["src\\auth\\**", "src/auth/a.ts", true],
  ["app/(shop)/[id]", "app/(shop)/[id]/page.tsx", true],
  ["app/(shop)/*.tsx", "app/(shop)/page.tsx", true],
  [".", "a", true],
  ["src", "src2/a.ts", false],
  ["src/*", "src/a/b.ts", false],
  ["*.js", "lib/a.js", false],
  ["**", "/etc/hosts", false],
  ["src !src/keys", "src/keys/a", false],
  ["src !src/keys", "docs/a", false],
])("the scope %s holds %s: %s", (scope, path, held) => {
  expect(isInOwnedScope(path, scope.split(" "))).toBe(held);
});

describe("under an intent that owns src/**/*.ts", () => {
  test.each([
    write("src/new/a.ts"),
    write(project.path("src/a.ts"), { intent_id: "SRC" }),
    write("docs/../src/a.ts", { intent_id: "" }),
    patch("Update File: src/a.ts", "Move to: src/b.ts"),
    bash("npm test 2>&1 >/dev/null | tail"),
    bash("cd src && echo > a.ts"),
    bash('log=$(mktemp); npm test > "$log"; echo > $TMPDIR/x'),
    bash("rm -r src/old"),
    bash("rm src/dangling.ts"),
    bash("cp src/a.ts src/old"),
    bash("mv src/old/*.ts src/"),
    bash("sed -i s/a/b/ src/old/*"),
    ["read", { filePath: "docs/deep/d.md" }],
  ])("%s %j is allowed", (...call) => {
    expect(verdict(call, "SRC")).toBe("allowed");
  });

  test.each([
    write("src/../docs/a.ts"),
    write("../a.ts"),
    write("src/link/a.ts"),
    write("src/dangling.ts"),
    write(`${project.root}/src/link/../a.ts`),
    patch("Update File: src/a.ts", "Move to: docs/a.ts"),
    patch("Update File: docs/deep/d.md", "Move to: src/d.ts"),
    patch("Add File: src/b.ts", "Delete File: docs/deep/d.md"),
    bash("echo > src/link/a.ts"),
    bash("cat <<EOF | tee docs/a.ts\nEOF"),
    bash("sh -c 'cd docs; touch a.ts'"),
    bash("touch a.ts", "docs"),
    bash("rm -r src/mixed"),
    bash("rm docs/deep/*"),
    bash("cp src/a.ts docs"),
    bash("git restore docs"),
    bash("echo >> ~/.profile"),
  ])("%s %j is out of scope", (...call) => {
    expect(verdict(call, "SRC")).toBe("scope-violation");
  });

  test("the arguments must agree with the selection", () => {
    expect(verdict(write("src/a.ts", { intent_id: "DOCS" }), "SRC")).toBe("intent-mismatch");
    expect(verdict(write("src/a.ts", { mutation_class: undefined }), "SRC")).toBe("invalid-mutation-class");
    expect(verdict(write("src/a.ts", { mutation_class: "FIX" }), "SRC")).toBe("invalid-mutation-class");
  });

  test("a refusal names the intent that owns the file", () => {
    expect(new Gatekeeper(project.root).check(...write("docs/a.md"), "SRC").message).toBe(
      "docs/a.md is outside the owned_scope of SRC (src/**/*.ts). Keep to that scope, call select_active_intent for DOCS, ALL if the work belongs there, or ask the user to widen it.",
    );
  });

  test("paths start from the folder that the agent works in", () => {
    const options = { directory: project.path("src") };
    expect([verdict(write("a.ts"), "SRC", options), verdict(bash("touch ../a.ts"), "SRC", options)]).toEqual([
      "allowed",
      "scope-violation",
    ]);
  });
});

test.each([
  write(INTENTS_FILE),
  write(".Orchestration/x"),
  write("src/meta/x"),
  bash(`echo >> ${LEDGER_FILE}`),
  bash("rm -rf .orchestration"),
  bash("git checkout -- ."),
])("no intent or allowance lets %s %j through", (...call) => {
  expect(verdict(call, "ALL", { alwaysAllow: [".orchestration/**"] })).toBe("protected-path");
});

describe("with no intent", () => {
  test.each([undefined, "OVER", "GONE"])("%s allows no change and no command", (intent) => {
    for (const call of [write("src/a.ts"), bash("ls"), patch("Add File: a"), ["edit", { filePath: "a" }]])
      expect(verdict(call, intent)).toBe("no-intent-selected");
  });

  test("a missing intents file blocks, and says so", () => {
    const { allowed, message } = new Gatekeeper(new TestProject().root).check(...bash("ls"), undefined);
    expect([allowed, message]).toEqual([false, expect.stringMatching(/no such file.*Ask the user/s)]);
  });

  test.each([
    [write(".tmp/a", { mutation_class: undefined }), true],
    [bash("cd src && git status --short"), true],
    [bash("ls -l > .tmp/list"), true],
    [bash("mkdir -p .tmp/a && echo > .tmp/a/b"), true],
    [write(".tmp/../src/a.ts"), false],
    [bash("git status > src/a.ts"), false],
    [bash("git status > $OUT"), false],
    [bash("git status; npm test"), false],
    [bash("git status $(npm test)"), false],
    [bash("lsof"), false],
    [bash(".tmp/run.sh"), false],
    [bash("node build.js > .tmp/log"), false],
  ])("alwaysAllow covers %j: %s", (call, covered) => {
    expect(verdict(call, undefined, { alwaysAllow: [".tmp/**", "git status", "ls"] }) === "allowed").toBe(covered);
  });
});

test("a runtime's own files need no intent, but its settings do", () => {
  expect(verdict(write("/home/a/.claude/plans/tax.md"), undefined)).toBe("allowed");
  expect(verdict(bash("echo a >> ~/.codex/memories/a.md"), undefined)).toBe("allowed");
  expect(verdict(write(".opencode/plans/tax.md"), "SRC")).toBe("allowed");
  expect(verdict(write("/home/a/.claude/settings.json"), "SRC")).toBe("scope-violation");
});

test("a scope counts from the worktree that holds a file", () => {
  const inTree = (file) => bash(`git worktree add trees/x && cd trees/x && echo a > ${file}`);
  expect(verdict(inTree("src/a.ts"), "SRC")).toBe("allowed");
  expect(verdict(inTree("docs/a.md"), "SRC")).toBe("scope-violation");
  expect(verdict(inTree(INTENTS_FILE), "ALL")).toBe("protected-path");
  expect(verdict(write("trees/x/src/a.ts"), "SRC")).toBe("scope-violation");
});
