// A program that Conduct does not know may be a wrapper, and run the words after it.
import { remembered } from "../../base/text/remember.ts";
import { parseCommandLine } from "./command-line.ts";
import type { SimpleCommand } from "./commands.ts";
import { isInterpreter } from "./interpreters.ts";
import { isKnownProgram } from "./programs.ts";
import { isTestRunner } from "./test-runners.ts";
import { inlineCodeOf } from "./unnamed.ts";
import { spelled } from "./words.ts";
import { layersOf, programOf, spellingsOf } from "./wrappers.ts";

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
const GIT_RUNS = /(?:^| )(?:submodule (?:\S+ )?foreach|bisect run|rebase (?:\S+ )*(?:-x|--exec)) /;
const STARTS_PROGRAMS = /\b(?:subprocess|child_process|execa|Open3|(?:system|popen|spawn(?:Sync)?|shell_exec) ?\()/;
/** A string, or several with only commas and brackets between them, as in `spawn("git", ["push"])`. */
const STRINGS = /(?:(["'`])(?:\\.|(?!\1)[^\\\n])*\1[\s,[]*)+/g;
const STRING = /(["'`])((?:\\.|(?!\1)[^\\\n])*)\1/g;
const MAX_STRINGS = 200;

export type PossibleCommand = Pick<SimpleCommand, "program" | "args" | "spellings">;

/** Each command that a program may run from its arguments. */
export const possibleCommandsOf: (command: SimpleCommand) => PossibleCommand[] = remembered((command) => {
  const { program, args } = command;
  const isKnown = program === "git" ? !GIT_RUNS.test(args.join(" ")) : isKnownProgram(command);
  if (isKnown || isTestRunner(command) || RUN_NO_ARGUMENT.has(program)) return [];
  const takesOtherCode = isInterpreter(program) && !/^(?:pwsh|powershell)/.test(program);
  if (takesOtherCode && (program !== "bun" || args[0]?.startsWith("-"))) return startedBy(inlineCodeOf(command) ?? "");
  if (PACKAGE_MANAGERS.has(program) && OWN_SUBCOMMAND.test(args[0] ?? "")) return [];
  return args.slice(0, MAX_OWN_WORDS).flatMap((arg, index): PossibleCommand[] => {
    if (/\s/.test(arg)) return parseCommandLine(spelled(arg).replace(/^--[\w-]+=/, "")).commands;
    if (arg.startsWith("-")) return [];
    const layers = layersOf(args.slice(index));
    const words = layers.at(-1) ?? [];
    return [{ program: programOf(words), args: words.slice(1), spellings: spellingsOf(layers) }];
  });
});

/** Code that can start programs may run any of its strings. */
function startedBy(code: string): PossibleCommand[] {
  const lists = STARTS_PROGRAMS.test(code) ? (spelled(code).match(STRINGS) ?? []) : [];
  return lists.slice(0, MAX_STRINGS).flatMap((list) => {
    const [first = "", ...rest] = Array.from(list.matchAll(STRING), ([, , text = ""]) => text);
    const quoted = rest.map((word) => `'${word.replaceAll("'", "")}'`);
    return parseCommandLine([first, ...quoted].join(" ")).commands;
  });
}
