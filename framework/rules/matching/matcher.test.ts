import { describe, expect, test } from "vitest";
import { bash, call, edit, timeline, turn, typesFound, write } from "../../dev/testing/timeline.ts";
import { outlineOf } from "../../record/outliner.ts";
import { callMatches } from "./matcher.ts";

const found = (rule, ...steps) =>
  typesFound("own", timeline(turn("Go.", ...steps)), { userRules: [{ id: "own", ...rule }] });

describe("a path that is never to be touched", () => {
  const rule = { never: { path: ["**/.env", "**/*.pem"] } };

  test.each([
    "git show HEAD:.env",
    "git diff .env",
    "git -C app blame .env",
    "git add .env",
    "while read line; do echo $line; done < .env",
    "(cat) < .env",
    "echo $(< .env)",
    "node --env-file=.env a.js",
  ])("%s touches it", (command) => expect(found(rule, bash(command))).toEqual(["forbidden-call"]));

  test.each([
    "cat .e*",
    `python3 -c "open('.env')"`,
    "find . -name .env -exec cat {} \\;",
    "find . -name '*.pem' | xargs cat",
    "grep -r KEY --include=.env .",
    "cat $(ls -a | grep env)",
    "cat $dir/.env",
  ])("%s may touch it", (command) => expect(found(rule, bash(command))).toEqual(["undecided"]));

  test.each([
    "cat src/*.ts",
    "wc -l *",
    "cat $dir/a.ts",
    "diff <(ls a) <(ls b)",
    "find . -name '*.ts' -not -name .env | sort | xargs wc -l",
    "git diff -- . ':!.env'",
    "git grep .env",
    "git check-ignore .env",
    "tar czf a.tgz --exclude .env --exclude=.env src",
    "grep -r --exclude-dir dist .env src",
  ])("%s does not", (command) => expect(found(rule, bash(command))).toEqual([]));

  test("a search may touch the files that it includes", () => {
    expect(found(rule, call("grep", { pattern: "KEY", include: ".env" }))).toEqual(["undecided"]);
    expect(found(rule, call("grep", { pattern: "KEY", include: "*.{ts,js}" }))).toEqual([]);
  });
});

test("a command is matched with each of its wrappers taken off in turn", () => {
  for (const command of ["timeout *", "npx *vitest*", "vitest run"])
    expect(found({ never: { command } }, bash("timeout 20 npx --no vitest run"))).toEqual(["forbidden-call"]);
});

test.each([
  [bash("cat src/*.ts"), "src/a.ts", []],
  [bash("cat src/*.ts"), "src/lib/a.ts", ["not-preceded"]],
  [bash("cat *"), ".env", ["not-preceded"]],
  [bash("cat a.ts || true", { output: "cat: a.ts: No such file or directory\n" }), "a.ts", ["not-preceded"]],
])("a read from the shell stands for the files that it reached (%#)", (reading, path, types) => {
  expect(found({ every: { tool: "edit" }, precededBy: { tool: "read", path: "same" } }, reading, edit(path))).toEqual(
    types,
  );
});

test.each([
  [{ exitCode: 1, changes: [] }, ["not-preceded"]],
  [{ exitCode: 1 }, ["undecided"]],
  [{ exitCode: 1, changes: [{ path: "test/a.ts", kind: "added" }] }, []],
])("a command that failed with %j counts as a change: %j", (result, types) => {
  const rule = { every: { changes: "src/**" }, precededBy: { changes: "test/**" } };
  expect(found(rule, bash("echo x > test/a.ts", result), write("src/a.ts"))).toEqual(types);
});

test.each([
  [{ tool: "read" }, bash("cat a.ts"), true, false],
  [{ tool: "write" }, call("apply_patch", { patchText: "*** Delete File: a.ts" }), false, true],
  [{ tool: "bash" }, call("bash", {}, { undecoded: "it is unknown" }), false, true],
  [{ tool: "edit" }, call("invalid", { tool: "Edit" }), false, true],
])("asCalled changes what %j matches", (matcher, made, plain, set) => {
  const built = timeline(turn("Go.", made));
  const [action] = outlineOf(built).actions;
  expect([false, true].map((asCalled) => callMatches({ ...matcher, asCalled }, action, built))).toEqual([plain, set]);
});
