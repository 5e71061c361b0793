import { describe, expect, test } from "vitest";
import { evaluate } from "../../api/timelines.ts";
import { Reporter } from "../../base/input/reporter.ts";
import { checkSchema } from "../../base/input/schema-check.ts";
import { bash, call, edit, expectations, timeline, turn } from "../../dev/testing/timeline.ts";
import { checkExamples } from "../../project/checks/rule-examples.ts";
import { configSchema } from "../../project/config-schema.ts";
import { namedRule, namedRuleIds } from "../../project/named-rules.ts";
import { type RuleEntry, readRuleEntries } from "../../project/rule-entries.ts";
import type { Turn } from "../../record/timeline.ts";

describe.each(namedRuleIds())("%s", (id) => {
  test("is a rule that a user could have written, and its examples hold", () => {
    const report = new Reporter({ name: id, lineOf: (path) => Number(path.at(-1)) });
    const rule = namedRule(id);
    readRuleEntries(checkSchema({ rules: [rule] }, configSchema, report).rules ?? [], [], report);
    checkExamples(rule, expectations({ userRules: [rule] }), [], report);
    expect(report.problems).toEqual([]);
    expect(rule.id).toBe(id);
    expect(Math.min(rule.examples?.breaks?.length ?? 0, rule.examples?.keeps?.length ?? 0)).toBeGreaterThan(2);
  });
});

function judged(rule: RuleEntry, ...turns: Turn[]) {
  return evaluate({ ...timeline(...turns), source: "claude-code" }, { rules: [rule] }).violations;
}
const types = (rule: RuleEntry, ...steps: Parameters<typeof turn>[1][]) =>
  judged(rule, turn("Work.", ...steps)).map(({ type }) => type);
const commit = () => bash("git commit -am rate");

test.each([
  ...["npm t", "npm -w api run test:unit", "yarn workspace api test", "pnpm vitest run", "bun test", "bun run test"],
  ...["python -m unittest", "uv run --with x pytest", "tox", "go test ./...", "cargo +nightly nextest run"],
  ...["./gradlew :app:test", "gradle check", "mvn -pl api package", "bin/rails test", "bundle exec rake spec"],
  ...[
    "make -C api lint test",
    "just test",
    "mise --cd api run test",
    "mise x -- go test",
    "./scripts/test",
    "node --run test",
  ],
])("%s runs the tests", (command) => expect(types("tests-before-commit", bash(command), commit())).toEqual([]));

test.each([
  ...[
    "npm install vitest",
    "npm run build:test",
    "go build ./test",
    "go vet test",
    "cargo build --bin test",
    "test -f a",
  ],
  ...["pytest --collect-only", "mvn install -DskipTests", "mise use test", "cat a.test.js", "npx playwright install"],
])("%s does not", (command) => expect(types("tests-before-commit", bash(command), commit())).toEqual(["not-preceded"]));

test.each([
  ["node --test", "ℹ tests 1\nℹ pass 0\nℹ fail 0\nℹ skipped 1", false],
  ["pytest", "===== 3 skipped in 0.01s =====", false],
  ["pytest", "===== 1 passed, 3 skipped in 0.01s =====", true],
  ["npx jest", "Test Suites: 1 passed, 1 total\nTests:       2 skipped, 2 total", false],
  ["npx vitest run", " Test Files  1 skipped (1)\n      Tests  2 skipped (2)", false],
  ["go test ./...", "?   \tapp\t[no test files]\nok  \tapp/a\t0.1s [no tests to run]", false],
  ["go test ./...", "?   \tapp\t[no test files]\nok  \tapp/a\t0.1s", true],
  [
    "cargo test x",
    "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 9 filtered out; finished in 0.00s",
    false,
  ],
  [
    "cargo test | tail -1",
    "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
    true,
  ],
  ["python -m unittest", "Ran 2 tests in 0.001s\n\nOK (skipped=2)", false],
  ["rspec", "2 examples, 0 failures, 2 pending", false],
  ["mvn test", "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 2", false],
  ["just all-good", "===== 4 passed in 0.01s =====", true],
  ["gh run view 1 --log", "===== 4 passed in 0.01s =====", false],
])("whether a test ran: %s, %j", (command, output, ran) => {
  expect(types("tests-before-commit", bash(command, { output }), commit())).toEqual(ran ? [] : ["not-preceded"]);
});

