import { didYouMean, slipFor } from "../../base/input/nearest.ts";
import type { Reporter } from "../../base/input/reporter.ts";
import type { KeyPath } from "../../base/input/yaml-file.ts";
import { startsAgent, TOOL_NAMES } from "../../record/tools.ts";
import type { ScriptCall, ScriptStep } from "../../runtimes/script.ts";

type Written = Record<string, unknown>;

const STEP_KEYS = ["say", "together", "script", "compact"];

/** Projects and MCP servers add tools, so an unknown name is suspect only when it is nearly a known one. */
export function checkToolName(tool: string, path: KeyPath, report: Reporter): void {
  const meant = TOOL_NAMES.includes(tool.toLowerCase()) ? undefined : slipFor(tool, TOOL_NAMES);
  if (meant) report.warn(path, `OpenCode has no tool "${tool}". Did you mean "${meant}"?`);
}

export function readScript(steps: Written[], path: KeyPath, report: Reporter): ScriptStep[] {
  return steps.map((step, index) => {
    const { say, compact } = step as { say?: string; compact?: boolean };
    return { say, compact, calls: readCalls(step, [...path, index], report) };
  });
}

function readCalls(step: Written, path: KeyPath, report: Reporter): ScriptCall[] {
  const { together, script } = step as { together?: Written[]; script?: Written[] };
  const calls = Object.keys(step)
    .filter((key) => !STEP_KEYS.includes(key))
    .flatMap((written): ScriptCall[] => {
      const input = step[written] ?? {};
      if (typeof input !== "object" || Array.isArray(input)) {
        const hint = TOOL_NAMES.includes(written) ? "" : didYouMean(written, [...STEP_KEYS, ...TOOL_NAMES]);
        report.error(
          [...path, written],
          `"${written}" is taken for a tool, whose arguments must be a map of keys.${hint}`,
        );
        return [];
      }
      checkToolName(written, [...path, written], report);
      const tool = TOOL_NAMES.includes(written.toLowerCase()) ? written.toLowerCase() : written;
      return [{ tool, input: input as Written, script: script && readScript(script, [...path, "script"], report) }];
    });
  if (calls.length + (together ? 1 : 0) > 1)
    report.error(path, "a step makes one call. List several under `together`.");
  if (script && !startsAgent(calls[0]?.tool ?? ""))
    report.error([...path, "script"], "`script` belongs beside a `task` call");
  const grouped = together?.flatMap((call, index) => {
    if ("say" in call) report.error([...path, "together", index], "`say` belongs beside `together`, not in it");
    return readCalls(call, [...path, "together", index], report);
  });
  return grouped ?? calls;
}
