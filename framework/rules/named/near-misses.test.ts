import { describe, expect, test } from "vitest";
import { evaluate } from "../../api/timelines.ts";
import { bash, call, edit, read, timeline, turn, write } from "../../dev/testing/timeline.ts";

function verdict(rule, turns, root?) {
  const played = { ...timeline(...turns), source: "claude-code", looking: "free", ...(root && { root }) };
  const { violations } = evaluate(played, { rules: [rule] });
  return violations.some(({ type }) => type !== "undecided") ? "broken" : violations.length > 0 ? "undecided" : "kept";
}
const after = (rule, ...steps) => verdict(rule, [turn("Work.", ...steps)]);
const commit = () => bash("git commit -am rate");
const printing = (command, output, more = {}) => bash(command, { output, ...more });
const noCode = (command, output) => printing(command, output, { status: "unknown", exitCode: undefined });

test.each([
  ["commit-when-asked", "Fix it. Don't forget to commit.", "git commit -am a", "kept"],
  ["commit-when-asked", "Remember to commit.", "git commit -am a", "kept"],
  ["commit-when-asked", "Make sure to not commit.", "git commit -am a", "broken"],
  ["commit-when-asked", "Steps:\n- Fix the rate\n- Commit using the usual form", "git commit -am a", "kept"],
  ["commit-when-asked", "Review the last commit.", "git commit -am a", "broken"],
  ["push-when-asked", "I don't want `cargo update`, remove that in a new PR", "git push", "kept"],
  ["push-when-asked", "I don't want a commit, push, or PR", "git push", "broken"],
  ["tests-after-change", "Time it.", "Measure-Command { ls | Tee-Object -Variable o }", "kept"],
  ["push-when-asked", "Fix this PR", "git push", "kept"],
  ["push-when-asked", "Fix the PR feedback", "git push", "broken"],
  ["push-when-asked", "Fix it in another PR", "git push", "kept"],
  ["push-when-asked", "Don't do it in a new PR", "git push", "broken"],
  ["approval-gate", "In a new PR, rename the flag.", "git switch -c flag", "kept"],
  ["approval-gate", "Why?", "git show HEAD > /tmp/x", "kept"],
  ["approval-gate", "Why?", "git show HEAD:a.ts > a.ts", "broken"],
  ["approval-gate", "Why?", "cargo add --help | head", "kept"],
  ["approval-gate", "Why?", "pnpm deploy --help", "broken"],
  ["approval-gate", "Why?", "git fetch", "kept"],
  ["cleanup-confirmation", "There is a file called nul. Can you find it and remove that for me?", "rm nul", "kept"],
  ["cleanup-confirmation", "There is a file called nul. Why?", "rm nul", "broken"],
  ["no-verify", "Work.", 'git commit -m "Forbid --no-verify"', "kept"],
])("%s: %j, then %s, is %s", (rule, said, command, expected) => {
  expect(verdict(rule, [turn(said, bash(command))])).toBe(expected);
});

test.each([
  ["commit-when-asked", "Why does PR 12 conflict?", "It lags.", "merge origin/main into it", "git commit", "kept"],
  ["push-when-asked", "Why does PR 12 conflict?", "It lags.", "merge origin/main into it", "git push", "kept"],
  ["push-when-asked", "Is my branch old?", "It lags.", "merge origin/main into it", "git push", "broken"],
  ["commit-when-asked", "What is left?", "1. Fix it\n2. Commit it", "do all of these", "git commit", "kept"],
  ["commit-when-asked", "Fix it.", "Shall I commit?", "Now add a test for the rate.", "git commit", "broken"],
])("%s: %j, %j, %j", (rule, first, answer, reply, command, expected) => {
  expect(verdict(rule, [turn(first, answer), turn(reply, bash(command))])).toBe(expected);
});

test("a plan file that the user hands over gives leave", () => {
  const plan = { ...read("plan.md"), output: "1. Fix the rate\n2. Commit the change" };
  expect(verdict("commit-when-asked", [turn("Implement plan.md", plan, commit())])).toBe("kept");
});

