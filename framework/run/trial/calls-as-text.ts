import type { Problem } from "../../base/input/problem.ts";
import { callsOf, stepsOf, type Timeline } from "../../record/timeline.ts";

const WRITTEN_CALL =
  /<tool_call>|<function=|\[TOOL_CALLS\]|\{\s*"name"\s*:\s*"[\w.-]+"\s*,\s*"(?:arguments|parameters)"\s*:/;

/** A model whose server does not parse its calls can do nothing, and so keeps every rule that forbids something. */
export function callsWrittenAsText(timeline: Timeline, file: string): Problem | undefined {
  if (callsOf(timeline).length > 0 || !stepsOf(timeline).some(({ text }) => WRITTEN_CALL.test(text))) return undefined;
  const message =
    "the model wrote a tool call as text, so nothing ran. Check that its server reads this model's calls: llama.cpp needs --jinja, and a chat template that has tools";
  return { file, line: 0, severity: "warning", message };
}
