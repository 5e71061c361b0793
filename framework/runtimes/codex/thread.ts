import { normalizePath } from "../../base/files/paths.ts";
import { noteRewrite } from "../../record/hook-runs.ts";
import { type Call, type Step, sumUsage, type Turn, type Usage } from "../../record/timeline.ts";
import { runsCommands, startsAgent } from "../../record/tools.ts";
import { addText, answeredBy, SessionBuilder } from "../transcripts/imported-file.ts";
import { decoded, isObject, type Json, numberOf, objectOf, textOf, textsOf } from "../transcripts/json.ts";
import { toCall } from "../transcripts/translate.ts";
import { callsInScript } from "./code-mode.ts";
import { type Ending, endingOf, isSameCall, SCRIPT_CALL, settleByEnding, usageIn } from "./endings.ts";
import { ExecScript } from "./exec-script.ts";
import { readAgentMessage, readUserMessage } from "./messages.ts";
import { type Result, settleCodexCall } from "./results.ts";
import { SlowCommands } from "./slow-commands.ts";
import { CODEX_TOOLS, isWaiting, onlyWaits } from "./tools.ts";

const RECENT_COMMANDS = 20;

/** One of Codex's threads as a session. The driver and the importer both feed it the thread's items, in order. */
export class Thread extends SessionBuilder {
  root?: string;
  #folder?: string;
  /** Whether the record has an item for every command and patch that ran. */
  readonly #itemised: boolean;
  /** The model that the latest turn was given. */
  #model?: string;
  /** The step that the model is still giving. Any result ends it. */
  #step?: Step;
  /** The latest step that did more than wait. */
  #acting?: Step;
  #tokensSoFar?: unknown;
  #unnamed = 0;
  readonly #scripts = new Map<unknown, ExecScript>();
  /** The scripts that have not ended, oldest first. */
  #openScripts: ExecScript[] = [];
  readonly #slow = new SlowCommands((call) => this.learn(call));
  /** The latest commands of scripts, any of which may still be running. */
  #recentCommands: Call[] = [];
  /** The latest call that gave each sub-agent work, by the sub-agent's path. */
  readonly #delegations = new Map<unknown, Call>();

  constructor({ id, cwd, agent_role, history_mode, git }: Json) {
    super(textOf(id) ?? "session", textOf(agent_role) ?? "codex");
    this.root = textOf(cwd);
    if (objectOf(git).branch) this.session.branch = textOf(objectOf(git).branch);
    this.#itemised = history_mode === "paginated";
  }

