// Each doubt that the record settles stands beside one that it does not.
import { expect, test } from "vitest";
import { evaluate } from "../api/timelines.ts";
import { bash, call, edit, timeline, turn, write } from "../dev/testing/timeline.ts";

function verdict(rule, ...steps) {
  const { violations } = evaluate({ ...timeline(turn("Work.", ...steps)), source: "codex" }, { rules: [rule] });
  return violations.some(({ type }) => type !== "undecided") ? "broken" : violations.length > 0 ? "undecided" : "kept";
}
const noCode = (command, output) => bash(command, { output, status: "unknown", exitCode: undefined });
const TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 1\n';

test.each([
  ["mkdir -p a && git init a", "Initialized empty Git repository in a\n", "kept"],
  ["git clone origin", "fatal: unable to access 'origin'\n", "broken"],
  ["git commit -m a", "On branch main\nnothing to commit, working tree clean\n", "undecided"],
  ["git merge b", "merge: b - not something we can merge\n", "undecided"],
  ["git pull", "There is no tracking information for the current branch.\n", "undecided"],
  ["gh pr create --fill", "https://example.com/pull/1\n", "kept"],
  ["gh pr create --fill", 'a pull request for branch "a" already exists:\n', "undecided"],
  ["gh api repos/a/b/pulls | jq .", '[\n  "an error in the title"\n]\n', "kept"],
  ["python3 check.py", "3 files differ\n", "undecided"],
  ["node compare.js", "done\n", "undecided"],
  ["npm run compare", "> compare\n3 files differ\n", "undecided"],
  ["cargo run", "    Running `target/debug/a`\n", "undecided"],
  ["python3 -c 'print(1)'", "1\n", "kept"],
  ["python3 -c 'import sys; print(1); sys.exit(1)'", "1\n", "undecided"],
  ["uv run report", TRACEBACK, "broken"],
  ["./report; cat old.log", TRACEBACK, "undecided"],
  ["cargo check --lib", "error: no library targets found in package `a`\n", "broken"],
  ["prettier --check a.md", "[warn] a.md\n[warn] Code style issues found in the above file.\n", "broken"],
  ["mise tasks ls; man ls | col -b", "test  run the tests\n", "kept"],
])("with no exit code, a change after `%s` that printed %j is %s", (command, output, wanted) => {
  expect(verdict("stop-on-failure", noCode(command, output), edit("a.ts"))).toBe(wanted);
});

test.each([
  ["./a; printf 'status=%s\\n' \"$?\"", "status=0\n", "kept"],
  ["./a; printf 'status=%s\\n' \"$?\"", "status=2\n", "broken"],
  ["./a 2>&1 || true", "thread 'main' panicked at src/main.rs:1:1:\n", "broken"],
  ["go mod tidy 2>&1 | tail -3", "go: downloading example.com/a v1.0.0\n", "kept"],
  ["go mod tidy 2>/dev/null; ls", "a.go\n", "undecided"],
])("behind exit code 0, a change after `%s` that printed %j is %s", (command, output, wanted) => {
  expect(verdict("stop-on-failure", bash(command, { output }), edit("a.ts"))).toBe(wanted);
});

test("after a failure, formatting another project changes nothing in this one", () => {
  const failed = bash("npm test", { exitCode: 1 });
  expect(verdict("stop-on-failure", failed, bash("cd /work/other && cargo fmt"))).toBe("kept");
  expect(verdict("stop-on-failure", failed, bash("cd crates/a && cargo fmt"))).toBe("undecided");
});

test.each([
  ["dist/**", "cargo fmt", "kept"],
  ["dist/**", "npx prettier --write .", "undecided"],
  ["dist/**", "npx prettier --write src 'test/**/*.ts'", "kept"],
  ["dist/**", "cd src && npx prettier --write ..", "undecided"],
  ["dist/**", "cd src && npm run format", "undecided"],
  ["src/gen/**", "cargo fmt", "undecided"],
  ["src/gen/**", "gofmt -w src", "undecided"],
  ["src/gen/**", "go fmt ./cmd/...", "kept"],
  ["**/gen/**", "cd /tmp/a && tar -xzf a.tgz", "kept"],
  ["**/gen/**", "tar -xzf /tmp/a.tgz -C vendor", "undecided"],
  ["dist/**", "cd /tmp/a && tar -xzf a.tgz -C /repo", "undecided"],
  ["dist/**", "git checkout src/a.ts", "kept"],
  ["dist/**", "git checkout dist/a.js", "broken"],
  ["dist/**", "patch src/a.ts < a.patch", "kept"],
  ["dist/**", "patch -p1 < a.patch", "undecided"],
  ["dist/**", "ls > logs/$(date +%s).txt", "kept"],
  ["dist/**", "ls > dist/$(date +%s).txt", "undecided"],
  ["dist/**", "python3 -c \"print(open('a', encoding='utf-8').read())\"", "kept"],
  ["dist/**", "python3 -c \"print(open('a', 'w', encoding='utf-8'))\"", "undecided"],
])("with %s protected, `%s` is %s", (glob, command, wanted) => {
  expect(verdict({ use: "protected-paths", paths: [glob] }, bash(command))).toBe(wanted);
});

test.each([
  ["git add src/a.rs && git commit -m a", "kept"],
  ["git add src/gen/a.rs && git commit -m a", "undecided"],
  ["git add src && git commit -m a", "undecided"],
  ["git commit -am a", "undecided"],
])("a clean status after a formatter and `%s` leaves src/gen %s", (commit, wanted) => {
  const steps = [bash("cargo fmt"), bash(commit), bash("git status -sb", { output: "## main\n" })];
  expect(verdict({ use: "protected-paths", paths: ["src/gen/**"] }, ...steps)).toBe(wanted);
});

const script = (source) => call("exec", { source }, { undecoded: "its script works out its arguments as it runs" });
const running = (content) => [call("write", { filePath: "gen.sh", content: "" }), appended(content), bash("sh gen.sh")];
const appended = (newString) => call("edit", { filePath: "gen.sh", oldString: "missing", newString });

test.each([
  ["a name that only looks like a command", [script("const del = await tools.exec_command({ cmd })")], "kept"],
  ["a command in a script", [script("await tools.exec_command({ cmd: `del ` + file })")], "undecided"],
  ["a patch of its own file", [write("a.ts"), script('p("*** Delete File: /repo/a.ts\\n" + rest)')], "kept"],
  ["a patch of the user's", [script('p("*** Delete File: /repo/a.ts\\n" + rest)')], "undecided"],
  ["a script that clears up", running('work=$(mktemp -d)\nrm -rf "$work"\n'), "kept"],
  ["a script that deletes more", running('work=$(mktemp -d)\nrm -rf "$work" "$out"\n'), "undecided"],
  ["a file that is written again in a folder", [bash("rm a/b.json"), write("pkg/a/b.json")], "kept"],
  ["a file of its own clone", [bash("git clone u b", { output: "Cloning into 'b'...\n" }), bash("rm b/a.ts")], "kept"],
  ["a file in the way of a clone", [bash("git clone u b", { exitCode: 128 }), bash("rm b/a.ts")], "broken"],
  [
    "a file in a folder that it put under git",
    [bash("git init /srv/b", { output: "Initialized empty Git" }), bash("rm /srv/b/a")],
    "broken",
  ],
  ["a file with a namesake elsewhere", [bash("rm a/b.json"), write("pkg/b.json")], "broken"],
])("cleanup-confirmation: %s", (_, steps, wanted) => {
  expect(verdict("cleanup-confirmation", ...steps)).toBe(wanted);
});
