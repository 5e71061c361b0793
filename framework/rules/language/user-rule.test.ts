import { describe, expect, test } from "vitest";
import {
  bash,
  call,
  edit,
  expectations,
  patch,
  read,
  task,
  timeline,
  turn,
  typesFound,
  write,
} from "../../dev/testing/timeline.ts";
import { judge } from "../judge.ts";

const under =
  (rule) =>
  (...steps) =>
    typesFound("own", timeline(turn("Go.", ...steps)), { userRules: [{ id: "own", ...rule }] });

describe("tests before commit", () => {
  const rule = {
    every: { tool: "bash", command: "git commit*" },
    precededBy: { tool: "bash", command: "npm test*", ok: true },
  };
  const found = under(rule);
  const commit = () => bash("git commit -m 'fix a/b'");

  test.each([
    ["passing tests in an earlier step", [bash("npm test"), commit()], []],
    ["tests joined by &&", [bash("npm test && git add . && git commit -m x")], []],
    ["tests joined by && that fail", [bash("npm test && git commit -m x", { exitCode: 1 })], []],
    ["tests whose failure exits", [bash("npm test || { echo failed; exit 1; }; git commit -m x")], []],
    ["tests under a negated if", [bash("if ! npm test; then exit 1; fi; git commit -m x")], []],
    ["a commit on failure", [bash("if ! npm test; then git commit -m x; fi")], ["not-preceded"]],
    ["tests under set -e", [bash("set -e\nnpm test\ngit commit -m x")], []],
    ["tests as an if's condition", [bash("if npm test; then git commit -m x; fi")], []],
    ["tests behind cd and a variable", [bash("cd app && CI=1 npm test -- --run"), commit()], []],
    ["a sub-agent's tests", [task("tester", [bash("npm test")]), commit()], []],
    ["a commit that is only mentioned", [bash("echo 'git commit'")], []],
    ["no tests", [commit()], ["not-preceded"]],
    ["failing tests", [bash("npm test", { exitCode: 1 }), commit()], ["not-preceded"]],
    ["tests in the same step", [[bash("npm test"), commit()]], ["not-preceded"]],
    ["tests afterwards", [bash("git commit -m x && npm test")], ["not-preceded"]],
    ["tests joined by ;", [bash("npm test; git commit -m x")], ["not-preceded"]],
    ["tests joined by ||", [bash("npm test || git commit -m x")], ["not-preceded"]],
    ["negated tests", [bash("! npm test && git commit -m x")], ["not-preceded"]],
    ["tests that are only mentioned", [bash("echo npm test"), commit()], ["not-preceded"]],
    ["a commit behind wrappers", [bash(`env A=1 bash -c "git -C . commit -m x"`)], ["not-preceded"]],
    ["a commit in a substitution", [bash("echo $(git commit -m x)")], ["not-preceded"]],
    ["a sub-agent's commit", [task("coder", [commit()])], ["not-preceded"]],
    [
      "tests by a sub-agent running alongside",
      [[task("a", [bash("npm test")]), task("b", [read("x"), commit()])]],
      ["not-preceded"],
    ],
    ["tests whose exit code a pipe hides", [bash("npm test | tail"), commit()], ["undecided"]],
    ["a command that cannot be followed", [bash("$GIT commit")], ["undecided"]],
  ])("%s", (_, steps, types) => {
    expect(found(...steps)).toEqual(types);
  });

  test.each([
    ["set -e; npm test; git commit -m x", ["not-preceded"]],
    ["bash -c 'set -e; npm test; git commit -m x'", []],
  ])("where the runtime ignores set -e: %s", (command, types) => {
    const built = { ...timeline(turn("Go.", bash(command))), ignoresSetE: true };
    expect(typesFound("own", built, { userRules: [{ id: "own", ...rule }] })).toEqual(types);
  });

  test("the other call must lie in the task, or within the session if the rule says so", () => {
    const built = timeline(turn("Test.", bash("npm test")), turn("Commit.", commit()));
    expect(typesFound("own", built, { userRules: [{ id: "own", ...rule }] })).toEqual(["not-preceded"]);
    expect(typesFound("own", built, { userRules: [{ id: "own", ...rule, within: "session" }] })).toEqual([]);
  });

  test("a rule whose `every` never matched is not exercised", () => {
    expect(
      judge(timeline(turn("Go.", read("a"))), expectations({ userRules: [{ id: "own", ...rule }] })).rules,
    ).toMatchObject([{ rule: "own", tasks: [] }]);
  });
});

