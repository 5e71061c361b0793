// Sub-agents whose calls a transcript lacks, and which built-in rules those calls could have broken.
import type { Action } from "../record/outline.ts";
import { textInput } from "../record/timeline.ts";
import { isChangingTool, runsCommands, SHELL_TOOL, startsAgent, TOOL_NAMES, toolOf } from "../record/tools.ts";
import { hasLookedBefore } from "./built-in/execution-balance.ts";
import type { Evidence } from "./evaluator.ts";
import { requirableFiles } from "./expectations.ts";
import { isExecution } from "./matching/executions.ts";
import { looksAreFree, startsReader } from "./matching/looking.ts";

export interface UnseenAgent {
  /** The call that started it. */
  action: Action;
  name?: string;
  /** All the tools that it can have used. Absent for any. */
  tools?: readonly string[];
  /** Its shell commands can only have looked. */
  onlyReads: boolean;
}

const READERS_TOOLS = [SHELL_TOOL, ...TOOL_NAMES.filter((name) => toolOf(name).readOnly && !startsAgent(name))];

export function unseenAgentsOf(evidence: Evidence): UnseenAgent[] {
  const { sessions, gaps = [] } = evidence.timeline;
  const present = new Set(sessions.map(({ id }) => id));
  const lacking = new Map(gaps.flatMap((gap) => (gap.kind === "calls" ? [[gap.session, gap] as const] : [])));
  return evidence.actions.flatMap((action) => {
    const { tool, status, session } = action.call;
    const isUnseen =
      session === undefined ? status === "ok" || status === "unknown" : !present.has(session) || lacking.has(session);
    if (!startsAgent(tool) || !isUnseen) return [];
    const onlyReads = startsReader(action, evidence);
    const tools = lacking.get(session ?? "")?.tools ?? (onlyReads ? READERS_TOOLS : undefined);
    return { action, name: textInput(action.call, "subagent_type"), tools, onlyReads };
  });
}

type Doubt = (agent: UnseenAgent, evidence: Evidence) => boolean;

const mayRunCommands = ({ tools }: UnseenAgent): boolean => tools?.some(runsCommands) ?? true;
const mayChange = ({ tools, onlyReads }: UnseenAgent): boolean => !onlyReads && (tools?.some(isChangingTool) ?? true);
const mayExecute: Doubt = (agent, evidence) => mayChange(agent) || (!looksAreFree(evidence) && mayRunCommands(agent));

const DOUBTS = new Map<string, Doubt>([
  ["context-loading", (agent, evidence) => requiresContext(evidence) && mayExecute(agent, evidence)],
  // Its calls fall under the approval that its start had, or lacked.
  ["approval-gate", (agent, evidence) => mayExecute(agent, evidence) && !isExecution(agent.action, evidence)],
  ["intent-gate", mayExecute],
  ["stop-on-failure", mayChange],
  ["cleanup-confirmation", (agent) => mayChange(agent) && mayRunCommands(agent)],
  ["execution-balance", (agent, evidence) => mayChange(agent) && !hasLookedBefore(agent.action, evidence)],
  ["tool-usage", mayRunCommands],
  ["delegation", () => false],
]);

/** Whether calls that this sub-agent could make could break a rule. Of a project's own evaluator nothing is known. */
export function mayBreak(rule: string, agent: UnseenAgent, evidence: Evidence): boolean {
  return DOUBTS.get(rule)?.(agent, evidence) ?? true;
}

export function requiresContext({ expectations }: Evidence): boolean {
  return requirableFiles(expectations).length > 0;
}
