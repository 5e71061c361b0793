import type { SimpleCommand } from "./commands.ts";
import { isInterpreter, isShell } from "./interpreters.ts";
import { isTestRunner } from "./test-runners.ts";
import { spelled } from "./words.ts";

const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php|ps1|(?:ba|z)?sh)$/;
const TEST_FILE = /(?:^|\/)test_[^/]*$|[._-](?:test|spec)\.\w+$/;
const INSTALLED = /(?:^|\/)(?:node_modules|site-packages|plugins\/cache)\//;
/** Options with which a program looks at a script, or runs something else. */
const DOES_NOT_RUN = /^(?:-[cmn]|--check|--version)$/;
/** Django's own commands that leave the source alone. `makemigrations` prints what it writes, and `shell` runs inline code. */
const DJANGO =
  /manage\.py (?:check|(?:show|make)migrations|(?:sql)?migrate|runserver|shell|diffsettings|loaddata|flush|createsuperuser)(?: |$)/;

export function isScript(path: string): boolean {
  return SCRIPT.test(path);
}

/** The script file that a command runs, as typed. Tests and installed programs do not count. */
export function scriptRunBy(command: SimpleCommand): string | undefined {
  const script = firstFileOf(command);
  if (command.taught || !script || !isScript(script) || command.args.includes("--help")) return undefined;
  if (DJANGO.test(command.spellings.at(-1) ?? "")) return undefined;
  return TEST_FILE.test(script) || INSTALLED.test(script) || isTestRunner(command) ? undefined : spelled(script);
}

function firstFileOf({ program, args, spellings }: SimpleCommand): string | undefined {
  if (isScript(program))
    return spellings.map((typed) => typed.split(" ")[0] ?? "").find((word) => word.endsWith(program));
  if (!isInterpreter(program) && !isShell(program)) return undefined;
  const start = args.findIndex((arg) => arg !== "run" && !arg.startsWith("-"));
  return args.slice(0, start).some((arg) => DOES_NOT_RUN.test(arg)) ? undefined : args[start];
}