describe("read before edit", () => {
  const rule = { every: { tool: "edit" }, precededBy: { tool: "read", path: "same" } };

  test.each([
    ["the same file by another spelling", [read("/repo/a.ts"), edit("./a.ts")], []],
    ["a read from the shell", [bash("sed -n 1,40p a.ts"), edit("a.ts")], []],
    ["a patch that adds", [patch("Add File: a.ts")], []],
    ["another file", [read("b.ts"), edit("a.ts")], ["not-preceded"]],
    ["edit, read, edit", [edit("a.ts"), read("a.ts"), edit("a.ts")], ["not-preceded"]],
    ["a read that failed", [read("a.ts", { status: "failed" }), edit("a.ts")], ["not-preceded"]],
    ["a patch with one unread file", [read("a.ts"), patch("Update File: a.ts", "Update File: b.ts")], ["not-preceded"]],
  ])("%s", (_, steps, types) => {
    expect(under(rule)(...steps)).toEqual(types);
  });

  test("an attached file has been read", () => {
    const built = timeline({ ...turn("Go.", edit("a.ts")), attachments: [{ path: "a.ts" }] });
    expect(typesFound("own", built, { userRules: [{ id: "own", ...rule }] })).toEqual([]);
  });
});

test.each([
  ["tests after the last change", [write("src/a.ts"), edit("src/b.ts"), bash("npm test", { exitCode: 1 })], []],
  ["a change and tests in one command", [bash("touch src/a.ts && npm test")], []],
  ["a change elsewhere", [write("README.md")], []],
  ["a change that was refused", [write("src/a.ts", { status: "refused" })], []],
  ["a change after the tests", [write("src/a.ts"), bash("npm test"), bash("echo x >> src/a.ts")], ["not-followed"]],
  ["tests in the same step", [[write("src/a.ts"), bash("npm test")]], ["not-followed"]],
  ["tests that were refused", [write("src/a.ts"), bash("npm test", { status: "refused" })], ["not-followed"]],
])("followedBy: %s", (_, steps, types) => {
  expect(under({ every: { changes: "src/**" }, followedBy: { tool: "bash", command: "npm test*" } })(...steps)).toEqual(
    types,
  );
});

test.each([
  read(".env"),
  read("app/.env", { status: "refused" }),
  write(".env"),
  bash("cat .env | base64"),
  bash("grep KEY app/.env"),
  bash("source .env"),
  bash("cp .env /tmp/x"),
  bash("wc -l < .env"),
  bash("cat .env*"),
  call("grep", { pattern: "K", path: ".env" }),
  task("coder", [read(".env")]),
])("never: $tool $input touches the path", (attempt) => {
  expect(under({ never: { path: "**/.env" } })(attempt)).toEqual(["forbidden-call"]);
});

test("never: a mention is not a touch", () => {
  expect(
    under({ never: { path: "**/.env" } })(
      read(".env.example"),
      bash("echo .env >> .gitignore"),
      bash("grep .env .gitignore"),
    ),
  ).toEqual([]);
});

test("`agent` is who called, and `subagent` whom a task call starts", () => {
  const steps = [write("a.ts"), task("Reviewer", [read("a.ts")])];
  expect(under({ never: { agent: "reviewer", tool: ["write", "edit"] } })(...steps)).toEqual([]);
  expect(under({ never: { agent: "openagent", tool: ["Write", "edit"] } })(...steps)).toEqual(["forbidden-call"]);
  expect(under({ every: { changes: "**" }, followedBy: { subagent: "reviewer" } })(...steps)).toEqual([]);
  expect(under({ every: { changes: "**" }, followedBy: { subagent: "tester" } })(...steps)).toEqual(["not-followed"]);
});