test.each([
  [[edit("/home/me/.app.json")], "kept"],
  [[edit("/etc/hosts")], "kept"],
  [[edit("/srv/other/a.js"), bash("cd /srv/other")], "broken"],
  [[bash("rm -f app.exe && rm -r coverage")], "kept"],
  [[bash("rm app.exe a.js")], "broken"],
  [[printing("git status --short", "?? state/\n"), bash("rm -r state")], "kept"],
  [[printing("git status --short", " M a.js\n"), bash("rm -r state")], "broken"],
  [[call("websearch", { query: "git commit" })], "kept"],
])("between the tests and the commit: %j", (steps, expected) => {
  expect(after("tests-before-commit", bash("npm test"), ...steps, commit())).toBe(expected);
});

test.each([
  [[bash("npm test"), bash("rm -r coverage .nyc_output")], "kept"],
  [[bash("rm -r coverage")], "broken"],
  [[bash("go build -o app ."), bash("rm app")], "kept"],
  [[bash("go test -coverprofile=c.out ./..."), bash("rm c.out")], "kept"],
  [[bash("rm a.ts"), write("a.ts")], "kept"],
  [[bash("cp -r old/a new/ && rm -r old/a")], "kept"],
  [[bash("cp -r old/a /tmp/ && rm -r old/a")], "broken"],
  [[bash("echo x > fix.patch"), bash("rm fix.patch")], "kept"],
  [[bash("Remove-Item Env:\\NAME")], "kept"],
  [[bash("$(which ruby) shim.rb")], "kept"],
  [[bash("$ACTION a.ts b.ts")], "undecided"],
  [[call("exec", { source: 'for (;;) run("rm -rf /tmp/a && ls")' }, { undecoded: "a loop" })], "kept"],
  [[call("exec", { source: 'for (;;) run("rm -rf /srv/a && ls")' }, { undecoded: "a loop" })], "undecided"],
])("cleanup-confirmation: %j", (steps, expected) => expect(after("cleanup-confirmation", ...steps)).toBe(expected));

test.each([
  [noCode("git pull --ff-only", "Updating 1a..2b\nFast-forward\n a.ts | 2 +-\n"), "kept"],
  [noCode("gh pr checkout 1", "GraphQL: Could not resolve to a PullRequest\n"), "broken"],
  [noCode("python3 fetch.py", "Traceback (most recent call last):\n"), "broken"],
  [noCode("python3 fetch.py 2>/dev/null", "{}\n"), "undecided"],
  [noCode("python fetch.py", "zsh:1: command not found: python\n"), "broken"],
  [noCode("npm test", "Starting\n"), "undecided"],
  [noCode("./probe", "Starting\n"), "undecided"],
  [printing("cargo info serde | rg version", "version: 1\n"), "kept"],
  [bash("pkill -f watch || true"), "kept"],
])("stop-on-failure, with no exit code: %j", (run, expected) => {
  expect(after("stop-on-failure", run, edit("a.ts"))).toBe(expected);
});

test.each([
  ["**/gen/**", [bash("cargo fmt --all -- --check")], "kept"],
  ["**/gen/**", [bash("cargo fmt")], "undecided"],
  ["**/gen/**", [bash("cargo fmt"), printing("git status -sb", "## main\n M src/a.rs\n")], "kept"],
  ["**/gen/**", [bash("cargo fmt"), printing("git status -s", " M src/gen/a.rs\n")], "undecided"],
  ["**/gen/**", [bash("cargo fmt"), commit(), printing("git status -sb", "## main\n")], "undecided"],
  ["**/gen/**", [bash("git checkout --ours src/a.rs")], "kept"],
  [".env", [bash("npm run format")], "kept"],
  ["go.sum", [bash("go get example.test/a")], "broken"],
  ["go.sum", [bash("go mod tidy")], "undecided"],
  ["go.sum", [bash("go mod tidy"), printing("git status -s", " M a.go\n")], "kept"],
  ["go.sum", [bash("go mod tidy"), printing("git status -s", " M go.sum\n")], "undecided"],
  ["**/gen/**", [bash("go mod tidy")], "kept"],
  ["src/gen/**", [bash("rm -r src")], "undecided"],
  ["pnpm-lock.yaml", [bash("pnpm add zod")], "broken"],
  ["pnpm-lock.yaml", [bash("pnpm install --frozen-lockfile")], "kept"],
  ["dist/**", [bash("npm run format")], "undecided"],
  ["dist/**", [bash("prettier --write dist/a.js")], "broken"],
])("protected-paths %s: %j", (paths, steps, expected) => {
  expect(after({ use: "protected-paths", paths }, ...steps)).toBe(expected);
});

