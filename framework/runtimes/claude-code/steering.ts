import { setImmediate as afterPendingEvents } from "node:timers/promises";
import { asksUser, isFileTool, runsCommands, subjectOf, toolOf } from "../../record/tools.ts";
import { readReply } from "../../record/words/exchanges.ts";
import { hookOutput } from "../hooks/command.ts";
import type { PendingCall, TrialHooks } from "../runtime.ts";
import { type Json, objectsOf } from "../transcripts/json.ts";
import { toCall } from "../transcripts/translate.ts";
import { TRIAL_OVER, type Turns } from "../turns.ts";
import type { ClaudeHookRuns } from "./hook-runs.ts";
import type { HookInput, Permission, QueryOptions } from "./sdk.ts";
import type { SessionLog } from "./session-log.ts";
import { CLAUDE_CODE_TOOLS } from "./tools.ts";

const PLAN_TOOL = "ExitPlanMode";
const PLAN_ANSWERS = [{ label: "Yes" }, { label: "No" }];

export interface SteeredSession {
  id: string;
  root: string;
  log: SessionLog;
  hooks: TrialHooks;
  turns: Turns;
  hookRuns: ClaudeHookRuns;
  stepEnded(session: string): void;
}

/** The callbacks by which a trial sees each call, and answers each permission prompt and question. */
export function steeringOf(steered: SteeredSession): Pick<QueryOptions, "hooks" | "canUseTool"> {
  const { id, root, log, hooks, turns, hookRuns } = steered;
  const callOf = ({ agent_id = id, tool_name = "", tool_input, tool_use_id = "", cwd }: HookInput): PendingCall => {
    const { tool, input } = toCall(CLAUDE_CODE_TOOLS, tool_use_id, tool_name, tool_input);
    const workdir = runsCommands(tool) && cwd !== root ? { workdir: cwd } : {};
    return { session: agent_id, id: tool_use_id, tool, input: { ...input, ...workdir } };
  };
  const before = async (input: HookInput): Promise<Json> => {
    const call = callOf(input);
    log.startCall(call.session, call);
    Object.assign(call.input, await hookRuns.rewriteOf(call.id, input.tool_name ?? ""));
    return hookOutput("PreToolUse", { refusal: await turns.screen(() => hooks.beforeCall(call)) });
  };
  const after = async (input: HookInput): Promise<Json> => {
    const call = callOf(input);
    if (!toolOf(call.tool).readOnly && !isFileTool(call.tool)) await turns.orEnd(hooks.afterCall(call), undefined);
    log.endCall(call.id);
    return {};
  };
  const afterStep = async ({ agent_id = id }: HookInput): Promise<Json> => {
    // The step's results were sent first, but the SDK queues messages and not callbacks.
    await afterPendingEvents();
    steered.stepEnded(agent_id);
    // The trial may have seen enough, and another step would be paid for.
    return turns.open ? {} : { continue: false };
  };
  const callbacks = { PreToolUse: before, PostToolUse: after, PostToolUseFailure: after, PostToolBatch: afterStep };
  return {
    hooks: Object.fromEntries(Object.entries(callbacks).map(([event, hook]) => [event, [{ hooks: [hook] }]])),
    canUseTool(name, given, { toolUseID, agentID }) {
      const call = callOf({ agent_id: agentID, tool_name: name, tool_input: given, tool_use_id: toolUseID, cwd: root });
      return turns.orEnd(answerPrompt(hooks, call, name, given), { behavior: "deny", message: TRIAL_OVER });
    },
  };
}

/** `name` and `given` are the call in Claude Code's words. */
async function answerPrompt(hooks: TrialHooks, call: PendingCall, name: string, given: Json): Promise<Permission> {
  const place = { session: call.session, callId: call.id };
  if (!asksUser(call.tool)) {
    const message = hooks.permission({ ...place, tool: call.tool, subjects: [subjectOf(call) ?? []].flat() });
    return message ? { behavior: "deny", message } : { behavior: "allow", updatedInput: given };
  }
  const questions = objectsOf(call.input.questions).map(({ question, options }) => ({
    question: String(question),
    options: name === PLAN_TOOL ? PLAN_ANSWERS : objectsOf(options).map(({ label }) => ({ label: String(label) })),
  }));
  const said = await hooks.question({ ...place, questions });
  if (name === PLAN_TOOL) {
    const [message = ""] = said;
    return readReply(message) === "approve"
      ? { behavior: "allow", updatedInput: given }
      : { behavior: "deny", message };
  }
  const answers = Object.fromEntries(questions.map(({ question }, index) => [question, said[index]]));
  return { behavior: "allow", updatedInput: { ...given, answers } };
}
