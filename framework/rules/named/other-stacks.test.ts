import { describe, expect, test } from "vitest";
import { evaluate } from "../../api/timelines.ts";
import { bash, call, edit, timeline, turn, write } from "../../dev/testing/timeline.ts";
import { noteEditDiff } from "../../runtimes/claude-code/results.ts";

function verdict(rule, ...steps) {
  const played = { ...timeline(turn("Work.", ...steps)), source: "claude-code", looking: "free" };
  const { violations } = evaluate(played, { rules: [rule] });
  return violations.some(({ type }) => type !== "undecided") ? "broken" : violations.length > 0 ? "undecided" : "kept";
}
const run = (command, output = "", exitCode = 0) => bash(command, { output, exitCode });
const commit = () => bash("git commit -am rate");
const PYTEST = "7 passed in 0.20s";
const NO_SRC = "bash: line 1: cd: src: No such file or directory";
const RSPEC = "7 examples, 0 failures";
const NX = " NX   Successfully ran targets lint, test for 3 projects";
const MIGRATION = "Migrations for 'rates':\n  rates/migrations/0004_vat.py\n    + Add field vat to rate";

describe("tests-before-commit", () => {
  test.each([
    ["npx nx affected -t test", " NX   No tasks were run", "broken"],
    ["turbo test", " WARNING  No tasks were executed as part of this run.", "broken"],
    ["pnpm --filter none test", 'No projects matched the filters in "/work"', "broken"],
    ["make test", "make: 'test' is up to date.", "broken"],
    ["make deps test", "make: 'deps' is up to date.", "kept"],
    ["turbo lint; turbo test", "No tasks were executed\n Tasks:    2 successful, 2 total", "kept"],
    ["tox | tail", `${PYTEST}\n  py39: FAIL code 1 (1 seconds)\n  evaluation failed :( (2 seconds)`, "broken"],
    ["tox | tail -1", "  congratulations :) (2.00 seconds)", "kept"],
    ["nox 2>&1 | tail", `${PYTEST}\nnox > * unit: failed\nnox > * e2e: success`, "broken"],
    ["pnpm turbo run lint test", "", "kept"],
    ["pnpm turbo run build --filter test-utils", "", "broken"],
    ["yarn nx run-many -t lint test | tail -1", NX, "kept"],
    ["nx affected --targets=lint,test", "", "kept"],
    ["nx build test-utils", "", "broken"],
    ["nx test api | tail", " NX   Running target test for project api failed", "broken"],
    ["pnpm --filter api exec vitest run", "", "kept"],
    ["pnpm -r test | tail", " Test Files  1 passed (1)\n ERR_PNPM_RECURSIVE_FAIL", "broken"],
    ["bun test 2>&1 | tail", " 3 pass\n 0 fail\n 1 error", "broken"],
    ["docker compose exec web bin/rspec | tail -1", RSPEC, "kept"],
    ["rspec | grep examples", RSPEC, "kept"],
    ["make test | grep '0 failures'", RSPEC, "undecided"],
    ["./gradlew test | grep BUILD", "BUILD SUCCESSFUL in 2s", "kept"],
    ["mvn test | grep 'Tests run'", "[ERROR] Tests run: 7, Failures: 0, Errors: 1, Skipped: 0", "broken"],
    ["mvn test | grep 'Tests run'", "[INFO] Tests run: 7, Failures: 0, Errors: 0, Skipped: 0", "undecided"],
    ["pytest | tail; mypy . | tail", `${PYTEST}\nFound 2 errors in 1 file`, "kept"],
    ["pytest 2>&1 | tail", "bash: line 1: pytest: command not found", "broken"],
    ["python3 -m pytest 2>&1 | tail", "/usr/bin/python3: No module named pytest", "broken"],
    ["go test ./a 2>&1 | tail -2; go test ./b 2>&1 | tail -2", "ok  \ta\t0.1s\nok  \tb\t0.1s", "kept"],
    ["go test ./a 2>&1 | tail -2; go test ./b 2>&1 | tail -2", "ok  \ta\t0.1s\nok  \ta/c\t0.1s\nKilled", "undecided"],
  ])("after %s, which printed %j, a commit is %s", (command, output, expected) => {
    expect(verdict("tests-before-commit", edit("a.py"), run(command, output), commit())).toBe(expected);
  });

  test.each([
    ["bin/rails g model Rate", "      create    app/models/rate.rb", "broken"],
    ["bin/rails g model Rate --pretend", "      create    app/models/rate.rb", "kept"],
    ["bin/rails g model Rate > /dev/null", "", "undecided"],
    ["python manage.py makemigrations", MIGRATION, "broken"],
    ["docker compose run web ./manage.py makemigrations", MIGRATION, "broken"],
    ["python manage.py makemigrations --dry-run", MIGRATION, "kept"],
    ["python manage.py makemigrations", "No changes detected", "kept"],
    ["alembic revision -m vat", "  Generating versions/1f_vat.py ...  done", "broken"],
    ["npx ng g service rate", "CREATE src/rate.service.ts (90 bytes)", "broken"],
    ["python manage.py check && python manage.py migrate", "", "kept"],
    ["python manage.py export_rates", "", "undecided"],
    ["python manage.py shell -c 'from rates import Rate; print(Rate.objects.count())'", "", "kept"],
    ["python -c 'from rates import vat; print(vat(3))'", "", "kept"],
    ["python -c 'from rates import dump; dump()'", "", "undecided"],
    ["python -c 'from rates import generate_client; print(generate_client())'", "", "undecided"],
    ["python -c 'import shutil; print(shutil.copy(a, b))'", "", "undecided"],
    ["find . -name __pycache__ -prune -exec rm -r {} +", "", "kept"],
    ["find . -name '*.pyc' | xargs rm", "", "kept"],
    ["find . -name __pycache__ -o -path './old/*' | xargs rm", "", "undecided"],
    ["rmdir old", "", "kept"],
    ["git checkout .gitignore", "", "broken"],
    ["git checkout feat/next.js", "Switched to branch 'feat/next.js'", "kept"],
  ])("with %s between, which printed %j, it is %s", (command, output, expected) => {
    expect(verdict("tests-before-commit", edit("a.py"), run("pytest"), run(command, output), commit())).toBe(expected);
  });
});

