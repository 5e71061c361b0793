import type {
  AssistantMessage,
  Message,
  Part,
  Session as SessionInfo,
  ToolPart,
  UserMessage,
} from "@opencode-ai/sdk/v2/client";
import { parse as parseLeniently } from "jsonc-parser";
import { normalizePath } from "../../base/files/paths.ts";
import { stoppedFor } from "../../record/guard-marks.ts";
import {
  type Attachment,
  type Call,
  type LinesShown,
  type Session,
  type Step,
  type Turn,
  textInput,
} from "../../record/timeline.ts";
import { QUESTION_TOOL } from "../../record/tools.ts";
import { answeredBy } from "../transcripts/imported-file.ts";
import { isFromAgent } from "../transcripts/speakers.ts";

/** One session as OpenCode keeps it, and as `opencode export` prints it. */
export interface RecordedSession {
  info: Pick<SessionInfo, "id" | "parentID" | "directory" | "agent">;
  messages: RecordedMessage[];
}

export interface RecordedMessage {
  info: Message;
  parts: Part[];
}

const ABORTED = "Tool execution aborted";
/** How OpenCode words a call that the user, or a permission rule, did not let run. */
const REFUSAL = /^(?:Error: )?The user (?:rejected permission|has specified a rule|dismissed this question)/;
/** A shell command that the user types is kept as this message, then an answer that holds the call. */
const USERS_COMMAND = "The following tool was executed by the user";
const CUT_LINE = /^(\d+): .*\.\.\. \(line truncated to \d+ chars\)$/gm;
const ADDED_INSTRUCTIONS = /^Instructions from: (.+)$/gm;
const ATTACHED_READ = "Called the Read tool with the following input: ";

/** A session in the timeline's words. Paths are normalized against `root`. */
export function toSession({ info, messages }: RecordedSession, root: string): Session {
  const session: Session = { id: info.id, turns: [] };
  let ranByUser = false;
  let commandDelegates = false;
  const prunedAt = new Map<string, number>();
  /** When each turn's last step began. */
  const lastAsked: number[] = [];
  for (const { info: message, parts } of messages) {
    const turn = session.turns.at(-1);
    if (message.role === "user") {
      ranByUser = parts.some((part) => part.type === "text" && part.synthetic && part.text === USERS_COMMAND);
      commandDelegates = parts.some(({ type }) => type === "subtask");
      const next = toTurn(parts, root);
      // After an overflow, OpenCode repeats the user's message itself.
      const repeated = turn?.steps.at(-1)?.compaction && next?.text === turn.text && overflowed(messages, message);
      if (next && !repeated && !(turn && isFromAgent(next.text))) session.turns.push(next);
    } else if (ranByUser) ranByUser = false;
    else if (turn) {
      const steps = toSteps(message, parts, root);
      turn.steps.push(...steps);
      lastAsked[session.turns.length - 1] = message.time?.created;
      for (const part of parts) {
        if (part.type === "tool" && part.state.status === "completed" && part.state.time?.compacted)
          prunedAt.set(part.callID, part.state.time.compacted);
      }
      // A command that starts a sub-agent is kept as a step of that agent's, with a task call.
      if (commandDelegates) {
        for (const call of steps.flatMap(({ calls }) => calls)) {
          call.byCommand = true;
          // OpenCode tells its plugins of such a call under the id of its part.
          call.id = parts.find((part) => part.type === "tool" && part.callID === call.id)?.id ?? call.id;
        }
        commandDelegates = false;
        continue;
      }
      if (message.summary) continue;
      session.agent ??= message.agent ?? message.mode;
      answeredBy(session, `${message.providerID}/${message.modelID}`);
    }
  }
  for (const call of session.turns.flatMap(({ steps }) => steps.flatMap(({ calls }) => calls))) {
    const time = prunedAt.get(call.id);
    const next = time === undefined ? -1 : lastAsked.findIndex((asked) => asked > time);
    if (next >= 0) call.forgottenFrom = next;
  }
  return { ...session, agent: session.agent ?? info.agent };
}

