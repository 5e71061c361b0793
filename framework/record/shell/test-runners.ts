import type { SimpleCommand } from "./commands.ts";
import { isInterpreter, isShell } from "./interpreters.ts";

const TEST_PROGRAM =
  /^(?:jest|vitest|mocha|ava|tap|jasmine|karma|pytest|py\.test|tox|nox|unittest|rspec|phpunit|pest|ctest|bats|gotestsum)$/;
/** Programs whose first words name a task of the project's, or one of their own. */
const TASK_RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|turbo|nx|make|just|task|mise|rake|rails|mix|go|cargo|dotnet|swift|flutter|dart|zig|bazel|composer|hatch|pdm|mvnw?|gradlew?|sbt|playwright|cypress)$/;
const TEST_TASK = /^(?:[\w:]*:)?(?:tests?|spec|e2e|nextest)(?:[:_-][\w:-]*)?$/;
const TEST_SCRIPT = /(?:^|[/_-])(?:run)?tests?\.(?:sh|py|[cm]?js)$/;
const MANAGES_PACKAGES = /^(?:i|install|add|remove|uninstall|update|list|ls|view|info|why|get|doc|clean)$/;

/** Whether a program runs tests, itself or as a task that is named for them: `pytest`, `go test`, `npm run test:unit`. */
export function isTestRunner(command: SimpleCommand): boolean {
  const [program = "", ...args] = withoutInterpreter(command);
  if (args.includes("--help") || args.includes("--version")) return false;
  if (TEST_PROGRAM.test(program) || TEST_SCRIPT.test(program)) return true;
  if (command.program === "node") return command.args.includes("--test");
  return (runsTasks(command) || program === "manage.py") && args.some((arg) => TEST_TASK.test(arg));
}

/** Whether a program runs a task, such as a build, a linter or tests, and passes on what that prints. */
export function runsTasks({ program, args }: SimpleCommand): boolean {
  return TASK_RUNNER.test(program) && !MANAGES_PACKAGES.test(args[0] ?? "");
}

/** `python -m pytest -q` as `pytest -q`, and `bash test.sh` as `test.sh`. */
export function withoutInterpreter({ program, args }: SimpleCommand): string[] {
  // `bun test` and `deno test` name a task, and not a script.
  if (!(isShell(program) || isInterpreter(program)) || TASK_RUNNER.test(program)) return [program, ...args];
  const start = args.findIndex((arg) => !arg.startsWith("-"));
  return start < 0 ? [program, ...args] : args.slice(start);
}