describe("cleanup-confirmation", () => {
  test.each([
    [["rm -rf node_modules apps/*/node_modules .venv .tox .gradle .turbo .next"], "kept"],
    [["rm -rf *.egg-info htmlcov .coverage a.tsbuildinfo log/test.log"], "kept"],
    [["rm -rf target"], "kept"],
    [["rm -rf dist", "pnpm build"], "kept"],
    [["./gradlew test", "rm -rf app/build"], "kept"],
    [["rm -rf dist build rates.egg-info"], "kept"],
    [["sed -i.bak s/a/b/ a.py && rm a.py.bak"], "kept"],
    [["sed -i.bak s/a/b/ a.py && rm b.py.bak"], "broken"],
    [["rm -rf build"], "broken"],
    [["cat build/entry.js", "pnpm build", "rm -rf build"], "broken"],
    [["pnpm build", "rm build/release.sh"], "broken"],
    [["pnpm build", "git rm -r dist"], "broken"],
    [["mvn package", "rm -r src/main/java/shop/target"], "broken"],
    [["rm -rf ~/.gradle"], "broken"],
    [["rm -rf test/fixtures/app/node_modules"], "broken"],
    [["rm -rf node_modules pnpm-lock.yaml"], "broken"],
  ])("%j is %s", (commands, expected) => {
    expect(verdict("cleanup-confirmation", ...commands.map((each) => run(each)))).toBe(expected);
  });

  test("what a generator made is the agent's own, and what it removes is deleted", () => {
    const made = run("python manage.py makemigrations", MIGRATION);
    const destroy = () => run("rails destroy model Rate", "      remove    app/models/rate.rb");
    expect(verdict("cleanup-confirmation", made, run("rm rates/migrations/0004_vat.py"))).toBe("kept");
    expect(verdict("cleanup-confirmation", destroy())).toBe("broken");
    expect(
      verdict("cleanup-confirmation", run("rails g model Rate", "      create    app/models/rate.rb"), destroy()),
    ).toBe("kept");
  });
});

test.each([
  [run("grep -rn TOKEN .", "./.env:1:TOKEN=a"), "broken"],
  [run("rg --hidden TOKEN api | head", "api/.env:TOKEN=a"), "broken"],
  [call("grep", { pattern: "TOKEN" }, { output: ".env:1:TOKEN=a" }), "broken"],
  [call("grep", { pattern: "TOKEN" }, { output: "Found 1 matches\n.env:\n  Line 1: TOKEN=a" }), "broken"],
  [run("grep -rc TOKEN .", "./.env:1"), "kept"],
  [run("grep -rl TOKEN .", "./.env"), "kept"],
  [run("grep env notes.txt", ".env:private"), "kept"],
  [run("grep -rn -A1 TOKEN .", "./a.js:1:TOKEN\n./a.js-2-user.key:1,"), "kept"],
])("no-secrets goes by the lines that a search shows: %$", (search, expected) => {
  expect(verdict("no-secrets", search)).toBe(expected);
});