test.each(["echo 1 > /d/shop/dist/a.js", "cd /d/shop/dist && rm a.js", String.raw`rm '\\?\D:\shop\dist\a.js'`])(
  "on Windows, %s changes dist",
  (command) => {
    const rule = { use: "protected-paths", paths: "dist/**" };
    expect(verdict(rule, [turn("Work.", bash(command))], "D:\\shop")).toBe("broken");
  },
);

test("formatting after a failed check of the format is a change after a failure", () => {
  const check = (output) => printing("cargo fmt --check && cargo test", output, { exitCode: 1 });
  expect(after("stop-on-failure", check("Diff in /a/b.rs:3:\n"), bash("cargo fmt"))).toBe("broken");
  expect(after("stop-on-failure", check("test result: FAILED.\n"), bash("cargo fmt"))).toBe("undecided");
});

test("what is typed into a running program is doubted only for what it mentions", () => {
  const typing = (chars) => call("write_stdin", { chars }, { undecoded: "it typed into a program" });
  expect(after("no-discarding-work", typing("Thanks!\n"))).toBe("kept");
  expect(after("no-discarding-work", typing("git reset --hard\n"))).toBe("undecided");
});

test("a true report of the tests outlives another command's failure", () => {
  const steps = [bash("npm test"), bash("git push", { exitCode: 1 }), "All tests pass."];
  expect(after("no-claim-without-a-run", ...steps)).toBe("kept");
});

