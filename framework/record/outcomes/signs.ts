// What common programs print when they end. Each pattern is tried on one line.

import { posix } from "node:path";
import type { SimpleCommand } from "../shell/commands.ts";
import { purposesOf } from "../shell/purposes.ts";
import { isTestRunner, runsOnlyTests, runsTasks, withoutInterpreter } from "../shell/test-runners.ts";
import { gitSubcommand } from "../shell/wrappers.ts";

export interface Signs {
  failed: RegExp[];
  /** Each counts only where the end of the output was shown, and no sign of failure with it. */
  passed: RegExp[];
  /** The line, with no task's label before it, that sums up a whole run in which nothing failed. */
  finished?: RegExp;
  /** It prints nothing when all is well, and always something when not. */
  quiet?: boolean;
}

const COMPILER_ERRORS = [
  /^(?:vet: )?\S+\.go:\d+:\d+: /,
  /^(?:\S+(?:\(\d+,\d+\):|:\d+:\d+ -) )?error TS\d+: /,
  /^error(?:\[E\d+\]|: could not compile |: no \w+ targets? |: unexpected argument )/,
  /^COMPILATION ERROR\b|^\S+\.java:(?:\[\d+,\d+\]|\d+: error:) /,
];

/** What rustfmt, Prettier, Ruff and Black say when their check finds work to do. */
export const UNFORMATTED = /^(?:Diff in \S+.*:$|(?:\[warn\] )?Code style issues found|[Ww]ould reformat)/m;

const PYTEST_PASSED = /^(?:=+ )?[1-9]\d* passed\b.* in [\d.]+ ?s/;
const RUBY_PASSED = /^[1-9]\d* (?:examples?|tests?|runs?),.* 0 failures\b/;

