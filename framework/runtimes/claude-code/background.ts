// What Claude Code starts in the background, and how it tells the model that such work has ended.
import { type Call, textInput } from "../../record/timeline.ts";
import { runsCommands, startsAgent } from "../../record/tools.ts";
import { exitWith } from "../transcripts/imported-file.ts";
import { type Json, objectOf, textOf } from "../transcripts/json.ts";

const NOTIFICATION = "<task-notification>";
const STARTED = /^(?:Command [^\n]{0,200}?background[^\n]{0,40}?ID: |Monitor started \(task )([\w-]+)/;
const EXIT_CODE = /exit(?: code)? (-?\d+)\)?\.?$/;
/** The tools by which the model asks how a command is doing. */
const POLLS = ["taskoutput", "bashoutput"];

/** One session's commands and sub-agents, by the ids and names under which the model hears of them again. */
export class BackgroundTasks {
  /** The sub-agents' calls whose notification says that no tool was used. */
  readonly idle = new Set<Call>();
  readonly #tasks = new Map<unknown, Call>();
  readonly #learn: (call: Call) => void;

  constructor(learn: (call: Call) => void) {
    this.#learn = learn;
  }

  /** Takes in a call that has just been answered. `details` is the record's `toolUseResult`. */
  addResult(call: Call, details: Json): void {
    if (call.tool === "sendmessage" && call.status === "ok" && details.success !== false) this.#resume(call, details);
    if (POLLS.includes(call.tool)) this.#addPoll(call);
    else if (runsCommands(call.tool) && call.status === "unknown") {
      const task = textOf(details.backgroundTaskId) ?? STARTED.exec(call.output)?.[1];
      if (task === undefined) return;
      call.background = true;
      for (const key of [task, call.id]) this.#tasks.set(key, call);
    } else if (call.session !== undefined) {
      if (details.isAsync || details.background || call.output.startsWith("Async agent")) call.background = true;
      for (const key of [call.session, call.input.name ?? call.id]) this.#tasks.set(key, call);
    }
  }

  /** Takes in a text that the runtime wrote in the user's name. */
  addNotifications(text: string): void {
    if (!text.trimStart().startsWith("<") && !text.startsWith("[SYSTEM")) return;
    for (const note of text.split(NOTIFICATION).slice(1)) {
      const call = this.#tasks.get(tagged(note, "task-id")) ?? this.#tasks.get(tagged(note, "tool-use-id"));
      if (!call) continue;
      if (runsCommands(call.tool))
        this.#end(call, tagged(note, "status"), EXIT_CODE.exec(tagged(note, "summary") ?? "")?.[1]);
      else {
        this.#learn(call);
        if (tagged(note.split("<usage>").at(-1) ?? "", "tool_uses") === "0") this.idle.add(call);
      }
    }
  }

  /** A message to a sub-agent gives it work, as starting it did. */
  #resume(call: Call, { resumedAgentId }: Json): void {
    const start = this.#tasks.get(call.input.to ?? call.input.recipient);
    const session = textOf(resumedAgentId) ?? start?.session;
    if (session === undefined) return;
    const agent = start && startsAgent(start.tool) ? textInput(start, "subagent_type") : undefined;
    const { message, ...rest } = call.input;
    const input = { ...rest, subagent_type: agent ?? "general", prompt: message, task_id: session };
    Object.assign(call, { tool: "task", input, session, background: true });
  }

  #addPoll(poll: Call): void {
    const { task_id, bash_id, shell_id } = objectOf(poll.input);
    const call = this.#tasks.get(task_id ?? bash_id ?? shell_id);
    if (!call) return;
    poll.waits = true;
    if (!runsCommands(call.tool)) return;
    const printed = ["output", "stdout", "stderr"].flatMap((tag) => tagged(poll.output, tag) ?? []);
    call.output = [call.output, ...printed].join("\n");
    this.#end(call, tagged(poll.output, "status"), tagged(poll.output, "exit_code"));
  }

  /** One that was stopped has no outcome. */
  #end(call: Call, status: string | undefined, exitCode: string | undefined): void {
    if (call.status !== "unknown" || (status !== "completed" && status !== "failed")) return;
    if (exitCode !== undefined) exitWith(call, Number(exitCode));
    else call.status = status === "completed" ? "ok" : "failed";
    this.#learn(call);
  }
}

function tagged(text: string, tag: string): string | undefined {
  return text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0];
}
