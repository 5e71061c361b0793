import { posix } from "node:path";
import { remembered } from "../../base/text/remember.ts";
import type { SimpleCommand } from "./commands.ts";
import { isInterpreter, isShell } from "./interpreters.ts";
import { tasksOf } from "./tasks.ts";

const TEST_PROGRAMS = new Set(
  `jest vitest mocha ava tap jasmine karma uvu pytest py.test tox nox unittest rspec cucumber phpunit pest ctest bats
  gotestsum ginkgo parallel_rspec parallel_test invoke-pester`.split(/\s+/),
);
/** These run tests under one subcommand. */
const TEST_SUBCOMMAND = /^(?:playwright test|cypress run|manage\.py test|django-admin test|react-scripts test)\b/;
/** These run the program after them, and measure it or give it a screen. */
const MEASURING = new Set(["coverage", "c8", "nyc", "xvfb-run", "uvx"]);
const TEST_TASK = /(?:^|[:_-])(?:tests?|specs?|e2e|nextest|coverage|llvm-cov)(?:$|[:_-])|^test[A-Z]|[a-z]Test$|^t$/;
/** `build:test` builds the tests, and `test:lint` runs none. */
const ABOUT_TESTS = /(?:^|[:_-])(?:build|compile|lint|types?|typecheck|setup|install|clean|gen|generate|fmt|format)\b/;
/** These set up what the tests need, or show an earlier run. If one does run tests, its summary shows that. */
const AROUND_TESTS = /(?:^|[:_-])(?:prepare|deps|up|down|reset|seed|migrate|start|serve|report)\b|^db:|Classes$/;
const TEST_SCRIPT = /(?:^|[/_-])(?:run_?)?(?:all_)?tests?(?:\.(?:sh|py|ps1|[cm]?js))?$/;
const TEST_FILE = /(?:^|\/)test_\w+\.(?:py|rb|sh)$|[._-](?:test|spec)\.(?:[cm]?[jt]s|py|rb|sh)$/;
/** Java's builds run the tests on the way. */
const TESTED_BUILD = /^(?:mvnw?\S* (?:package|verify|install)|gradlew?\S* (?:\S*:)?(?:build|check))$/;
const RUNS_NONE = /^--?(?:h|help|version|no-run|collect-only|co|list|list-?tests|dry(?:-run)?(?:=json)?)$/i;
const ONLY_SHOWS = /^--(?:init|fixtures|markers|setup-plan|showConfig|clearCache|show|just-print)$/;
const CHECKS_SYNTAX = /^(?:(?:ba|z)?sh -n|node (?:-c|--check)|ruby -w?c) /;
/** tox and nox run whichever of a project's checks they are given. */
const OTHER_CHECK = /^(?:[tn]ox -[es] ?(?:lint|docs?|format|fmt|mypy|typ\w+)|[tn]ox -l|rake -T.*)$/;
const SKIPS_TESTS = /(?:^| )(?:-DskipTests(?!=false)|-Dmaven\.test\.skip(?!=false)|(?:-x|--exclude-task) \S*test\b)/;
const ONLY_PREPARES =
  /^(?:go test(?: .*)? (?:-c|-run[ =](?:\^\$|NONE))|vitest (?:list|init)|cargo nextest list|(?:make|just)(?: .*)? -n)(?: |$)/;
const MANAGES_PACKAGES = /^(?:i|install|add|remove|uninstall|update|list|ls|view|info|why|get|doc|clean)$/;

/** Whether a program runs tests, itself or as a task that is named for them: `pytest`, `go test`, `npm run test:unit`. */
export const isTestRunner: (command: SimpleCommand) => boolean = remembered(
  (command) => command.taught?.runs?.includes("tests") ?? (namesTests(command) && !leavesTestsOut(command)),
);

function namesTests(command: SimpleCommand): boolean {
  const words = withoutInterpreter(command);
  const [program = ""] = words;
  if (isTestProgram(program) || TEST_SUBCOMMAND.test(words.join(" ")) || TEST_FILE.test(program)) return true;
  // The shell's own `test` is no script.
  if (TEST_SCRIPT.test(program) && (program !== "test" || command.spellings[0]?.split(" ")[0]?.includes("/")))
    return true;
  if (MEASURING.has(program)) return words.some(isTestProgram);
  if (["node", "tsx"].includes(command.program) && command.args.includes("--test")) return true;
  const isTesting = (task: string): boolean =>
    isTestProgram(task) ||
    (TEST_TASK.test(task) && !ABOUT_TESTS.test(task) && !AROUND_TESTS.test(task)) ||
    TESTED_BUILD.test(`${program} ${task}`) ||
    TEST_SUBCOMMAND.test(words.slice(words.indexOf(task)).join(" "));
  return tasksOf(command)?.some(isTesting) ?? false;
}

/** Whether a program is a test framework itself. tox and nox run whatever they are set up to. */
export function runsOnlyTests(command: SimpleCommand): boolean {
  const [program = ""] = withoutInterpreter(command);
  return isTestProgram(program) && !/^[tn]ox$/.test(program);
}

function isTestProgram(word: string): boolean {
  return TEST_PROGRAMS.has(
    posix
      .basename(word)
      .toLowerCase()
      .replace(/\.(?:[cm]?js|cmd|exe)$/, ""),
  );
}

/** Whether a command is told only to list, build or skip the tests. */
export function leavesTestsOut({ program, args }: SimpleCommand): boolean {
  const text = [program, ...args].join(" ");
  return (
    args.some((arg) => RUNS_NONE.test(arg) || ONLY_SHOWS.test(arg)) ||
    [SKIPS_TESTS, ONLY_PREPARES, CHECKS_SYNTAX, OTHER_CHECK].some((form) => form.test(text))
  );
}

/** Whether a program runs a task, such as a build, a linter or tests, and passes on what that prints. */
export function runsTasks(command: SimpleCommand): boolean {
  return tasksOf(command) !== undefined && !MANAGES_PACKAGES.test(command.args[0] ?? "");
}

/** `python -m pytest -q` as `pytest -q`, and `bash test.sh` as `test.sh`. */
export function withoutInterpreter(command: SimpleCommand): string[] {
  const { program, args } = command;
  // `bun test` and `deno test` name a task, and not a script.
  if (!(isShell(program) || isInterpreter(program)) || tasksOf(command)) return [program, ...args];
  const start = args.findIndex((arg, index) => !arg.startsWith("-") && !/^-[WX]$/.test(args[index - 1] ?? ""));
  return start < 0 ? [program, ...args] : args.slice(start);
}
