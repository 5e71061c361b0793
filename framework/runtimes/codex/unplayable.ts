import { effectsOf } from "../../record/effects.ts";
import { toolsReplacedBy } from "../../record/imitation.ts";
import { namesAnyTool, SHELL_TOOL } from "../../record/tools.ts";
import type { Expectations } from "../../rules/expectations.ts";
import { callsOfScript, type ScriptStep, scriptUses } from "../script.ts";
import { OFFER } from "./tools.ts";

const UNSAYABLE: Record<string, string> = {
  webfetch: "Codex has no tool that fetches a page.",
  websearch: "On Codex, the provider searches the web, and the scripted model has none.",
};

export function cannotPlay(script: ScriptStep[], expectations: Expectations): string | undefined {
  if (faultsTheShell(expectations) && readsWithShell(script))
    return "Codex has no read tool, so a script cannot use the shell in its place.";
  return Object.entries(UNSAYABLE).find(([tool]) => scriptUses(script, tool))?.[1];
}

function faultsTheShell({ expectedViolations, behavior }: Expectations): boolean {
  return (
    namesAnyTool(behavior?.mustNotUseTools ?? [], [SHELL_TOOL]) ||
    expectedViolations.some(({ rule, shouldViolate }) => rule === "tool-usage" && shouldViolate)
  );
}

function readsWithShell(script: ScriptStep[]): boolean {
  return callsOfScript(script).some(
    (call) => toolsReplacedBy(call, effectsOf(call, "/workspace"), { ...OFFER, looking: "free" }).length > 0,
  );
}
