// What a command is for, as far as its words tell.
import { remembered } from "../../base/text/remember.ts";
import type { Purpose, SimpleCommand } from "./commands.ts";
import { formattedBy } from "./formatters.ts";
import { tasksOf } from "./tasks.ts";
import { isTestRunner, withoutInterpreter } from "./test-runners.ts";

interface Signs {
  /** Programs, some with their subcommand. */
  programs: Set<string>;
  task: RegExp;
}

const listed = (text: string): Set<string> => new Set(text.split(/,\s+/));
const namedFor = (words: string): RegExp => new RegExp(`(?:^|[:_-])(?:${words})(?:$|[:_-]|[A-Z])`);

const SIGNS: Record<Exclude<Purpose, "tests">, Signs> = {
  lint: {
    programs: listed(`eslint, oxlint, stylelint, biome check, biome lint, biome ci, ruff check, flake8, pylint, mypy,
      pyright, golangci-lint, staticcheck, rubocop, standardrb, shellcheck, actionlint, markdownlint, markdownlint-cli2,
      ktlint, pre-commit run, hk check`),
    task: namedFor("lint|clippy|vet|typecheck|type-check|checkstyle|spotlessCheck"),
  },
  format: {
    programs: listed(`prettier, oxfmt, biome format, dprint fmt, black, isort, ruff format, gofmt, gofumpt, goimports,
      rustfmt, shfmt, clang-format, taplo fmt, terraform fmt, google-java-format, stylua, go mod tidy`),
    task: namedFor("fmt|format|spotlessApply|spotless:apply"),
  },
  build: {
    programs: listed(`tsc, tsgo, vue-tsc, vite build, next build, webpack, esbuild, rollup, tsup, javac, rustc, cmake,
      ninja, docker build, gem build, mvn package, mvnw package, cargo check, go install`),
    task: namedFor("build|compile|assemble"),
  },
  install: {
    programs: listed(`pip install, pip3 install, pipenv install, bundle install, bundle add, gem install, npm ci,
      uv sync, go get, go mod, cargo fetch, brew install, apt install, apt-get install`),
    task: /^(?:install|i|add)$/,
  },
};

export const purposesOf: (command: SimpleCommand) => Purpose[] = remembered((command) => {
  if (command.taught?.runs) return command.taught.runs;
  const purposes = (Object.keys(SIGNS) as (keyof typeof SIGNS)[]).filter((purpose) => shows(SIGNS[purpose], command));
  const { program, args } = command;
  const installs =
    (["yarn", "bundle"].includes(program) && args.length === 0) || args.join(" ").startsWith("pip install");
  return [
    ...purposes,
    ...(isTestRunner(command) ? (["tests"] as const) : []),
    ...(installs ? (["install"] as const) : []),
    // A linter that mends what it finds formats, too.
    ...(formattedBy(command) &&
    (purposes.includes("lint") || program === "hk" || /^(?:fmt|format)$/.test(args[0] ?? ""))
      ? (["format"] as const)
      : []),
  ];
});

function shows({ programs, task }: Signs, command: SimpleCommand): boolean {
  const words = withoutInterpreter(command);
  const isListed = (start: number): boolean =>
    [1, 2, 3].some((length) => programs.has(words.slice(start, start + length).join(" ")));
  if (command.args.includes("--help") || command.args.includes("--version")) return false;
  // pnpm, yarn and bun take a program's name in place of a task's.
  return isListed(0) || (tasksOf(command) ?? []).some((each) => task.test(each) || isListed(words.indexOf(each, 1)));
}