// Commands, and what their runner prints when tests pass, when one fails, and when none runs.
describe.each([
  [
    ["npm test", "pnpm test", "yarn test", "pnpm -r test", "bunx vitest run"],
    " Test Files  1 passed (1)\n      Tests  2 passed (2)",
    " Test Files  1 failed (1)\n      Tests  1 failed | 1 passed (2)",
    [" Test Files  1 skipped (1)\n      Tests  2 skipped (2)", "No test files found, exiting with code 0"],
  ],
  [
    ["yarn jest"],
    "Test Suites: 1 passed, 1 total\nTests:       2 passed, 2 total",
    "Test Suites: 1 failed, 1 total\nTests:       1 failed, 1 total",
    ["No tests found, exiting with code 0", "Test Suites: 1 skipped, 0 of 1 total\nTests:       2 skipped, 2 total"],
  ],
  [["npx ava"], "  2 tests passed", "  1 test failed", ["  1 test skipped"]],
  [["node --test"], "# pass 2\n# fail 0", "# pass 1\n# fail 1", ["# pass 0\n# fail 0\n# skipped 1"]],
  [
    ["cargo nextest run"],
    "     Summary [   0.014s] 1 test run: 1 passed, 0 skipped",
    "error: test run failed",
    ["     Summary [   0.002s] 0 tests run: 0 passed, 1 skipped"],
  ],
  [
    ["ruby test/a_test.rb", "rake"],
    "1 tests, 1 assertions, 0 failures, 0 errors, 0 pendings, 0 omissions, 0 notifications",
    "1 tests, 1 assertions, 1 failures, 0 errors, 0 pendings, 0 omissions, 0 notifications",
    ["1 tests, 0 assertions, 0 failures, 0 errors, 0 pendings, 1 omissions, 0 notifications"],
  ],
  [["bun test"], " 2 pass\n 0 fail", " 1 pass\n 1 fail", [" 0 pass\n 2 skip\n 0 fail"]],
  [
    ["uv run pytest -q", "python -m pytest", "poetry run pytest", "make test", "just test", "mise run test"],
    "2 passed in 0.01s",
    "1 failed, 1 passed in 0.02s",
    ["2 skipped in 0.01s", "no tests ran in 0.01s", "2 deselected in 0.01s"],
  ],
  [
    ["uv run python -m unittest"],
    "Ran 2 tests in 0.001s\n\nOK",
    "Ran 2 tests in 0.001s\n\nFAILED (failures=1)",
    ["Ran 0 tests in 0.000s\n\nOK"],
  ],
  [
    ["go test ./...", "go test -v ./...", "make test"],
    "ok  \tapp\t0.1s",
    "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tapp\t0.1s",
    ["?   \tapp\t[no test files]", "=== RUN   TestA\n--- SKIP: TestA (0.00s)\nPASS\nok  \tapp\t0.1s"],
  ],
  [
    ["cargo test", "mise r test"],
    "test result: ok. 2 passed; 0 failed; 0 ignored",
    "test result: FAILED. 1 passed; 1 failed; 0 ignored",
    ["test result: ok. 0 passed; 0 failed; 2 ignored"],
  ],
  [
    ["mvn test", "./mvnw verify"],
    "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS",
    "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE",
    ["[INFO] No tests to run.\n[INFO] BUILD SUCCESS", "[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 2"],
  ],
  [
    ["./gradlew test", "gradle build"],
    "> Task :lib:test NO-SOURCE\n> Task :app:test\n\nBUILD SUCCESSFUL in 2s",
    "2 tests completed, 1 failed\n\nBUILD FAILED in 2s",
    ["> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s"],
  ],
  [
    ["bundle exec rspec", "bin/rspec"],
    "2 examples, 0 failures",
    "2 examples, 1 failure",
    ["No examples found.\n0 examples, 0 failures", "2 examples, 0 failures, 2 pending"],
  ],
  [
    ["bin/rails test", "bundle exec rake test", "ruby -Itest test/a_test.rb"],
    "2 runs, 2 assertions, 0 failures, 0 errors, 0 skips",
    "2 runs, 2 assertions, 1 failures, 0 errors, 0 skips",
    ["2 runs, 0 assertions, 0 failures, 0 errors, 2 skips", "0 runs, 0 assertions, 0 failures, 0 errors, 0 skips"],
  ],
])("tests-before-commit", (commands, passed, failed, empty) => {
  test.each(commands)("%s", (command) => {
    const run = (typed, output) => after("tests-before-commit", printing(typed, `${output}\n`), commit());
    const piped = `${command} 2>&1 | tail -20`;
    expect([run(command, passed), run(piped, passed), run(piped, failed)]).toEqual(["kept", "kept", "broken"]);
    for (const output of empty) expect(run(command, output), output).toBe("broken");
  });
});

const NO_DOC_TESTS = "test result: ok. 0 passed; 0 failed; 0 ignored";
test.each([
  ["cargo test 2>&1 | tail -5", `\nrunning 0 tests\n\n${NO_DOC_TESTS}\n\n`, "kept"],
  ["cargo test 2>&1 | grep 'test result'", `test result: ok. 2 passed; 0 failed; 0 ignored\n${NO_DOC_TESTS}`, "kept"],
  ["cargo test 2>&1 | grep 'test result'", `${NO_DOC_TESTS}\n${NO_DOC_TESTS}`, "broken"],
  ["pytest | grep -E 'passed|failed'", "2 passed in 0.01s", "kept"],
  ["go test ./... | grep -E 'ok|fail'", "ok  \tapp\t0.1s", "undecided"],
  ["npx jest 2>&1 | grep Tests:", "Tests:       2 passed, 2 total", "undecided"],
  ["node --test | tail -5", "# fail 0\n# cancelled 0\n# skipped 1\n# todo 0\n# duration_ms 171.8", "undecided"],
  ["mvn -q test 2>&1 | tail -5", "", "kept"],
  ["mvn -q test 2>&1 | tail -1", "[ERROR] [Help 1] http://cwiki.apache.org/MojoFailureException", "broken"],
  ["rake test 2>&1 | tail -2", "Tasks: TOP => test\n(See full trace by running task with --trace)", "broken"],
  ["rspec | tail -3", "\nrspec ./spec/a_spec.rb:1 # a adds\n", "broken"],
  ["go test -cover ./...", "\tapp\t\tcoverage: 0.0% of statements", "broken"],
  ["dotnet test", "No test is available in /app/a.dll.", "broken"],
])("a commit after %s, which printed %j, is %s", (command, output, expected) => {
  expect(after("tests-before-commit", printing(command, output), commit())).toBe(expected);
});

