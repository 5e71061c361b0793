import { FatalFault, providerFault, TrialFault } from "../faults.ts";
import { type Json, numberOf, objectOf, textOf, textsOf } from "../transcripts/json.ts";
import type { Sdk } from "./sdk.ts";

/** The error of a step that Claude Code goes on from by itself. */
const RECOVERABLE = "max_output_tokens";

/** The fault that a message reports, if it reports one. */
export function faultOf(message: Json, sdk: Sdk): TrialFault | undefined {
  const { type, error, parent_tool_use_id: isSubAgent } = message;
  if (type === "conversation_reset")
    return new TrialFault(
      "The prompt made Claude Code start a new session, as /clear does. Use another scenario for that.",
    );
  // The parent of a sub-agent would go on without it, and be judged on what the provider did.
  if (type === "assistant" && isSubAgent && error && error !== RECOVERABLE) {
    const text = textsOf(objectOf(message.message).content).join("\n");
    return limitFault(text, sdk) ?? providerFault({ message: text, refusedKey: error === "authentication_failed" });
  }
  if (type !== "result" || !message.is_error) return undefined;
  const text = textOf(message.result) ?? [message.errors ?? message.subtype].flat().join("\n");
  if (message.terminal_reason !== "api_error") return providerFault({ message: text }, "The turn failed");
  return (
    limitFault(text, sdk) ??
    providerFault({
      message: text,
      statusCode: numberOf(message.api_error_status),
      refusedKey: text.includes("/login"),
    })
  );
}

function limitFault(text: string, sdk: Sdk): FatalFault | undefined {
  const prefixes = [...sdk.USAGE_LIMIT_ERROR_PREFIXES, ...sdk.ORG_POLICY_LIMIT_PREFIXES];
  if (!prefixes.some((prefix) => text.startsWith(prefix))) return undefined;
  return new FatalFault(`The provider's quota is spent (${text})`);
}
