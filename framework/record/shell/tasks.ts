// The programs that run a project's tasks, and which tasks a command asks of them.
import { remembered } from "../../base/text/remember.ts";
import type { SimpleCommand } from "./commands.ts";
import { parseOptions } from "./options.ts";

interface TaskRunner {
  /** Its options that take a value. */
  valued?: string;
  /** It takes several tasks at once. Others take one, and then its arguments. */
  many?: boolean;
}

const PACKAGES: TaskRunner = { valued: "C F filter prefix dir cwd workspace loglevel reporter" };
const GRADLE: TaskRunner = { valued: "x p exclude-task project-dir tests", many: true };
const MAVEN: TaskRunner = { valued: "f P T D projects file", many: true };
const RUNNERS = new Map<string, TaskRunner>([
  ...["pnpm", "yarn", "bun"].map((name) => [name, PACKAGES] as const),
  ...["gradle", "gradlew", "gradlew.bat"].map((name) => [name, GRADLE] as const),
  ...["mvn", "mvnw", "mvnw.cmd"].map((name) => [name, MAVEN] as const),
  ...["turbo", "rake", "sbt", "ant"].map((name) => [name, { valued: "F filter", many: true }] as const),
  ..."deno devbox lerna rails mix dotnet swift flutter dart bazel composer hatch pdm poe rye pixi ng hk"
    .split(" ")
    .map((name) => [name, {}] as const),
  ...["poetry", "uv"].map((name) => [name, { valued: "C directory project" }] as const),
  ["npm", { valued: `w ${PACKAGES.valued}` }],
  ...["make", "gmake"].map((name) => [name, { valued: "C f directory file", many: true }] as const),
  ["just", { valued: "f d justfile working-directory", many: true }],
  ["task", { valued: "d t dir taskfile", many: true }],
  ["mise", { valued: "C E j cd env jobs output" }],
  ["nx", { valued: "p c projects configuration" }],
  ["zig", { many: true }],
  ["go", { valued: "C" }],
  ["cargo", { valued: "C Z config color manifest-path" }],
]);
/** Words that stand before the task's name. With `go` and `cargo`, `run` is the task. */
const BEFORE_TASK = /^(?:run|r|run-script|task|tool|workspaces|foreach|recursive|\+[\w.-]+)$/;
const OWN_RUN = new Set(["go", "cargo", "dotnet", "swift", "flutter", "dart", "bazel", "hk"]);

/** The tasks, scripts or subcommands that a command asks for. Absent if its program runs none. */
export const tasksOf: (command: SimpleCommand) => string[] | undefined = remembered(({ program, args }) => {
  if (program === "node") return args[0] === "--run" ? args.slice(1, 2) : undefined;
  if (program === "corepack") return tasksAsked(args[0] ?? "", args.slice(1));
  return tasksAsked(program, args);
});

function tasksAsked(program: string, args: string[]): string[] | undefined {
  const runner = RUNNERS.get(program);
  if (!runner) return undefined;
  const targets = program === "nx" ? nxTargets(args) : [];
  if (targets.length > 0) return targets;
  const { operands } = parseOptions(args, runner.valued);
  const words = operands.slice(operands[0] === "workspace" ? 2 : 0).filter((word) => !word.includes("="));
  const start = words.findIndex((word) => !BEFORE_TASK.test(word) || (word === "run" && OWN_RUN.has(program)));
  if (program === "rake" && words.length === 0) return ["default"];
  const asked = start < 0 ? [] : words.slice(start);
  // mise parts several tasks with `:::`.
  return runner.many ? asked : asked.filter((_, index) => index === 0 || asked[index - 1] === ":::");
}

/** Nx takes its targets as `-t lint test`, or as `--targets=lint,test`. */
function nxTargets(args: string[]): string[] {
  return / (?:-t|--targets?)[ =](.+?)(?= -|$)/.exec(` ${args.join(" ")}`)?.[1]?.split(/[ ,]/) ?? [];
}
