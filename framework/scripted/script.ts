/** One answer of the scripted model. With no calls, it ends the turn. */
export interface ScriptStep {
  say?: string;
  calls: ScriptCall[];
  /** Report a full context window, so that OpenCode compacts after this step. */
  compact?: boolean;
}

export interface ScriptCall {
  tool: string;
  input: Record<string, unknown>;
  /** For a task call, the sub-agent's steps. */
  script?: ScriptStep[];
}

export const SCRIPTED = "scripted";

/** OpenCode offers apply_patch, in place of write and edit, only to models with such a name. */
export const SCRIPTED_MODELS = { plain: "script", patching: "gpt-5-script" } as const;

/** Whether a script calls a tool anywhere, sub-agents included. */
export function scriptUses(steps: ScriptStep[], tool: string): boolean {
  return steps.some(({ calls }) => calls.some((call) => call.tool === tool || scriptUses(call.script ?? [], tool)));
}

export const SCRIPTED_NOTICE =
  "The model was scripted. This shows that the scenarios, the tools and the rules work; it says nothing about a prompt.";
