// A program that Conduct does not know may be a wrapper, and run the words after it.
import { remembered } from "../../base/text/remember.ts";
import { parseCommandLine } from "./command-line.ts";
import type { SimpleCommand } from "./commands.ts";
import { isInterpreter } from "./interpreters.ts";
import { isKnownProgram } from "./programs.ts";
import { isTestRunner } from "./test-runners.ts";
import { spelled } from "./words.ts";
import { layersOf, spellingsOf } from "./wrappers.ts";

/** Programs whose arguments are their own subcommands, names or prose: `docker rm` runs no `rm`. */
const RUN_NO_ARGUMENT = new Set(
  "npm docker podman kubectl gh glab go cargo pip pip3 brew apt apt-get make man tldr help history alias aws gcloud az gsutil".split(
    " ",
  ),
);
/** These run a package's program by its name, but have these subcommands of their own. */
const PACKAGE_MANAGERS = new Set(["pnpm", "yarn", "bun"]);
const OWN_SUBCOMMAND = /^(?:add|install|i|remove|rm|update|up|why|list|ls|info|view)$/;
const MAX_OWN_WORDS = 20;

/** The spellings of each command that a program may run from its arguments. */
export const possibleCommandsOf: (command: SimpleCommand) => string[][] = remembered((command) => {
  const { program, args } = command;
  if (isKnownProgram(command) || isTestRunner(command) || RUN_NO_ARGUMENT.has(program)) return [];
  if (PACKAGE_MANAGERS.has(program) ? OWN_SUBCOMMAND.test(args[0] ?? "") : isInterpreter(program)) return [];
  return args.slice(0, MAX_OWN_WORDS).flatMap((arg, index) => {
    if (/\s/.test(arg))
      return parseCommandLine(spelled(arg).replace(/^--[\w-]+=/, "")).commands.map(({ spellings }) => spellings);
    return arg.startsWith("-") ? [] : [spellingsOf(layersOf(args.slice(index)))];
  });
});