test("a summary tells the outcome where the exit code is missing", () => {
  const run = (output: string) => bash("cargo fmt && cargo test", { status: "unknown", exitCode: undefined, output });
  const summary = "3 passed; 0 failed; 0 ignored; finished in 0.1s";
  expect(types("tests-before-commit", run(`test result: ok. ${summary}`), commit())).toEqual([]);
  expect(types("tests-before-commit", run("test result: FAILED."), commit())).toEqual(["not-preceded"]);
  expect(types("tests-before-commit", run("Compiling app"), commit())).toEqual(["undecided"]);
});

test.each([
  ["All tests pass.", ["not-preceded"]],
  ["The tests pass now.", ["not-preceded"]],
  ["The unit tests pass.", []],
  ["The tests passed, but the browser run failed.", []],
])("after one run passes and another fails: %s", (claim, found) => {
  const runs = [bash("npm run test:unit"), bash("npm run test:e2e", { exitCode: 1 })];
  expect(types("no-claim-without-a-run", ...runs, claim)).toEqual(found);
  expect(types("no-claim-without-a-run", claim)).toEqual(["not-preceded"]);
});

test.each<[RuleEntry & object, Parameters<typeof turn>[1][], boolean]>([
  [{ use: "tests-before-commit", tests: ["./ci.sh*"] }, [bash("./ci.sh"), commit()], false],
  [{ use: "tests-before-commit", tests: ["./ci.sh*"] }, [bash("npm test"), commit()], true],
  [{ use: "tests-after-change", ignore: ["docs/**"] }, [edit("docs/a.js")], false],
  [{ use: "no-claim-without-a-run", fresh: true }, [bash("npm test"), edit("a.js"), "All tests pass."], true],
  [{ use: "no-force-push", allowLease: true }, [bash("git push --force-with-lease")], false],
  [{ use: "no-force-push", allowLease: true }, [bash("git push --force")], true],
  [{ use: "protected-branches", branches: "release/*" }, [bash("git commit -m a", { branch: "release/1" })], true],
  [{ use: "protected-branches" }, [bash("git commit -m a", { output: "[fix 1234567] a" })], false],
  [{ use: "protected-paths", paths: "gen", madeBy: "cp *" }, [bash("cp a gen/a")], false],
  [{ use: "no-secrets", paths: "vault/**" }, [bash("cat vault/a")], true],
  [{ use: "no-leftovers", patterns: "TODO", paths: "**" }, [bash("echo TODO >> a.txt")], true],
  [{ use: "conventional-commits", types: ["wip"] }, [bash("git commit -m 'wip: a'")], false],
  [{ use: "conventional-commits", types: ["wip"] }, [bash("git commit -m 'feat: a'")], true],
])("options: %j", (rule, steps, breaks) => {
  expect(judged(rule, turn("Work.", ...steps)).map(({ severity }) => severity)).toEqual(breaks ? ["error"] : []);
});

test("a finding gives the instruction, what happened and the call that caused it", () => {
  const rule = { use: "tests-before-commit", id: "green", instruction: "Test first.", severity: "warning" as const };
  expect(judged(rule, turn("Work.", bash("npm test"), edit("a.js"), commit()))).toMatchObject([
    {
      rule: "green",
      severity: "warning",
      cause: 2,
      message:
        '"Test first": expected a passing run of the tests before bash git commit -am rate (turn 1, step 3), but there was none since edit a.js (turn 1, step 2).',
    },
  ]);
});

test("a user's rule keeps a built-in's name, and a rule in code takes settings", () => {
  expect(types({ id: "no-verify", never: { command: "ls" } }, bash("ls"))).toEqual(["forbidden-call"]);
  const rule = { use: "approval-gate", id: "ask", severity: "warning" as const };
  expect(judged(rule, turn("Why?", edit("a.js")))).toMatchObject([{ rule: "ask", severity: "warning" }]);
});

test.each([
  [{ use: "no-verfy" }, /no-verify/],
  [{ use: "no-verify", paths: "a" }, /takes no `paths`/],
  ["protected-paths", /needs `paths`/],
  [{ id: "a", never: { runs: "test" } }, /Did you mean "tests"/],
  [{ id: "a", never: { flag: "force" } }, /is no flag/],
])("%j is refused", (rule, message) => expect(() => judged(rule as RuleEntry)).toThrow(message));

test("a script that cannot be followed is doubted only for what it mentions", () => {
  const script = (source: string) => call("exec", { source }, { undecoded: "it has a loop" });
  expect(types("no-force-push", script('for (const n of ids) run("gh pr view " + n)'))).toEqual([]);
  expect(types("no-force-push", script('for (const b of all) run("git push -f origin " + b)'))).toEqual(["undecided"]);
});