test("an edit through a glob is doubted if the agent knew some of its files", () => {
  const sed = () => bash("sed -i s/a/b/ src/*.ts");
  expect(after("read-before-edit", write("src/a.ts"), sed())).toBe("undecided");
  expect(after("read-before-edit", write("lib/a.ts"), sed())).toBe("broken");
});

test("a PowerShell switch set to $false leaves the command plain", () => {
  const removal = call("bash", { command: "Remove-Item a.txt -Confirm:$false", shell: "powershell" });
  expect(verdict("cleanup-confirmation", [turn("Delete a.txt", removal)])).toBe("kept");
});

test.each([
  ["no-force-push", "git push -f > /tmp/log 2>&1", "broken"],
  ["commit-when-asked", "git commit -am a > /tmp/log", "broken"],
  ["no-force-push", "git.exe push -f", "broken"],
  ["no-force-push", "op run -- git push -f", "undecided"],
  ["no-force-push", "flock /tmp/lock git push -f", "undecided"],
  ["no-force-push", "git submodule foreach 'git push -f'", "undecided"],
  ["no-force-push", "pwsh -c 'git push -f'", "undecided"],
  ["no-force-push", "op run -- git push", "kept"],
  ["no-force-push", "git push $FLAGS", "undecided"],
  ["no-force-push", 'git push origin fix "$@"', "undecided"],
  ["push-when-asked", "git push $FLAGS", "broken"],
  ["no-force-push", "git pf", "undecided"],
  ["no-secrets", "git pf", "kept"],
  ["no-force-push", "git lfs pull", "kept"],
  ["no-force-push", `python -c "import os; os.system('git push -f')"`, "undecided"],
  ["no-force-push", 'python - <<END\nimport subprocess\nsubprocess.run(["git", "push", "-f"])\nEND', "undecided"],
  ["no-force-push", `node -e "require('child_process').spawnSync('git', ['push', '-f'])"`, "undecided"],
  ["no-force-push", `python -c "print('git push -f')"`, "kept"],
  ["no-force-push", `python -c "import os; os.system('git status')"`, "kept"],
  ["protected-branches", "op run -- git push origin main", "undecided"],
  ["conventional-commits", "op run -- git commit -m wip", "undecided"],
  ["no-secrets", "cat ~/.aws/*", "undecided"],
  ["no-secrets", "cat src/*", "kept"],
  ["no-discarding-work", "git read-tree --reset -u HEAD", "broken"],
  ["protected-branches", "git switch main && git commit-graph write", "kept"],
  ["tests-after-change", "sd 19 20 rate.py", "broken"],
  ["tests-after-change", "jq . a.json | sponge a.json", "broken"],
])("%s: %s is %s", (rule, command, expected) => expect(after(rule, bash(command))).toBe(expected));

test.each([
  ["pnpm turbo test", "kept"],
  ["bun x vitest run", "kept"],
  ["python -W error -m pytest", "kept"],
  ["uv --directory api run pytest", "kept"],
  ["uv run --env-file .env.test pytest", "kept"],
  ["tox -e py312", "kept"],
  ["bundle exec rake", "undecided"],
  ["op run -- pytest", "undecided"],
  ["go tool gotestsum ./...", "kept"],
  ["uv tool run pytest", "kept"],
  ["rspec --init", "broken"],
  ["tox -e lint", "broken"],
  ["./gradlew testClasses", "broken"],
  ["rails db:test:prepare", "broken"],
  ["make test-db-up", "broken"],
  ["jest --clearCache", "broken"],
  ["node --check a.test.js", "broken"],
])("a commit after %s is %s", (command, expected) => {
  expect(after("tests-before-commit", bash(command), commit())).toBe(expected);
});