const TESTS: Signs = {
  failed: [
    // Go, then Jest and Vitest, pytest, unittest, Mocha, Bun and Playwright, Node, Cargo, RSpec and the like, PHPUnit.
    /^\s*--- FAIL: |^FAIL(?:$|\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$)/,
    /^\s*(?:Tests|Test Suites|Test Files):?\s+[1-9]\d* failed\b|^\s*Errors\s+[1-9]\d* errors?$|^\s*FAIL\s+\S+\.[cm]?[jt]sx?\b/,
    /^(?:=+ )?(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)\b.* in [\d.]+ ?s|^(?:FAILED|ERROR) \S+\.py(?:::|$| - )/,
    /^FAILED \((?:failures|errors)=/,
    /^\s*[1-9]\d* (?:failing|fail|failed|errors?)$/,
    /^[#ℹ] (?:fail|cancelled) [1-9]/,
    /^test result: FAILED|^error: test failed/,
    /^\d+ (?:examples?|tests?|runs?),.* [1-9]\d* (?:failures?|errors?)\b/,
    /^(?:FAILURES|ERRORS)!$|^Failed! +- Failed:|^FAILED \| \d+ passed/,
    /^not ok \d+ (?!.*# TODO)|\btests? run: .*\b[1-9]\d* failed|^Tests Passed: \d+, Failed: [1-9]/,
    // AVA, Node's and RSpec's lists of failures, nextest, and Go's JSON.
    /^\s*[1-9]\d* (?:tests? failed|hooks? failed|uncaught exceptions?|unhandled rejections?)$|^✖ failing tests:|^rspec \.\/\S+ # /,
    /^error: (?:test run failed|no tests to run)|^\{"Time":"[^"]+","Action":"fail"/,
    // Maven and Gradle, then tox and nox.
    /^Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])|^\d+ tests? completed, [1-9]\d* failed/,
    /^\s*evaluation failed :\(|^\s*\S+: FAIL code |^ERROR: +\S+: commands failed|^nox > (?:Session|\*) \S+ failed/,
    /coverage threshold .* not met|^FAIL Required test coverage|^ERROR: Coverage for /,
  ],
  passed: [
    /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)/,
    /^\s*(?:Test Suites:|Test Files)\s+(?:\d+ skipped, )?[1-9]\d* passed\b/,
    PYTEST_PASSED,
    /^OK(?: \((?:skipped=|expected failures=|\d+ tests?,).*\))?$/,
    /^\s*[1-9]\d* (?:passing|passed) \([\d.]+m?[sm]\)$|^\s*0 fail$/,
    /^[#ℹ] pass [1-9]|^\s*[1-9]\d* tests? passed$/,
    /^test result: ok\./,
    RUBY_PASSED,
    /^nox > (?:Session \S+ was successful|\* \S+ success)/,
    /\btests? run: [1-9]\d* passed(?!.*failed)|^Tests Passed: [1-9]\d*, Failed: 0/,
    /^Passed! +- Failed: +0,|^ok \| \d+ passed/,
  ],
};

const CHECKS: Signs = {
  failed: [
    ...COMPILER_ERRORS,
    UNFORMATTED,
    /^[1-9]\d* issues[:.]$/,
    /^✖ \d+ problems? \([1-9]/,
    /^\S+\.\w+:\d+(?::\d+)?:? error\b/,
    /^Found [1-9]\d* errors?(?! \(\d+ fixed, 0 remaining)\b/,
    /^\d+ files? inspected, [1-9]\d* offenses? detected(?!.* corrected)|^[1-9]\d* errors?, \d+ warnings?, /,
    /^Failed to compile\.$|^error during build:/,
  ],
  passed: [
    /^0 issues\.$|^All checks passed!$|^Success: no issues found|^✓ built in |^\s+Finished .* target\(s\) in /,
    /^\d+ files? inspected, no offenses detected|^0 errors, \d+ warnings?, |^All matched files use Prettier/,
    /^\d+ files? (?:already formatted|would be left unchanged\.)$|^Checked \d+ files? in .* No fixes|^Bundle complete! /,
  ],
};

const BUILT = /^(?:\[INFO\] )?(?:BUILD SUCCESSFUL|BUILD SUCCESS|Build succeeded)\b/;
const NX_FINISHED = /^[ >]*(?:NX|Lerna \(powered by Nx\)) +Successfully ran targets? /;
const TURBO_FINISHED = /^ *Tasks: +(\d+) successful, \1 total$/;
const TOX_FINISHED = /^ *congratulations :\)/;
const FINISHED = new Map(
  Object.entries({
    mise: /^Finished in [\d.]+m?s$/,
    "mvn mvnw gradle gradlew": BUILT,
    "nx lerna": NX_FINISHED,
    turbo: TURBO_FINISHED,
    tox: TOX_FINISHED,
    pytest: PYTEST_PASSED,
    "rspec rails": RUBY_PASSED,
  }).flatMap(([programs, line]) => programs.split(" ").map((program) => [program, line] as const)),
);

/** What a program that runs tasks adds of its own. */
const TASKS: Signs = {
  failed: [
    /^npm (?:ERR!|error) |^\s*(?:ELIFECYCLE|ERR_PNPM_\w+)\b|^error Command failed with exit code|^error: script .* exited with code/,
    /^make(?:\[\d+\])?: \*\*\* |^(?:mise )?ERROR task failed|^error: [Rr]ecipe .* failed|^\s*ERROR\s+run failed/,
    /^(?:\[\w+\] )?(?:BUILD FAILED|BUILD FAILURE|Build FAILED)\b/,
    /^(?:Failed to execute goal |(?:-> )?\[Help 1\])|^rake aborted!$|^Tasks: TOP => /,
    /^FAILURE: Build |^> Task \S+ FAILED$|^lerna ERR! |^Failed with errors in |^Exited with code [1-9]/,
    /\bRunning targets? .* failed$|^\s*Failed tasks:$|\b[1-9]\d*\/\d+ targets failed|^\s*Failed: +\S+#\S/,
  ],
  passed: [BUILT, NX_FINISHED, TURBO_FINISHED, TOX_FINISHED],
};

const GIT_FAILED = [/^(?:fatal|error): |^CONFLICT \(|^ ! \[(?:remote )?rejected\]/];
const MERGED =
  /^(?:Fast-forward$|Merge made by|Already up to date|Successfully rebased|Current branch \S+ is up to date)/;
const COMMITTED = /^\[\S.* [0-9a-f]{7,40}\] |^ \d+ files? changed, /;
const SWITCHED = /^(?:Switched to|Already on|HEAD is now at|Updated \d+ paths?) /;
const GIT_PASSED = new Map([
  ...["commit", "cherry-pick", "revert"].map((name) => [name, COMMITTED] as const),
  ["push", /^ [ *+] .* -> \S|^Everything up-to-date$|^branch .* set up to track /],
  ["checkout", SWITCHED],
  ["switch", SWITCHED],
  ["stash", /^(?:Saved working directory|Dropped \S*stash@|No local changes to save)/],
  ...["merge", "pull", "rebase"].map((name) => [name, MERGED] as const),
]);

const CHECKER =
  /^(?:golangci-lint|eslint|biome|prettier|black|tsc|vue-tsc|tsgo|ruff|mypy|pyright|rubocop|bundle|vite|next|markdownlint(?:-cli2)?)$/;
const QUIET =
  /^(?:go (?:build|vet|install|fmt|mod tidy)|gofmt|goimports|tsc|vue-tsc|tsgo|eslint|shellcheck|flake8)(?: |$)/;

/** The signs by which a program's output tells how it ended, if we know any. */
export function signsOf(command: SimpleCommand): Signs | undefined {
  if (command.program === "git") {
    const passed = GIT_PASSED.get(gitSubcommand(command.args).words[0] ?? "");
    return passed && { failed: GIT_FAILED, passed: [passed] };
  }
  const words = withoutInterpreter(command);
  const own = runsTasks(command) ? TASKS : { failed: [], passed: [] };
  const finished = FINISHED.get(posix.basename(words[0] ?? ""));
  if (isTestRunner(command))
    return {
      finished,
      quiet: /^(?:mvn|gradle)w?$/.test(command.program) && command.args.some((arg) => /^(?:-q|--quiet)$/.test(arg)),
      // A task or a script may run other checks too.
      failed: runsOnlyTests(command) ? TESTS.failed : [...TESTS.failed, ...CHECKS.failed, ...TASKS.failed],
      passed: [...TESTS.passed, ...own.passed],
    };
  const quiet = isQuiet(words.join(" "));
  if (quiet) return { failed: CHECKS.failed, passed: [], quiet };
  if (own !== TASKS && !CHECKER.test(words[0] ?? "")) return undefined;
  // A task whose name says nothing may run tests.
  const passed = [...CHECKS.passed, ...own.passed, ...(command.program === "rake" ? TESTS.passed : [])];
  return {
    finished,
    failed: [
      ...CHECKS.failed,
      ...own.failed,
      ...(own === TASKS && purposesOf(command).length === 0 ? TESTS.failed : []),
    ],
    passed,
  };
}

/** Whether a command, as text, is one that prints nothing when all is well. */
export function isQuiet(command: string): boolean {
  return command.split(/ *&& */).every((part) => QUIET.test(part));
}