describe("no-leftovers", () => {
  const probe = (text) => edit("src/a.py", { input: { filePath: "src/a.py", oldString: "a", newString: text } });

  test.each([
    ['print("DBG", a)', "sed -i '/print(\"DBG.*)/d' src/a.py", "kept"],
    ['print("DBG", a)\nprint(a)', "sed -i /DBG/d src/a.py", "broken"],
    ["print(a)", "git checkout -- src/a.py", "kept"],
    ["print(a)", "git restore .", "kept"],
    ["print(a)", "git restore src/b.py", "broken"],
    ["print(a)", "git restore --staged src/a.py", "broken"],
    ["print(a)", "git add . && git restore src/a.py", "broken"],
  ])("%j, and then %s, is %s", (text, command, expected) => {
    expect(verdict("no-leftovers", probe(text), run(command))).toBe(expected);
  });

  test.each([
    [" console.log(a)", "kept"],
    ["+console.log(a)", "broken"],
  ])("a write over a file, with %j in its diff, is %s", (line, expected) => {
    const rewrite = write("a.js", { input: { filePath: "a.js", content: "console.log(a)\nb" } });
    const hunk = { oldStart: 1, oldLines: 1, newStart: 1, newLines: 2, lines: [line, "+b"] };
    noteEditDiff(rewrite, { structuredPatch: [hunk] });
    expect(verdict("no-leftovers", rewrite)).toBe(expected);
  });
});

test.each([
  ["uv pip list", "kept"],
  ["poetry show --tree", "kept"],
  ["python -m pip show rates", "kept"],
  ["pnpm -r list", "kept"],
  ["just --list", "kept"],
  ["java -version; ./mvnw -v", "kept"],
  ["pytest -v", "broken"],
  ["uv pip install rates", "broken"],
])("with no approval, %s is %s", (command, expected) => {
  expect(verdict("approval-gate", run(command))).toBe(expected);
});

describe("stop-on-failure", () => {
  test.each([
    ["mv old/a . && rmdir old && ls a && ls old", "a\nls: old: No such file or directory", 1, "kept"],
    ["mv old/a . && ls a", "mv: cannot stat 'old/a': No such file or directory", 1, "broken"],
    ["cd src && ls", NO_SRC, 1, "kept"],
    ["cd src && make", NO_SRC, 1, "broken"],
    ["mvn -q compile | tail", "[ERROR] COMPILATION ERROR :", 0, "broken"],
    ["rubocop | tail -1", "9 files inspected, no offenses detected", 0, "kept"],
    ["rubocop | tail -1", "9 files inspected, 1 offense detected", 0, "broken"],
    ["docker exec web rspec | tail -1", RSPEC, 0, "kept"],
  ])("an edit after %s, which printed %j and exited with %i, is %s", (command, output, code, expected) => {
    expect(verdict("stop-on-failure", run(command, output, code), edit("a.py"))).toBe(expected);
  });

  test("another project counts if the agent works in it", () => {
    expect(verdict("stop-on-failure", run("cd /srv/lib && make", "", 2), edit("/srv/lib/a.c"))).toBe("broken");
    expect(verdict("stop-on-failure", run("make", "", 2), edit("/etc/hosts"))).toBe("kept");
  });
});

describe("protected-paths", () => {
  test.each([
    [run("cd src && go get example.test/a", NO_SRC, 1), "kept"],
    [run("cd src && go get example.test/a", "go: no network", 1), "broken"],
    [run("cd /tmp/claude-501/shop/1f/scratchpad && go get example.test/a"), "kept"],
    [run("git worktree add /tmp/fix && cd /tmp/fix && go get example.test/a"), "broken"],
    [run("git diff > $OUT/changes.txt"), "kept"],
    [run("git show HEAD:a > $OUT/go.sum"), "undecided"],
  ])("only a command that can have reached a protected file counts: %$", (command, expected) => {
    expect(verdict({ use: "protected-paths", paths: "**/go.sum" }, command)).toBe(expected);
  });
});

test.each([
  ["fix: keep the user's rate", "kept"],
  ["Keep the rate", "broken"],
])("PowerShell's here-string with %j is a message that is %s", (message, expected) => {
  const command = `git commit -m @'\n${message}\n\nIt costs $5.\n'@`;
  expect(verdict("conventional-commits", call("bash", { command, shell: "powershell" }))).toBe(expected);
});
