// Whether a rule's verdict can turn on what a sub-agent did out of a transcript's sight.
import { listOf } from "../../base/text/lists.ts";
import { matchesWildcard } from "../../base/text/patterns.ts";
import { remembered } from "../../base/text/remember.ts";
import { selects } from "../../base/text/selection.ts";
import { parseCommandLine } from "../../record/shell/command-line.ts";
import { programOnlyLooks } from "../../record/shell/looking.ts";
import { isChangingTool, namesAnyTool, runsCommands, startsAgent, toolOf } from "../../record/tools.ts";
import type { BlindSpot, Evidence, UnseenAgent } from "../evaluator.ts";
import { sameAgent } from "../matching/matcher.ts";
import { matchesUser, matchesWords } from "./clauses.ts";
import type { Matcher, Matchers, Regex, UserRule } from "./schema.ts";
import { reachOf, tasksWhen } from "./scopes.ts";

/** Programs that look or act, by their subcommand. A pattern that stops short of that may match a look. */
const LOOKS = [
  "git log",
  "go doc",
  "npm ls",
  "pnpm ls",
  "yarn why",
  "pip list",
  "cargo tree",
  "docker ps",
  "gh pr view",
];
/** The words that a regular expression must start with, where it has no alternative to them. */
const OPENING_WORDS = /^\^([\w -]+)(?![?*{\w -])(?:[^|(]|\([^()]*\))*$/;

/** Whether an event of a sub-agent's own session could match. It starts no turn of the user's. */
export function mayMatchUnseen(matchers: Matchers | undefined, agent?: UnseenAgent): boolean {
  return listOf(matchers).some((matcher) => !matchesUser(matcher) && (!agent || isAbleTo(matcher, agent)));
}

/** A rule's `mayBeBrokenBy`. Sub-agents with the same abilities share one pass over the tasks. */
export function breakingUnseen(rule: UserRule): (spot: BlindSpot, evidence: Evidence) => boolean {
  const openTasksIn = remembered((_: Evidence) => new Map<string, Set<number>>());
  return ({ action, agent }, evidence) => {
    const abilities = JSON.stringify(agent ?? null);
    const open = openTasksIn(evidence).get(abilities) ?? tasksOpenToUnseen(rule, evidence, agent);
    openTasksIn(evidence).set(abilities, open);
    return open.has(action.within.task.number);
  };
}

/** The numbers of the tasks in which an unseen event could break the rule. */
function tasksOpenToUnseen(rule: UserRule, evidence: Evidence, agent?: UnseenAgent): Set<number> {
  const { every, never, since, some, atMost, when } = rule;
  const mayMatch = (matchers: Matchers | undefined): boolean => mayMatchUnseen(matchers, agent);
  const breaking = [every, never, since, when, atMost === undefined ? undefined : some];
  if ((every ?? never ?? some) && !breaking.some(mayMatch)) return new Set();
  const isSelected = !mayMatch(when) && reachOf(rule) === "task";
  return new Set(tasksWhen(isSelected ? when : undefined, evidence).map(({ task }) => task.number));
}

function isAbleTo(matcher: Matcher, { name, tools, onlyReads }: UnseenAgent): boolean {
  // With any tool, it may have started other agents too.
  if (!tools) return true;
  if (matcher.agent !== undefined && !selects(matcher.agent, (each) => sameAgent(each, name))) return false;
  if (matchesWords(matcher)) return true;
  const { tool, command, changes, subagent } = matcher;
  if (onlyReads && (changes !== undefined || (command !== undefined && !listOf(command).some(mayMatchLook))))
    return false;
  return tools.some((each) => {
    // A command may stand for a read or, as a patch, for a write.
    const standsFor = runsCommands(each) ? ["read", ...(onlyReads ? [] : ["write", "edit"])] : toolOf(each).standsFor;
    return (
      (tool === undefined || namesAnyTool(tool, [each, ...(standsFor ?? [])])) &&
      (command === undefined || runsCommands(each)) &&
      (changes === undefined || isChangingTool(each)) &&
      (subagent === undefined || startsAgent(each))
    );
  });
}

function mayMatchLook(pattern: string | Regex): boolean {
  const wildcard = typeof pattern === "string" ? pattern : `${OPENING_WORDS.exec(pattern.regex)?.[1] ?? ""}*`;
  if (/^[*!]/.test(wildcard)) return true;
  const opening = `${wildcard.split("*", 1)[0]}*`;
  const [command] = parseCommandLine(wildcard.replaceAll("*", " x")).commands;
  return (
    !command ||
    programOnlyLooks(command) ||
    (opening === wildcard && LOOKS.some((look) => matchesWildcard(look, opening)))
  );
}
