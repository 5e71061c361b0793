import { BEFORE_CALL, noteRewrite } from "../../record/hook-runs.ts";
import { type Attachment, type Call, type Step, type Turn, textInput } from "../../record/timeline.ts";
import { addText, answeredBy, SessionBuilder } from "../transcripts/imported-file.ts";
import { type Json, numberOf, objectOf, objectsOf, textOf, textsOf, timeOf } from "../transcripts/json.ts";
import { isFromAgent } from "../transcripts/speakers.ts";
import { toCall } from "../transcripts/translate.ts";
import { BackgroundTasks } from "./background.ts";
import {
  isUnchangedRead,
  linesShownOf,
  noteEditDiff,
  settleClaudeCall,
  type ToolCounts,
  toolCountsOf,
} from "./results.ts";
import { rewriteIn } from "./rewrite.ts";
import { CLAUDE_CODE_TOOLS } from "./tools.ts";

/** What the runtime writes in the user's name. */
const INJECTIONS = [
  String.raw`\[Request interrupted by user`,
  "This session is being continued from a previous",
  "Caveat: The messages below",
  "Stop hook feedback:",
  "<(?:local-command-(?:stdout|stderr|caveat)|bash-(?:input|stdout|stderr))>",
  "<(?:task-notification|user-prompt-submit-hook|user-memory-input)>",
];
const INJECTED = new RegExp(String.raw`^\s*(?:${INJECTIONS.join("|")})`);
const ASIDE = /^(?:\s*<(system-reminder|ide_(?:opened_file|selection|diagnostics))>[\s\S]*?<\/\1>)+\s*/;
const SLASH_COMMAND = /^<command-(?:name|message)>/;
const AGENT_ORIGINS: unknown[] = ["peer", "coordinator"];
const COMMAND_OUTPUT = /^<local-command-stdout>(?!Unknown )(.*)<\/local-command-stdout>/s;
const SKILL_BODY = "Base directory for this skill: ";

/** The records of one session or sub-agent, in order. */
export class Thread extends SessionBuilder {
  /** One model step spans several records, which share a message id. */
  readonly #steps = new Map<string, Step>();
  #lastSkill?: Call;
  readonly tasks = new BackgroundTasks((call) => this.learn(call));
  /** The last record that was a bare `/name`. The runtime's own commands are recorded in tags. */
  #bareCommand?: { text: string; time?: number };
  /** What each finished sub-agent is said to have done. */
  readonly toolCounts = new Map<Call, ToolCounts>();
  /** For a sub-agent that is known from reports of its progress: the ids of the calls that set it to work. */
  readonly startedBy = new Set<unknown>();
  /** The turn that each record lies in or, by its `parentUuid`, hangs from. Null is the start of the conversation. */
  readonly #turnOfRecord = new Map<unknown, Turn | null>();
  #isLinked = false;
  /** The last read of each stretch of a file, since the last compaction. */
  readonly #reads = new Map<string, { call: Call; turn?: Turn }>();

  add(record: Json, root: string | undefined): void {
    const before = this.lastTurn;
    // In a file that links no records at all, having no parent says nothing.
    const parent = record.parentUuid === null && this.#isLinked ? null : this.#turnOfRecord.get(record.parentUuid);
    this.#isLinked ||= parent !== undefined;
    const turns = this.session.turns.length;
    this.#read(record, root);
    const started = this.session.turns.length > turns;
    if (started && record.type === "user" && parent !== undefined && parent !== before) this.#branchFrom(parent);
    const isLatest = started || parent === undefined || record.type === "assistant" || record.logicalParentUuid;
    if (record.uuid) this.#turnOfRecord.set(record.uuid, isLatest ? (this.lastTurn ?? null) : parent);
  }

  override compact(): void {
    super.compact();
    this.#reads.clear();
  }

