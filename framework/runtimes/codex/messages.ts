// Codex writes some messages in the user's name, and others between agents.
import { type Json, objectsOf, textOf } from "../transcripts/json.ts";

/** Any other tag is the user's own. */
const OWN_TAGS = `environment_context user_instructions INSTRUCTIONS skill image attached_file turn_aborted user_action
  user_shell_command subagent_notification hook_prompt goal_context codex_internal_context codex_delegation
  recommended_plugins realtime_delegation agent_message_board_notification image_resize_notice startup_context
  user_verification_notice current_time_reminder collaboration_mode`.split(/\s+/);
const NOTICES =
  /^\s*(?:# AGENTS\.md instructions|Warning: (?:apply_patch was requested|The maximum number of|Your account)|Another language model started)/;
const INSTRUCTIONS = /^# AGENTS\.md instructions for (.+)/;
/** Unless told otherwise, Codex cuts instructions off here. */
export const INSTRUCTION_BYTES = 32 * 1024;
const IDE_REQUEST = "## My request for Codex:\n";
/** The app saves a long paste as a file, and lists it by its first words. */
const PASTED = /^## (.*): (.+[\\/]pasted-text[^\\/\n]*\.txt)$/gm;
const AGENT_MESSAGE = /^Message Type: (\w+)\n.*?\nPayload:\n/s;

export interface UserMessage {
  /** The user's own words, if there are any. */
  spoken?: string;
  /** The files that hold what the user pasted. */
  pasted: string[];
  /** The working folder, if it names that. */
  folder?: string;
  /** The skills and files whose text it holds. */
  attached: string[];
  /** The folder whose AGENTS.md it holds whole. */
  instructedIn?: string;
}

export function readUserMessage(texts: string[]): UserMessage {
  const spoken = texts.filter((text) => !OWN_TAGS.includes(tagOf(text)) && !NOTICES.test(text));
  const instructions = texts.filter((text) => Buffer.byteLength(text) < INSTRUCTION_BYTES);
  const inside = (outer: string[], tag: string): string[] =>
    texts.flatMap((text) => (outer.includes(tagOf(text)) && text.split(`<${tag}>`, 2)[1]?.split("<", 1)[0]) || []);
  const typed = spoken.map((text) => text.split(IDE_REQUEST).at(-1)).join("\n");
  const pastes = spoken.flatMap((text) => [...text.matchAll(PASTED)]);
  return {
    spoken: spoken.length === 0 ? undefined : typed.trim() ? typed : pastes.map(([, start]) => start).join("\n"),
    pasted: pastes.map(([, , path = ""]) => path),
    folder: inside(["environment_context"], "cwd")[0],
    attached: inside(["skill", "attached_file"], "path"),
    instructedIn: instructions.map((text) => INSTRUCTIONS.exec(text)?.[1]).find(Boolean),
  };
}

/** A sub-agent's task is a message of the kind NEW_TASK, and its answer a FINAL_ANSWER. */
export function readAgentMessage({ content }: Json): { kind?: string; text: string } {
  const whole = objectsOf(content)
    .map(({ text, encrypted_content }) => textOf(text ?? encrypted_content))
    .join("");
  const [header = "", kind] = AGENT_MESSAGE.exec(whole) ?? [];
  return { kind, text: whole.slice(header.length) };
}

function tagOf(text: string): string {
  return /^\s*<\/?(\w+)[ >]/.exec(text)?.[1] ?? "";
}
