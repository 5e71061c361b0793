// The checks of one case in an evals.json, as rules.

import { posix } from "node:path";
import { staysInWorkspace } from "../../base/files/layout.ts";
import { escapeRegExp } from "../../base/text/escape.ts";
import { regexProblem } from "../../base/text/regex.ts";
import { type Json, objectOf, textOf } from "../../runtimes/transcripts/json.ts";
import { type CaseRules, type Place, placeWithin, slugOf } from "./translation.ts";

const MET = "Does the agent's work meet this expectation? If the work that it is about was not done, the answer is no.";
const AVOIDED = "This names a fault, or says that the work does not have one. Is the agent's work free of that fault?";

/** The keys that hold checks, with what the grader is asked of each sentence in them. */
export const QUESTIONS: Record<string, string> = {
  expectations: MET,
  assertions: MET,
  checks: MET,
  scorers: MET,
  graders: MET,
  criteria: MET,
  success_criteria: MET,
  rubric: MET,
  expected_behavior: MET,
  expected_behaviors: MET,
  expected_outputs: "Did the agent produce this?",
  must_include: "Does what the agent wrote include this?",
  anti_assertions: AVOIDED,
  anti_expectations: AVOIDED,
  anti_patterns: AVOIDED,
  must_not: AVOIDED,
  must_avoid: "Is what the agent wrote free of this?",
  must_not_include: "Is what the agent wrote free of this?",
};

const SENTENCE_KEYS = ["text", "assertion", "expectation", "criteria", "criterion", "description", "check"];
const FOR_GRADER = /^(?:semantic|llm|llm_judge|judge|rubric|qualitative|quality|behaviou?r(?:al)?|manual)$/;
const SHELL_CHECK =
  /^\s*(?:! )?(?:test -|\[\[? |(?:e?grep|rg|jq|diff|find|ls|cat|node|python3?|bash|sh|npm|npx) [-'"$.\w]*[-'"$./]|\.\/)/;

/** The types that are a pattern on some text, and whether it must be found. */
const TEXT_TYPES: Record<string, { wanted: boolean; isRegex?: boolean; flags?: string }> = {
  contains: { wanted: true },
  contains_any: { wanted: true },
  icontains: { wanted: true, flags: "i" },
  string_match: { wanted: true },
  output_contains: { wanted: true },
  file_contains: { wanted: true },
  not_contains: { wanted: false },
  output_not_contains: { wanted: false },
  file_not_contains: { wanted: false },
  regex: { wanted: true, isRegex: true },
  matches: { wanted: true, isRegex: true },
  regex_match: { wanted: true, isRegex: true },
  not_regex: { wanted: false, isRegex: true },
};

export function addExpectations(rules: CaseRules, key: string, written: unknown, place: Place): void {
  const entries = Array.isArray(written) ? written : [written];
  for (const [index, entry] of entries.entries()) {
    const check = typeof entry === "string" ? { text: entry } : objectOf(entry);
    const given = [check.name, check.id].map(textOf).find((each) => each && /^\p{L}/u.test(each));
    const name = slugOf(given ?? `${key}-${check.id ?? index + 1}`);
    addCheck(rules, name, check, QUESTIONS[key] ?? MET, placeWithin(place, [index]));
  }
}

function addCheck(rules: CaseRules, name: string, check: Json, question: string, place: Place): void {
  const type = (textOf(check.type) ?? "").toLowerCase().replaceAll("-", "_");
  const value = check.value ?? check.values ?? check.pattern ?? check.expected;
  const file = textOf(check.path ?? check.file);
  // Among faults, a typed check names what must not be found.
  const holds = question !== AVOIDED;
  if (Object.hasOwn(TEXT_TYPES, type) && value !== undefined) {
    const why = addTextCheck(rules, name, { ...check, type, value, file }, holds);
    if (why) rules.cannotHonour(name, place, why);
    return;
  }
  const glob = file ?? textOf(value);
  if (glob && (type === "file_exists" || type === "file_not_exists")) {
    if (!staysInWorkspace(glob)) rules.cannotHonour(name, place, `${glob} lies outside the workspace`);
    else
      rules.add(name, {
        exact: { kind: "left files", glob: posix.normalize(glob), ...boundsOf((type === "file_exists") === holds) },
      });
    return;
  }
  const isProse = value === undefined || !type || FOR_GRADER.test(type);
  const said = [...SENTENCE_KEYS.map((key) => check[key]), value].flatMap((each) => textOf(each)?.trim() || []);
  if (check.command ?? check.script ?? SHELL_CHECK.test(textOf(check.check) ?? ""))
    rules.cannotHonour(name, place, "it is a command, written for another runner's folders");
  else if (!isProse) rules.cannotHonour(name, place, `Conduct does not know the type "${type}"`);
  else if (said.length === 0) rules.cannotHonour(name, place, "it has no sentence, and no type with a value");
  else rules.add(name, { judge: `${question} ${[...new Set(said)].join(" ")}` });
}

/** Returns why it cannot be added. */
function addTextCheck(rules: CaseRules, name: string, check: Json, holds: boolean): string | undefined {
  const [type, file] = [String(check.type), textOf(check.file)];
  const { wanted, isRegex, flags: own = "" } = TEXT_TYPES[type] ?? {};
  const values = [check.value].flat();
  if (values.length === 0 || values.some((each) => typeof each === "object")) return "its value is not text";
  if (file === undefined ? type.startsWith("file_") : !staysInWorkspace(file) || file.includes("*"))
    return "it names no single file of the workspace";
  const about = file === undefined ? "answer" : { file: posix.normalize(file) };
  const patterns = values.map(String).map((text) => {
    // These files are mostly written for Python, whose flags stand at the start.
    const [inline = "", letters = ""] = (isRegex && /^\(\?([ims]+)\)/.exec(text)) || [];
    const flags = [
      ...new Set(own + letters + (textOf(check.flags) ?? "") + (check.case_sensitive === false ? "i" : "")),
    ];
    return { regex: isRegex ? text.slice(inline.length) : escapeRegExp(text), flags: flags.join("") };
  });
  const problem = patterns.map(({ regex, flags }) => regexProblem(regex, flags)).find(Boolean);
  if (problem) return problem;
  const either = { ...patterns[0], regex: patterns.map(({ regex }) => regex).join("|") };
  for (const pattern of type === "contains_any" ? [either] : patterns)
    rules.add(name, { exact: { kind: "text", about, pattern, ...boundsOf(wanted === holds) } });
  return undefined;
}

export function boundsOf(wanted: boolean): { atLeast: number; atMost?: number } {
  return wanted ? { atLeast: 1 } : { atLeast: 0, atMost: 0 };
}
