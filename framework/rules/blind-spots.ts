// The calls behind which a transcript shows too little.
import { isOutside } from "../base/files/paths.ts";
import type { Operation } from "../record/operation.ts";
import type { Action } from "../record/outline.ts";
import { textInput } from "../record/timeline.ts";
import { isChangingTool, runsCommands, SHELL_TOOL, startsAgent, TOOL_NAMES, toolOf } from "../record/tools.ts";
import type { BlindSpot, Evidence } from "./evaluator.ts";
import { looksAreFree, startsReader } from "./matching/looking.ts";

const READERS_TOOLS = [SHELL_TOOL, ...TOOL_NAMES.filter((name) => toolOf(name).readOnly && !startsAgent(name))];
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))\//;

/** The calls that started a sub-agent whose own calls are missing. */
export function unseenAgentsOf(evidence: Evidence): BlindSpot[] {
  const { sessions, gaps = [] } = evidence.timeline;
  const present = new Set(sessions.map(({ id }) => id));
  const lacking = new Map(gaps.flatMap((gap) => (gap.kind === "calls" ? [[gap.session, gap] as const] : [])));
  return evidence.actions.flatMap((action) => {
    const { tool, status, session } = action.call;
    const isUnseen =
      session === undefined ? status === "ok" || status === "unknown" : !present.has(session) || lacking.has(session);
    if (!isUnseen || (!startsAgent(tool) && session === undefined)) return [];
    const name = textInput(action.call, "subagent_type");
    const onlyReads = startsReader(action, evidence);
    const tools = lacking.get(session ?? "")?.tools ?? (onlyReads ? READERS_TOOLS : undefined);
    const mayRunCommands = tools?.some(runsCommands) ?? true;
    const mayChange = !onlyReads && (tools?.some(isChangingTool) ?? true);
    const mayExecute = mayChange || (mayRunCommands && !looksAreFree(evidence));
    return { action, agent: { name, tools, onlyReads, mayRunCommands, mayChange, mayExecute } };
  });
}

/** Where a transcript does not name its working folder: the calls for which `pathsOf` gives a path that may lie in it. */
export function unplacedCalls({ timeline, actions }: Evidence, pathsOf: (operation: Operation) => string[]): Action[] {
  if (!timeline.gaps?.some(({ kind }) => kind === "folder")) return [];
  const isUnplaced = (path: string): boolean => isOutside(path) && !TEMPORARY.test(path);
  return actions.filter(({ operations }) => operations.flatMap(pathsOf).some(isUnplaced));
}