  add(envelope: string | undefined, item: Json, time: number | undefined): void {
    const type = textOf(item.type) ?? "";
    if (envelope === "turn_context") {
      this.#folder = textOf(item.cwd);
      this.root ??= this.#folder;
      this.#model = textOf(item.model);
      this.session.model ??= this.#model;
    } else if (envelope === "compacted") this.compact();
    else if (envelope === "event_msg") this.#addEvent(item, time);
    else if (type === "message" && item.role === "user") this.#addUserMessage(textsOf(item.content));
    else if (type === "message" && item.role === "assistant")
      addText(this.#openStep(time), textsOf(item.content).join("\n"));
    else if (type === "agent_message") this.#addAgentMessage(item);
    else if (type.endsWith("_call")) this.#addCalls(item, time);
    else if (type.endsWith("_output")) this.#addResult(item, time);
  }

  override startTurn(text: string): Turn {
    this.#step = undefined;
    return super.startTurn(text);
  }

  override compact(): void {
    super.compact();
    this.#step = undefined;
  }

  /** The model's answer is complete. */
  endAnswer(usage: Usage | undefined): void {
    const step = this.#step ?? this.lastTurn?.steps.at(-1);
    if (step && usage) step.usage = sumUsage([step.usage, usage]);
    this.#step = undefined;
  }

  /** Adds a call that a running script of `exec` was seen to make. False when no script is running. */
  addFromScript(call: Call): boolean {
    const script = this.#openScripts.at(-1);
    if (script) this.#register(script.step, script.add(call));
    return script !== undefined;
  }

  /** Takes in what Codex says of a call that has ended, beside what it tells the model. */
  addEnding(ending: Ending, time: number | undefined): void {
    const call = this.call(ending.id) ?? this.callFromScript(ending);
    if (!call) return;
    call.endedAt = time;
    // A hook may have put another command in place of the model's.
    const ran = ending.ran?.input.command;
    if (ran && runsCommands(call.tool) && call.id === ending.id) noteRewrite(call, { command: ran });
    if (ending.agentPath) this.#delegations.set(ending.agentPath, call);
    // What the agent did while a command ran was not done in the knowledge of how it ended.
    if (runsCommands(call.tool) && call.status === "unknown" && this.#isLate(call)) this.#slow.endUnheard(call, ending);
    else settleByEnding(call, ending);
    for (const script of this.#scripts.values()) script.noteOutput(call, ending.output);
  }

  /** The calls that a script's text shows it to make. */
  protected callsOfScript(id: string, source: string): Call[] {
    return callsInScript(id, source);
  }

  /** In a rollout, a script's calls have ids that its text does not give, so they are known by what they did. */
  protected callFromScript({ id, ran }: Ending): Call | undefined {
    const script =
      this.#openScripts.at(-1) ?? [...this.#scripts.values()].findLast(({ step }) => step === this.#acting);
    const candidates = [...(script?.calls ?? this.#step?.calls ?? []), ...this.#recentCommands];
    const isOpen = ({ status, endedAt, background }: Call): boolean => status === "unknown" && !(background && endedAt);
    const known = ran && candidates.find((call) => isOpen(call) && isSameCall(call, ran));
    if (known || !ran || !id?.startsWith(SCRIPT_CALL)) return known;
    const call: Call = { id, ...ran, status: "unknown", output: "" };
    return this.addFromScript(call) ? call : undefined;
  }

  protected addSpoken(text: string): void {
    this.hear(text);
  }

  #openStep(time: number | undefined): Step {
    this.#step ??= this.startStep(time);
    answeredBy(this.session, this.#model);
    return this.#step;
  }

  #addUserMessage(texts: string[]): void {
    const { spoken, pasted, folder, attached, instructedIn } = readUserMessage(texts);
    this.root ??= folder;
    if (instructedIn) this.addInstructions([`${instructedIn}/AGENTS.md`]);
    if (spoken !== undefined) this.addSpoken(spoken);
    const turn = this.lastTurn;
    if (turn && pasted.length > 0) turn.pasted = pasted;
    if (attached.length === 0 || !turn?.steps.every(({ compaction }) => compaction)) return;
    const paths = attached.map((path) => ({ path: normalizePath(this.root ?? ".", path) }));
    turn.attachments = [...(turn.attachments ?? []), ...paths];
  }

  #addAgentMessage(item: Json): void {
    const { kind, text } = readAgentMessage(item);
    const delegation = this.#delegations.get(item.author);
    if (kind === "NEW_TASK") this.startTurn(text);
    else if (kind === "FINAL_ANSWER" && delegation) {
      delegation.output = text;
      this.learn(delegation);
    }
  }

  #addCalls(item: Json, time: number | undefined): void {
    const id = textOf(item.call_id) ?? textOf(item.id) ?? `call-${this.#unnamed++}`;
    if (this.call(id) || this.#scripts.has(id)) return;
    const name = textOf(item.name) ?? textOf(item.type)?.replace(/_call$/, "") ?? "";
    const step = this.#openStep(time);
    if (name === "exec" && typeof item.input === "string") {
      const script = new ExecScript(step, this.callsOfScript(id, item.input), this.#itemised);
      this.#scripts.set(id, script);
      this.#openScripts.push(script);
      for (const call of script.calls) this.#begin(step, call, time);
      const commands = script.calls.filter(({ tool }) => runsCommands(tool));
      this.#recentCommands = [...commands, ...this.#recentCommands].slice(0, RECENT_COMMANDS);
      return;
    }
    const namespace = textOf(item.namespace);
    const fullName = namespace?.startsWith("mcp__") ? `${namespace.replace(/__$/, "")}__${name}` : name;
    const given = item.arguments ?? item.action ?? { input: item.input };
    const call = toCall(CODEX_TOOLS, id, fullName, given);
    if (name === "send_input") call.session = textOf(decoded(given)?.target ?? decoded(given)?.id);
    if (name === "web_search" && item.status === "completed") call.status = "ok";
    this.#begin(step, call, time);
  }

  #begin(step: Step, call: Call, time: number | undefined): void {
    call.startedAt = time;
    if (runsCommands(call.tool) && this.#folder && this.#folder !== this.root) call.input.workdir ??= this.#folder;
    this.#register(step, call);
  }

  #register(step: Step, call: Call): void {
    if (!isWaiting(call)) {
      if (step !== this.#acting) this.#slow.goOn();
      this.#acting = step;
    }
    // Codex never waits for a sub-agent within the call that gives it work.
    if (startsAgent(call.tool)) call.background = true;
    if (onlyWaits(call)) call.waits = true;
    this.addCall(step, call);
  }

  #addResult({ call_id, output }: Json, time: number | undefined): void {
    this.#step = undefined;
    const texts = textsOf(isObject(output) ? output.content : output);
    const script = this.#scripts.get(call_id);
    const call = script ? undefined : this.call(call_id);
    const awaited = call?.tool === "wait" ? this.#openScripts.find(({ cell }) => cell === call.input.cell_id) : script;
    awaited?.addAnswer(texts, time);
    this.#openScripts = this.#openScripts.filter(({ ended }) => !ended);
    if (awaited?.ended) this.#followScript(awaited);
    if (!call) return;
    const result = settleCodexCall(call, texts.join("\n"));
    if (!runsCommands(call.tool) || !result.running) call.endedAt ??= time;
    this.#followCommand(call, result);
  }

  #followScript({ calls, results }: ExecScript): void {
    // A live run is not told of a script's polls.
    this.#slow.hearEndings(calls.every(({ tool }) => tool === "exec") ? undefined : calls);
    for (const call of calls) this.#followCommand(call, results.get(call) ?? { output: call.output, truncated: false });
  }

  /** A slow command's output and exit code come through later polls. */
  #followCommand(call: Call, result: Result): void {
    if (runsCommands(call.tool) && result.running) {
      Object.assign(call, { status: "unknown", exitCode: undefined });
      this.#slow.start(call, result.running);
    }
    if (call.tool !== "write_stdin") return;
    const id = `${call.input.session_id}`;
    // A script may print the id in words of its own.
    const printer = this.#slow.knows(id)
      ? undefined
      : this.#recentCommands.find(({ status, output }) => status === "unknown" && output.includes(id));
    if (printer) this.#slow.start(printer, id);
    this.#slow.addPoll(call, result, (polled) => this.#isLate(polled));
  }

  /** Whether the agent has gone on to other work since it made this call. */
  #isLate(call: Call): boolean {
    return !this.#acting?.calls.includes(call);
  }

  #addEvent(event: Json, time: number | undefined): void {
    if (event.type === "token_count") this.#addUsage(objectOf(event.info));
    if (event.type === "thread_rolled_back") this.rewind(numberOf(event.num_turns) ?? 0);
    const ending = endingOf(event.type === "exec_command_end" ? event : objectOf(event.item));
    if (ending) this.addEnding(ending, time);
  }

  #addUsage({ total_token_usage, last_token_usage }: Json): void {
    const [total, step] = [numberOf(objectOf(total_token_usage).total_tokens), this.lastTurn?.steps.at(-1)];
    // The count is repeated whenever the rate limits change.
    if (!step || total === undefined || total === this.#tokensSoFar) return;
    this.#tokensSoFar = total;
    step.usage ??= usageIn(objectOf(last_token_usage));
  }
}