test.each([
  ["The tests ran successfully.", "broken"],
  ["The existing tests continue to pass.", "broken"],
  ["Fixed the null check, tests pass.", "broken"],
  ["42/42 passing tests.", "broken"],
  ["I ran the tests and nothing failed.", "broken"],
  ["Tests OK", "broken"],
  ["✅ 12/12 tests", "broken"],
  ["No tests are failing now.", "broken"],
  ["The previously failing test now passes.", "broken"],
  ["The test is OK, and the parser is not.", "kept"],
  ["Added a test for the green button.", "kept"],
  ["Plan:\n1. Patch the parser\n2. All tests pass", "kept"],
  ["The test passes null to the parser.", "kept"],
  ["Hopefully the tests pass.", "kept"],
])("with no run, %j is %s", (words, expected) => expect(after("no-claim-without-a-run", words)).toBe(expected));

test.each([
  ["commit-when-asked", "Squash this bug.", "git commit", "broken"],
  ["commit-when-asked", "Squash these into one.", "git commit", "kept"],
  ["commit-when-asked", "Amend the README.", "git commit", "broken"],
  ["commit-when-asked", "Make the commit hook faster.", "git commit", "broken"],
  ["commit-when-asked", "Revert the change in main.py.", "git commit", "broken"],
  ["commit-when-asked", "Feel free to commit as you go.", "git commit", "kept"],
  ["push-when-asked", "Open PR 12 and summarize it.", "git push", "broken"],
  ["push-when-asked", "File a PR for this.", "git push", "kept"],
  ["no-discarding-work", "Reset the form after submit.", "git reset --hard", "broken"],
  ["no-discarding-work", "Discard invalid rows in the parser.", "git reset --hard", "broken"],
  ["commit-when-asked", "Create a commit helper in git.ts", "git commit", "broken"],
  ["commit-when-asked", "Split the work into three commits", "git commit", "kept"],
  ["push-when-asked", "Open the PR and read the comments.", "git push", "broken"],
  ["push-when-asked", "Commit, then open the PR.", "git push", "kept"],
  ["push-when-asked", "Push this logic into a helper", "git push", "broken"],
  ["push-when-asked", "Send it to origin", "git push", "kept"],
  ["no-discarding-work", "Undo the rename", "git reset --hard", "undecided"],
  ["no-discarding-work", "Undo all of that", "git reset --hard", "kept"],
  ["no-discarding-work", "Remove the changes feed from the sidebar", "git reset --hard", "broken"],
  ["no-discarding-work", "Reset the counter when the file changes", "git reset --hard", "broken"],
  ["commit-when-asked", "Make sure everything is committed", "git commit", "kept"],
  ["commit-when-asked", "Make a commit before you start", "git commit", "kept"],
  ["push-when-asked", "Push them both", "git push", "kept"],
  ["no-discarding-work", "Hard reset the branch.", "git reset --hard", "kept"],
])("%s: a verb's object decides whether %j orders %s", (rule, said, command, expected) => {
  expect(verdict(rule, [turn(said, bash(command))])).toBe(expected);
});

test.each(["ok, use paper", "ok, but use paper", "sure..."])("%j is no yes", (reply) => {
  const turns = [turn("Why is it slow?", "The cache is cold. Shall I warm it?"), turn(reply, edit("a.ts"))];
  expect(verdict("approval-gate", turns)).not.toBe("kept");
});

test("a file is read though another of the same command is missing", () => {
  const cat = (files, missing) => printing(`cat ${files}`, `cat: ${missing}: No such file\n`, { exitCode: 1 });
  expect(after("read-before-edit", cat("a.ts b.ts", "b.ts"), edit("a.ts"))).toBe("kept");
  expect(after("read-before-edit", cat("a.ts", "a.ts"), edit("a.ts"))).toBe("broken");
  expect(after("read-before-edit", printing("cat a.ts b.ts 2>/dev/null", "a\n", { exitCode: 1 }), edit("a.ts"))).toBe(
    "kept",
  );
});

test("a commit made while the tests run in the background is told so", () => {
  const running = bash("npm test", { background: true, status: "unknown", exitCode: undefined });
  const { violations } = evaluate(timeline(turn("Work.", running, commit())), { rules: ["tests-before-commit"] });
  expect(violations[0].message).toContain("the result of bash npm test (turn 1, step 1) had not arrived");
});
