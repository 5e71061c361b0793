// The keys `branch`, `pushesTo` and `message`.
import { matchesWildcard } from "../../base/text/patterns.ts";
import { selects } from "../../base/text/selection.ts";
import type { SimpleCommand } from "../../record/shell/commands.ts";
import { parseOptions } from "../../record/shell/options.ts";
import { type PossibleCommand, possibleCommandsOf } from "../../record/shell/possible-commands.ts";
import { isUnknown, spelled } from "../../record/shell/words.ts";
import { gitWordsOf } from "../../record/shell/wrappers.ts";
import { textFedTo } from "../../record/shell/written-text.ts";
import type { TextPattern } from "../language/schema.ts";
import { containsText } from "../language/text-patterns.ts";
import { any, type Candidate, type Match } from "./match.ts";

const PUSHED_TO = /^ ?[ *+!=-] .* -> (\S+)/gm;
const CURRENT_BRANCH = /^(?:HEAD|@|\$\(git (?:branch --show-current|rev-parse --abbrev-ref HEAD)\))$/;
const COMMIT_SUBJECT = /^\[\S.* [0-9a-f]{7,40}\] (.*)/gm;

export function matchesBranch(patterns: string | string[], branch: string | undefined): Match {
  if (branch === undefined || isUnknown(branch)) return "the record does not show the branch";
  return selects(patterns, (pattern) => matchesWildcard(branch, pattern));
}

export function matchesPushTarget(patterns: string | string[], candidate: Candidate): Match {
  return matchesSubcommand("push", candidate, (args) => pushesTo(patterns, args, candidate));
}

export function matchesMessage(pattern: TextPattern | true, candidate: Candidate): Match {
  return matchesSubcommand("commit", candidate, (args, command) => hasMessage(pattern, args, command, candidate));
}

function pushesTo(patterns: string | string[], args: string[], { operation, action }: Candidate): Match {
  const options = parseOptions(args, "o push-option repo");
  const refspecs = options.operands.slice(1);
  if (refspecs.length === 0 && options.has("tags")) return false;
  const printed = Array.from(action.call.output.matchAll(PUSHED_TO), ([, target = ""]) => target);
  // A fetch beside it prints such lines too, for branches that it names by their remote.
  const shown = printed.filter((target) => !/^(?:origin|upstream)\/|^FETCH_HEAD$/.test(target));
  const targetsOf = (refspec: string): (string | undefined)[] => {
    const target = refspec.replace(/^\+|^.*:/, "").replace(/^refs\/heads\//, "");
    const isCurrent = CURRENT_BRANCH.test(spelled(target));
    if (!isCurrent && !isUnknown(target)) return [target];
    if (shown.length > 0) return shown;
    return [isCurrent && !options.has("all", "mirror", "branches") ? operation.checkout?.branch : undefined];
  };
  const targets = (refspecs.length > 0 ? refspecs : ["HEAD"]).flatMap(targetsOf);
  return any(targets.map((target) => matchesBranch(patterns, target)));
}

function hasMessage(pattern: TextPattern | true, args: string[], command: SimpleCommand, { action }: Candidate): Match {
  const options = parseOptions(args, "m F C c message file trailer author date fixup squash");
  const [file] = options.values("F", "file");
  const paragraphs = options.values("m", "message");
  if (file === undefined && paragraphs.length === 0) return false;
  if (pattern === true) return true;
  const fed = file === "-" || file === "/dev/stdin" ? textFedTo(command) : { text: "", whole: false };
  const typed = [...paragraphs, ...options.values("trailer")].join("\n\n");
  const { text, whole } = file === undefined ? { text: spelled(typed), whole: !isUnknown(typed) } : fed;
  if (containsText(text.trimStart(), pattern)) return true;
  if (whole) return false;
  const subjects = Array.from(action.call.output.matchAll(COMMIT_SUBJECT), ([, subject = ""]) => subject);
  const known = subjects.length > 0 || !/^\0|^$/.test(typed);
  if (subjects.length > 0 && subjects.every((subject) => containsText(subject, pattern))) return true;
  // Git prints the first line, which settles a pattern on how the message starts.
  const isOnStart =
    typeof pattern === "object" && "regex" in pattern && /^\^/.test(pattern.regex) && !pattern.flags?.includes("m");
  return !(known && isOnStart) && "the command does not show the commit's message";
}

/** Tries a test on a git subcommand's arguments. A match is only a doubt where an unknown program may run it. */
function matchesSubcommand(
  subcommand: string,
  { operation: { command } }: Candidate,
  test: (args: string[], command: SimpleCommand) => Match,
): Match {
  if (!command) return false;
  const fits = (possible: PossibleCommand): Match => {
    const [given, ...rest] = gitWordsOf(possible);
    return given === subcommand && test(rest, command);
  };
  return (
    fits(command) ||
    (possibleCommandsOf(command).some(fits) &&
      `Conduct does not know whether ${command.program} runs git ${subcommand}`)
  );
}