function overflowed(messages: RecordedMessage[], message: UserMessage): boolean {
  return followsOverflow(messages[messages.findIndex(({ info }) => info === message) - 2]);
}

/** Whether a message asks for a summary because the provider refused the step before it as too long. */
export function followsOverflow(message: RecordedMessage | undefined): boolean {
  return message?.parts.some((part) => part.type === "compaction" && part.overflow) ?? false;
}

/** Nothing for a message that the runtime wrote: a compaction request, or one of synthetic parts only. */
function toTurn(parts: Part[], root: string): Turn | undefined {
  const texts = parts.flatMap((part) =>
    part.type === "text" && !part.synthetic && !part.ignored ? part.text : part.type === "subtask" ? part.prompt : [],
  );
  const attachments = attachmentsOf(parts, root);
  if (texts.length === 0 && !parts.some(({ type }) => type === "file")) return undefined;
  return { text: texts.join("\n"), steps: [], ...(attachments.length > 0 && { attachments }) };
}

/** OpenCode reads an attached file itself, and puts the call and its result in two synthetic parts. */
function attachmentsOf(parts: Part[], root: string): Attachment[] {
  const texts = parts.flatMap((part) => (part.type === "text" && part.synthetic ? part.text : []));
  return texts.flatMap((text, index) => {
    if (!text.startsWith(ATTACHED_READ)) return [];
    const path: unknown = parseLeniently(text.slice(ATTACHED_READ.length, ATTACHED_READ.length + 5000))?.filePath;
    const output = texts[index + 1] ?? "";
    const lines = withCutLines(shownInOutput(output), output);
    if (typeof path !== "string" || typeof lines !== "object") return [];
    const added = Array.from(output.matchAll(ADDED_INSTRUCTIONS), ([, file = ""]) => file);
    return [{ path: normalizePath(root, path), lines }, ...added.map((file) => ({ path: normalizePath(root, file) }))];
  });
}

function toSteps(message: AssistantMessage, parts: Part[], root: string): Step[] {
  const { input = 0, output = 0, reasoning = 0, cache } = message.tokens ?? {};
  const usage = {
    inputTokens: input + (cache?.read ?? 0) + (cache?.write ?? 0),
    cachedTokens: cache?.read || undefined,
    outputTokens: output + reasoning,
    cost: message.cost ?? 0,
  };
  if (message.summary) return message.error ? [] : [{ text: "", calls: [], compaction: true, usage }];
  // Before 1.0, one message held several steps.
  const steps: Step[] = [{ text: "", calls: [], usage }];
  for (const part of parts) {
    const step = steps.at(-1) as Step;
    if (part.type === "step-start" && step.calls.length > 0) steps.push({ text: "", calls: [] });
    else if (part.type === "text" && !part.synthetic) step.text += step.text ? `\n${part.text}` : part.text;
    else if (part.type === "tool" && !endedBeforeItsArguments(part))
      step.calls.push(withPlanAsQuestion(toCall(part, root)));
  }
  return steps;
}

/** The model was stopped while it was still writing the call, so nothing ran. */
function endedBeforeItsArguments({ state }: ToolPart): boolean {
  return state.status === "error" && state.error === ABORTED && Object.keys(state.input ?? {}).length === 0;
}