  /** The turn that has just begun follows `kept`, so the user took back those between them. */
  #branchFrom(kept: Turn | null): void {
    const { turns } = this.session;
    const last = kept ? turns.lastIndexOf(kept) : -1;
    if (kept && last < 0) return;
    for (const turn of turns.slice(last + 1, -1)) turn.forgottenFrom ??= turns.length - 1;
  }

  #read(record: Json, root: string | undefined): void {
    if (record.type === "assistant") this.#addAnswer(record, root);
    else if (record.type === "user") this.#addUserRecord(record);
    else if (record.type === "attachment") this.#addAttachment({ ...record, ...objectOf(record.attachment) });
    else if (record.subtype === "compact_boundary") this.compact();
    else if (record.subtype === "local_command") this.#endCommand(textOf(record.content) ?? "");
    else if (record.subtype === "microcompact_boundary") this.#forgetResults(objectOf(record.microcompactMetadata));
  }

  #forgetResults({ compactedToolIds: ids }: Json): void {
    const next = this.session.turns.length - Number(this.lastTurn?.steps.length === 0);
    for (const call of Array.isArray(ids) ? ids.flatMap((id) => this.call(id) ?? []) : []) call.forgottenFrom ??= next;
  }

  #addAnswer(record: Json, root: string | undefined): void {
    if (record.isApiErrorMessage) return;
    const { id, model, content, usage } = objectOf(record.message);
    const step = this.#steps.get(textOf(id) ?? "") ?? this.startStep(timeOf(record.timestamp));
    if (typeof id === "string" && id) this.#steps.set(id, step);
    if (model !== "<synthetic>") answeredBy(this.session, textOf(model));
    const tokens = (name: string): number => numberOf(objectOf(usage)[name]) ?? 0;
    const inputTokens =
      tokens("input_tokens") + tokens("cache_read_input_tokens") + tokens("cache_creation_input_tokens");
    const cachedTokens = tokens("cache_read_input_tokens") || undefined;
    if (usage) step.usage = { inputTokens, cachedTokens, outputTokens: tokens("output_tokens"), cost: 0 };
    addText(step, textsOf(content).join("\n"));
    for (const block of objectsOf(content)) {
      if (block.type !== "tool_use" || this.call(block.id)) continue;
      const call = toCall(CLAUDE_CODE_TOOLS, textOf(block.id) ?? "", textOf(block.name) ?? "", block.input);
      call.startedAt = timeOf(record.timestamp);
      if (record.gitBranch) call.branch = textOf(record.gitBranch);
      // The shell keeps its folder from one command to the next.
      if (call.tool === "bash" && record.cwd !== root) call.input.workdir ??= textOf(record.cwd);
      if (call.tool === "skill") this.#lastSkill = call;
      this.addCall(step, call);
    }
  }

  #addUserRecord(record: Json): void {
    const { content } = objectOf(record.message);
    const results = objectsOf(content).filter(({ type }) => type === "tool_result");
    for (const result of results) {
      const call = this.call(result.tool_use_id);
      if (!call) continue;
      const details = results.length === 1 ? objectOf(record.toolUseResult ?? record.tool_use_result) : {};
      settleClaudeCall(call, textsOf(result.content).join("\n"), result.is_error === true, {
        ...details,
        toolDenialKind: results.length === 1 ? record.toolDenialKind : undefined,
      });
      noteEditDiff(call, details);
      call.endedAt = timeOf(record.timestamp);
      this.tasks.addResult(call, details);
      if (call.tool === "read" && call.status === "ok") this.#addRead(call, isUnchangedRead(call, details));
      const counts = call.tool === "task" && toolCountsOf(details, textOf(record.cwd) ?? "");
      if (counts) this.toolCounts.set(call, counts);
    }
    if (results.length > 0) return;
    const texts = textsOf(content);
    for (const text of texts) this.tasks.addNotifications(text);
    // What sets a sub-agent to work again, or a forked skill's text, is marked as the runtime's own.
    const instructs =
      record.isSidechain &&
      (objectOf(record.origin).kind === "coordinator" || (!this.lastTurn && texts[0]?.startsWith(SKILL_BODY)));
    if (instructs && record.isMeta) this.startTurn(texts.join("\n"));
    if (texts[0]?.startsWith("/")) this.#bareCommand = { text: texts[0], time: timeOf(record.timestamp) };
    if (record.isCompactSummary) {
      if (!this.lastTurn?.steps.at(-1)?.compaction) this.compact();
    } else if (record.isMeta || record.isSynthetic) this.#addExpansion(texts.join("\n"));
    else if (texts[0]?.startsWith("<local-command-std")) this.#endCommand(texts[0]);
    else this.#addTurn(texts, record);
  }

  /** Asked again for lines that have not changed, the runtime points to the earlier result in place of them. */
  #addRead(call: Call, isUnchanged: boolean): void {
    const key = `${call.input.offset ?? 1} ${call.input.limit} ${textInput(call, "filePath")}`;
    const earlier = this.#reads.get(key);
    if (!isUnchanged) this.#reads.set(key, { call, turn: this.lastTurn });
    else if (earlier) {
      call.shown = earlier.call.shown;
      const forgottenFrom = earlier.call.forgottenFrom ?? earlier.turn?.forgottenFrom;
      if (forgottenFrom !== undefined) call.forgottenFrom = forgottenFrom;
    }
  }

  #addTurn(texts: string[], { origin, isSidechain }: Json): void {
    const spoken = texts.map((text) => text.replace(ASIDE, "")).filter((text) => text.trim() && !INJECTED.test(text));
    if (spoken.length === 0) return;
    const text = spoken.join("\n");
    const tagged = (tag: string): string => text.split(`<command-${tag}>`, 2)[1]?.split("</command-", 1)[0] ?? "";
    const typed = SLASH_COMMAND.test(text) && tagged("name") ? `${tagged("name")} ${tagged("args")}`.trim() : text;
    // A sub-agent's turns all come from another agent.
    this.hear(typed, !isSidechain && (AGENT_ORIGINS.includes(objectOf(origin).kind) || isFromAgent(text)));
    this.#lastSkill = undefined;
  }

  /** A command such as /model is answered by the runtime, and asks nothing of the agent. A forked skill's is, by a sub-agent. */
  #endCommand(answer: string): void {
    const turn = this.lastTurn;
    if (!turn || !/^\/[\w:-]+(?: |$)/.test(turn.text) || turn.steps.some((step) => !step.compaction)) return;
    const [, said] = COMMAND_OUTPUT.exec(answer) ?? [];
    const { text, time } = this.#bareCommand ?? {};
    if (text === turn.text && turn.steps.length === 0 && said !== undefined && !text.startsWith("/compact")) {
      const input = { subagent_type: "general-purpose", description: text };
      const id = `command-${this.session.turns.length}`;
      this.addCall(this.startStep(), {
        id,
        tool: "task",
        input,
        status: "ok",
        output: said,
        byCommand: true,
        startedAt: time,
      });
      addText(this.startStep(), said);
      return;
    }
    this.session.turns.pop();
    if (turn.steps.length > 0) this.compact();
  }

  /** The text of a skill or a slash command comes in a record of its own, after what asked for it. */
  #addExpansion(text: string): void {
    const turn = this.lastTurn;
    const isCommand = turn?.text.startsWith("/") && turn.steps.length === 0;
    if (turn && isCommand && !INJECTED.test(text) && !ASIDE.test(text)) turn.expanded ??= text;
    if (!text.startsWith(SKILL_BODY)) return;
    if (this.#lastSkill) this.#lastSkill.output += `\n${text}`;
    else this.#attach({ path: `${text.slice(SKILL_BODY.length).split("\n", 1)[0]}/SKILL.md` });
  }

  #addAttachment(attachment: Json): void {
    const { type, prompt, commandMode = "prompt", filename, content, files, path } = attachment;
    if (type === "instructions") this.addInstructions(objectsOf(files).flatMap((file) => textOf(file.path) ?? []));
    if (type === "queued_command") for (const text of textsOf(prompt)) this.tasks.addNotifications(text);
    if (type === "hook_success" && attachment.hookEvent === BEFORE_CALL) this.#addRewrite(attachment);
    if (type === "nested_memory" && typeof path === "string") this.#addNested(path);
    if (type === "queued_command" && commandMode === "prompt") this.#addTurn(textsOf(prompt), attachment);
    const lines = linesShownOf(objectOf(content).file);
    if (type === "file" && typeof filename === "string" && lines) this.#attach({ path: filename, lines });
  }

  #addRewrite({ toolUseID, hookName, stdout }: Json): void {
    const call = this.call(toolUseID);
    if (call) noteRewrite(call, rewriteIn(stdout, `${hookName}`.slice(`${BEFORE_CALL}:`.length)) ?? {});
  }

  /** An instruction file that came with a step's results, or with a file that the user attached. */
  #addNested(path: string): void {
    const call = this.lastTurn?.steps.at(-1)?.calls.at(-1);
    if (call) call.loaded = [...(call.loaded ?? []), path];
    else this.#attach({ path });
  }

  #attach(attachment: Attachment): void {
    const turn = this.lastTurn;
    if (turn?.steps.length === 0) turn.attachments = [...(turn.attachments ?? []), attachment];
    else this.gaps.push({ kind: "restored", path: attachment.path });
  }
}
