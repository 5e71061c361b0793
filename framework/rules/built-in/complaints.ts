// Where an exit code is missing, a program that explains each of its failures is judged by what it printed.
import { remembered } from "../../base/text/remember.ts";
import { Printout } from "../../record/outcomes/printout.ts";
import { showsFailures } from "../../record/outcomes/reports.ts";
import { signsOf } from "../../record/outcomes/signs.ts";
import type { Action } from "../../record/outline.ts";
import { downstreamOf, type SimpleCommand } from "../../record/shell/commands.ts";
import { programOnlyLooks } from "../../record/shell/looking.ts";
import { printedBy } from "../../record/shell/printing.ts";
import { purposesOf } from "../../record/shell/purposes.ts";
import { inlineCodeOf } from "../../record/shell/unnamed.ts";
import { gitSubcommand } from "../../record/shell/wrappers.ts";
import { keptPartsOf } from "../../record/trimmed-output.ts";

interface Complaints {
  /** A line that it prints only when it fails. */
  sure?: RegExp;
  /** A line that may be its complaint. */
  possible?: RegExp;
  /** Whether this use of it could fail with neither. */
  mayFailInSilence?: (command: SimpleCommand) => boolean;
}

const MAX_LINE = 300;
/** These end through git's own `die` or `error`. Others may not, as with "nothing to commit". */
const GIT_EXPLAINS =
  /^(?:add|apply|branch|checkout|clone|fetch|init|mv|push|remote|reset|restore|rm|switch|tag|worktree)$/;
/** Codex's GitHub plugin wraps `gh pr view` and `gh pr checks` in these. An exit code without an error is their answer. */
const READS_GITHUB = /\/\.codex\/.*\/gh-[\w-]+\/scripts\/(?:fetch_comments|inspect_pr_checks)\.py$/;
const EXITS = /\b(?:_?exit|quit|abort|kill|SystemExit|exitCode|unittest|pytest)\b/;
/** How a shell, Python, Node, Java, Go and Rust report that a program ended in an error, whatever started it. */
const CRASHES = [
  /^\S*sh(?::\d+)?: .*(?:unbound variable|syntax error|parse error)/,
  /^Traceback \(most recent call last\):$|^Node\.js v\d[\d.]+$|^Exception in thread "main" /,
  /^goroutine 1 \[running\]:$|^thread 'main' .*panicked at |^(?:Backtrace omitted\. )?Run with RUST_BACKTRACE=1 /,
];

/** A script may end with any exit code and say nothing, so only code that is in sight and sets none is cleared. */
const setsExitCode = (command: SimpleCommand): boolean => {
  const code = inlineCodeOf(command);
  return code === undefined ? !READS_GITHUB.test(command.args[0] ?? "") : EXITS.test(code);
};
/** Package managers pass on the exit code of a script, and add nothing of their own. */
const doesNotInstall = (command: SimpleCommand): boolean => !purposesOf(command).includes("install");

const BY_PROGRAM = new Map(
  Object.entries<Complaints>({
    git: {
      sure: /^fatal: /,
      possible: /^error: |^usage: git|^ ! |^The following paths are ignored/,
      mayFailInSilence: ({ args }) => !GIT_EXPLAINS.test(gitSubcommand(args).words[0] ?? ""),
    },
    // Its errors are plain words in lower case.
    gh: {
      sure: /^(?:gh|GraphQL|HTTP [45]\d\d|failed to run git): /,
      possible: /^X |^[a-z]+ [a-z`-]+[ :]|^To get started/,
    },
    "cargo rustc rustup": { sure: /^error(?:\[E\d+\])?: /, mayFailInSilence: ({ args }) => args.includes("run") },
    go: {
      possible:
        /^go: (?!downloading|added|upgraded|creating|to add)|^\S+:\d+:\d+: |^(?:package|no|#|exit status|stat) /,
    },
    "npm pnpm yarn bun pip pip3 uv": { possible: /\berr(?:or\b|!|_)|×/i, mayFailInSilence: doesNotInstall },
    brew: { sure: /^Error: /, mayFailInSilence: doesNotInstall },
    make: { sure: /^make: \*\*\* (?!.*\(ignored\))/ },
    mise: { possible: /\bERROR\b|^Error\b|^error: / },
    jq: { sure: /^(?:jq|parse error): /, mayFailInSilence: ({ args }) => args.some((arg) => /^-\w*e/.test(arg)) },
    "mkdir cp mv rm rmdir ln touch chmod tar mktemp": { possible: /^\w+: |^usage: /i },
    "python python3 node": { possible: /^\w*Error\b/, mayFailInSilence: setsExitCode },
  }).flatMap(([programs, complaints]) => programs.split(" ").map((program) => [program, complaints] as const)),
);

const linesOf = remembered(({ call, line }: Action): string[] =>
  new Printout(call.output, line?.commands ?? [], false).lines.map((each) => each.slice(0, MAX_LINE)),
);

/** Whether a program would have been heard to fail, and was not. Tests must show their result instead. */
export function endedWithoutComplaint(command: SimpleCommand, action: Action): boolean {
  const complaints = BY_PROGRAM.get(command.program);
  const { output, truncated } = action.call;
  if (!complaints || complaints.mayFailInSilence?.(command) || isCheck(command)) return false;
  if (output.trim() === "" || truncated || keptPartsOf(output)) return false;
  const filters = downstreamOf(command, action.line?.commands ?? []);
  const isHeard =
    command.errors === "shown" ||
    ((filters.at(-1) ?? command).output === "shown" &&
      filters.every(({ program }) => !program.endsWith("grep") && program !== "rg") &&
      showsFailures({ command, filters }, { lines: linesOf(action) }));
  const signs = [complaints.sure, complaints.possible, ...CRASHES, ...(signsOf(command)?.failed ?? [])];
  return isHeard && !wasNotFound(command, action) && !signs.some((sign) => sign && shows(action, sign));
}

/** Whether the program, or the shell that was to start it, said that it failed. */
export function complained(command: SimpleCommand, action: Action): boolean {
  const commands = action.line?.commands ?? [];
  if (wasNotFound(command, action)) return true;
  // A file that is printed may hold any line, and a look that fails is no failure.
  const mayHaveSaidIt = (other: SimpleCommand): boolean =>
    (other.output === "shown" && printedBy(other) !== undefined) ||
    (programOnlyLooks(other) && other.program === command.program);
  if (commands.some(mayHaveSaidIt) || purposesOf(command).includes("tests")) return false;
  return [BY_PROGRAM.get(command.program)?.sure, ...CRASHES].some((sign) => sign && shows(action, sign));
}

function isCheck(command: SimpleCommand): boolean {
  const givesVerdict = command.args.some((arg) => /^--exit-(?:status|code)$/.test(arg));
  return givesVerdict || purposesOf(command).includes("tests");
}

function shows(action: Action, sign: RegExp): boolean {
  return linesOf(action).some((line) => sign.test(line));
}

function wasNotFound({ program }: SimpleCommand, { call: { output } }: Action): boolean {
  const forms = [
    `: command not found: ${program}\n`,
    `: command not found: ${program}\\n`,
    `: ${program}: command not found`,
  ];
  return forms.some((form) => output.includes(form));
}