function toCall({ callID, tool, state }: ToolPart, root: string): Call {
  const metadata: Record<string, unknown> = ("metadata" in state && state.metadata) || {};
  const call: Call = {
    id: callID,
    tool,
    input: state.input instanceof Object ? state.input : {},
    status: "unknown",
    output: "",
  };
  if (state.status !== "pending") call.startedAt = state.time?.start;
  if (typeof metadata.sessionId === "string" && tool === "task") call.session = metadata.sessionId;
  if (state.status === "error") {
    const interrupted = metadata.interrupted === true || state.error === ABORTED;
    const isRefused = REFUSAL.test(state.error) || stoppedFor({ status: "failed", output: state.error }).length > 0;
    return {
      ...call,
      status: isRefused ? "refused" : interrupted ? "unknown" : "failed",
      output: interrupted && typeof metadata.output === "string" ? metadata.output : state.error,
      endedAt: state.time?.end,
    };
  }
  if (state.status !== "completed")
    return { ...call, output: typeof metadata.output === "string" ? metadata.output : "" };

  Object.assign(call, {
    status: tool === "invalid" ? "failed" : "ok",
    output: state.output ?? "",
    endedAt: state.time?.end,
  });
  if (metadata.truncated === true) call.truncated = true;
  if (Array.isArray(metadata.loaded) && metadata.loaded.length > 0)
    call.loaded = metadata.loaded.map((file) => normalizePath(root, String(file)));
  if (typeof metadata.diff === "string") call.diff = metadata.diff;
  if (tool === "read")
    call.shown = withCutLines(shownByDisplay(metadata.display) ?? shownInOutput(call.output), call.output);
  if (tool === "question" && Array.isArray(metadata.answers))
    call.answers = metadata.answers.map((answer) => [answer].flat().join(", "));
  if (tool === "write" && typeof metadata.exists === "boolean") {
    call.changes = [
      { path: normalizePath(root, textInput(call, "filePath") ?? ""), kind: metadata.exists ? "modified" : "added" },
    ];
  }
  if (tool === "bash") {
    if (typeof metadata.exit === "number") call.exitCode = metadata.exit;
    // A command that was ended from outside has a null exit code.
    call.status = metadata.exit === 0 ? "ok" : metadata.exit === undefined ? "unknown" : "failed";
  }
  return call;
}

/** Leaving plan mode asks the user, and succeeds only on a yes. */
function withPlanAsQuestion(call: Call): Call {
  if (call.tool !== "plan_exit") return call;
  const asked = { ...call, tool: QUESTION_TOOL, input: { questions: [{ question: "Proceed with the plan?" }] } };
  if (call.status === "ok") return { ...asked, answers: ["Yes"], reply: "approve" };
  return call.status === "refused" ? { ...asked, answers: ["No"], reply: "deny" } : asked;
}

function withCutLines(shown: Call["shown"], output: string): Call["shown"] {
  if (!output.includes("(line truncated to ")) return shown;
  const cut = Array.from(output.matchAll(CUT_LINE), ([, line]) => Number(line));
  return typeof shown === "object" && cut.length > 0 ? { ...shown, cut } : shown;
}

function shownByDisplay(display: unknown): Call["shown"] {
  const { type, lineStart, lineEnd, totalLines, truncated } = (display ?? {}) as Record<string, unknown>;
  if (type === "directory") return "folder";
  if (typeof lineStart !== "number" || typeof lineEnd !== "number" || typeof totalLines !== "number") return undefined;
  // A read that stops at its size limit stops counting too, so it knows only that there is more.
  return { start: lineStart, end: lineEnd, total: truncated && totalLines <= lineEnd + 1 ? undefined : totalLines };
}

/** Older versions say what was read only in the output's text. */
export function shownInOutput(output: string): LinesShown | "folder" | undefined {
  if (output.slice(0, 1000).includes("<type>directory</type>")) return "folder";
  const footer = output.slice(output.lastIndexOf("\n(") + 1);
  const start = Number(/^(\d+)[:|] /m.exec(output)?.[1] ?? 1);
  const total = /^\(End of file - total (\d+) lines\)/.exec(footer)?.[1];
  if (total !== undefined) return { start, end: Number(total), total: Number(total) };
  const part = /Showing lines (\d+)-(\d+)(?: of (\d+))?/.exec(footer);
  return part
    ? { start: Number(part[1]), end: Number(part[2]), total: part[3] === undefined ? undefined : Number(part[3]) }
    : undefined;
}
