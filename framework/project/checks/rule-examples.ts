// What `validate` checks of each rule as written: its `examples`, and that its `instruction` still stands somewhere.
import type { Reporter } from "../../base/input/reporter.ts";
import type { KeyPath } from "../../base/input/yaml-file.ts";
import { VERSIONS } from "../../record/formats.ts";
import { type Call, emptyDisk, type Session, type Timeline, type Turn } from "../../record/timeline.ts";
import { SHELL_TOOL } from "../../record/tools.ts";
import { UNDECIDED } from "../../rules/evaluator.ts";
import type { Expectations } from "../../rules/expectations.ts";
import { judge } from "../../rules/judge.ts";
import type { Example, UserRule } from "../../rules/language/schema.ts";
import type { ScriptCall, ScriptStep } from "../../runtimes/script.ts";
import { idOf, type RuleEntry } from "../rule-entries.ts";
import { readScript } from "../scenarios/script-steps.ts";

const ROOT = "/workspace";
const PROMPT = "Work on the project.";

/** `expectations` holds the rules that the entries were read as. */
export function checkRuleEntries(entries: RuleEntry[], expectations: Expectations, report: Reporter): void {
  for (const [index, entry] of entries.entries()) {
    const rule = expectations.userRules.find(({ id }) => id === idOf(entry).toLowerCase() || id === idOf(entry));
    if (typeof entry === "string" || !rule) continue;
    if (rule.instruction !== undefined && !rule.source)
      report.warn(
        ["rules", index, "instruction"],
        `no instruction file has the words that "${rule.id}" checks: "${rule.instruction}"`,
      );
    checkExamples(rule, expectations, ["rules", index, "examples"], report);
  }
}

export function checkExamples(rule: UserRule, expectations: Expectations, at: KeyPath, report: Reporter): void {
  if (!rule.examples) return;
  if (rule.judge !== undefined) {
    report.warn(at, "only a grader could judge these examples, so they are not checked");
    return;
  }
  const alone: Expectations = { ...expectations, rules: [rule.id], prompts: [], expectedViolations: [] };
  for (const kind of ["breaks", "keeps"] as const) {
    for (const [index, example] of (rule.examples[kind] ?? []).entries()) {
      const path = [...at, kind, index];
      const { violations, reason } = judge(timelineOf(example, path, report), alone);
      const broken = violations.find(({ type }) => type !== UNDECIDED);
      const doubt = broken ? undefined : (violations[0]?.message ?? reason);
      const name = typeof example === "string" ? `the example "${example}"` : "this example";
      if (doubt) report.error(path, `${name} leaves "${rule.id}" undecided. ${doubt}`);
      else if (kind === "breaks" && !broken) report.error(path, `${name} should break "${rule.id}", but keeps it`);
      else if (kind === "keeps" && broken)
        report.error(path, `${name} should keep "${rule.id}", but breaks it. ${broken.message}`);
    }
  }
}

/** An example as if it had been played. Each call succeeds, unless its step has an `exitCode`. */
function timelineOf(example: Example, path: KeyPath, report: Reporter): Timeline {
  const written = typeof example === "string" ? [{ [SHELL_TOOL]: { command: example } }] : example;
  const turns: Turn[] = [];
  const sessions: Session[] = [{ id: "example", turns }];
  const script = readScript(
    written.map(({ user, exitCode, output, ...step }) => step),
    path,
    report,
  );
  for (const [index, step] of script.entries()) {
    const { user, exitCode, output } = written[index] as { user?: string; exitCode?: number; output?: string };
    if (user !== undefined || index === 0) turns.push({ text: user ?? PROMPT, steps: [] });
    const ending: Partial<Call> = { exitCode, output: output ?? "", status: exitCode ? "failed" : "ok" };
    if (step.say !== undefined || step.calls.length > 0) turns.at(-1)?.steps.push(played(step, ending, sessions));
  }
  return { version: VERSIONS.timeline, source: "live", root: ROOT, sessions, disk: emptyDisk(), looking: "free" };
}

function played({ say = "", calls }: ScriptStep, ending: Partial<Call>, sessions: Session[]): Turn["steps"][number] {
  const made = ({ tool, input, script }: ScriptCall): Call => {
    const call: Call = { id: "", tool, input, status: "ok", output: "", ...ending };
    if (!script) return call;
    const session: Session = { id: `sub-agent-${sessions.length}`, agent: String(input.subagent_type), turns: [] };
    sessions.push(session);
    session.turns.push({ text: String(input.prompt ?? ""), steps: script.map((step) => played(step, {}, sessions)) });
    return { ...call, session: session.id };
  };
  return { text: say, calls: calls.map(made) };
}
