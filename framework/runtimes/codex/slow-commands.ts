// A command that outlasts its call goes on while the model works, which hears more of it only by polling.
import { posix } from "node:path";
import { isShell } from "../../record/shell/interpreters.ts";
import { type Call, textInput } from "../../record/timeline.ts";
import { SHELL_TOOL } from "../../record/tools.ts";
import { exitWith } from "../transcripts/imported-file.ts";
import { type Ending, settleByEnding } from "./endings.ts";
import type { Result } from "./results.ts";

const PLAIN_ANSWER = /^(?:y|n|yes|no|q|\d*)$/i;
/** Commands that take what is typed as text, and run none of it. */
const TAKES_TEXT =
  /^(?:read (?!.*\b(?:eval|\w*sh)\b)|(?:cat|tee|jq|wc|pbcopy)\b[^|;&\n]*$|(?:gh|glab|git commit) [^|;&\n]*[ @=]-(?: [^|;&\n]*)?$)/;

export class SlowCommands {
  /** By the id that polls them. */
  readonly #byId = new Map<string, Call>();
  /** Those that were running when the model last heard of them. */
  readonly #running = new Set<Call>();
  /** Endings that came after the agent had gone on to other work, and that the model has not polled for. */
  readonly #unheard = new Map<Call, Ending>();
  readonly #learn: (call: Call) => void;

  constructor(learn: (call: Call) => void) {
    this.#learn = learn;
  }

  start(call: Call, id: string): void {
    this.#byId.set(id, call);
    this.#running.add(call);
  }

  knows(id: string): boolean {
    return this.#byId.has(id);
  }

  /** The agent has made a call in a later step that does more than wait. */
  goOn(): void {
    for (const call of this.#running) if (call.status === "unknown") call.background = true;
    this.#running.clear();
  }

  endUnheard(call: Call, ending: Ending): void {
    call.background = true;
    this.#unheard.set(call, ending);
    if (ending.process) this.#byId.set(ending.process, call);
  }

  /** The model has waited for these commands or, with none named, for whichever was running. */
  hearEndings(calls: Call[] = [...this.#unheard.keys()]): void {
    for (const call of calls) {
      const ending = this.#unheard.get(call);
      if (!ending) continue;
      this.#unheard.delete(call);
      settleByEnding(call, ending);
      this.#learn(call);
    }
  }

  /** Takes in the answer to a call of `write_stdin`. `isLate` says whether the agent did other work since the command began. */
  addPoll(poll: Call, { output, exitCode, running, truncated }: Result, isLate: (call: Call) => boolean): void {
    const call = this.#byId.get(`${poll.input.session_id}`);
    if (poll.undecoded) readTyping(poll, call);
    // A command that the agent stops, such as a server, has not failed.
    if (!call || (isLate(call) && poll.input.chars)) return;
    if (isLate(call)) call.background = true;
    if (!call.output.endsWith(output)) call.output += output;
    if (truncated) call.truncated = true;
    if (running) this.#running.add(call);
    else {
      this.#running.delete(call);
      const isNews = call.status === "unknown";
      if (exitCode !== undefined) exitWith(call, exitCode);
      if (isNews) this.#learn(call);
      this.hearEndings([call]);
    }
  }
}

/** Lines typed into a shell are a command. A yes or no, or the text that a program waits for, is part of its work. */
function readTyping(poll: Call, into: Call | undefined): void {
  const keys = textInput(poll, "chars") ?? "";
  const typed = (into && textInput(into, "command")?.trim()) ?? "";
  const [program = "", ...args] = typed.split(/\s+/);
  const isOpenShell = isShell(posix.basename(program)) && args.every((arg) => arg.startsWith("-"));
  if (isOpenShell && keys.endsWith("\n") && poll.status !== "failed") {
    const input = { ...poll.input, command: keys.trimEnd(), workdir: into?.input.workdir };
    // The exit code is the shell's own.
    Object.assign(poll, { tool: SHELL_TOOL, input, undecoded: undefined, status: "unknown" });
  } else if (
    (!isOpenShell && PLAIN_ANSWER.test(keys.trim())) ||
    TAKES_TEXT.test(typed) ||
    poll.output.includes("stdin is closed")
  )
    poll.undecoded = undefined;
}
