import type { Call, Step } from "../../record/timeline.ts";
import { isFileTool, runsCommands, startsAgent } from "../../record/tools.ts";
import { exitWith } from "../transcripts/imported-file.ts";
import { decoded, textOf } from "../transcripts/json.ts";
import { BODY_MARK, CUT_SHORT, FAILURE, REFUSAL, type Result, readResult } from "./results.ts";
import { isWaiting } from "./tools.ts";

const STILL_RUNNING = /^Script running with cell ID (\S+)/;

/** One call of `exec`, and the calls that its script makes. The model sees only what the script chooses to print. */
export class ExecScript {
  readonly step: Step;
  readonly calls: Call[];
  /** The id by which the model can wait for it, once it has outlasted its call. */
  cell?: string;
  ended = false;
  /** What it printed of each command and poll, where that can be told apart. */
  readonly results = new Map<Call, Result>();
  readonly #itemised: boolean;
  readonly #printed: string[] = [];
  readonly #ownOutputs = new Map<Call, string>();

  /** `itemised` says that every patch that is applied is reported. */
  constructor(step: Step, calls: Call[], itemised: boolean) {
    this.step = step;
    this.calls = calls;
    this.#itemised = itemised;
  }

  /** The first call to be seen takes the place of the one that stood for the script. */
  add(call: Call): Call {
    const [first] = this.calls;
    if (first?.tool === "exec" && isWaiting(first)) {
      this.step.calls.splice(this.step.calls.indexOf(first), 1);
      this.calls.shift();
    }
    this.calls.push(call);
    return call;
  }

  /** What one of its calls gave back. A command that ends after its script is heard of through polls. */
  noteOutput(call: Call, output: string | undefined): void {
    if (output === undefined || !this.calls.includes(call)) return;
    this.#ownOutputs.set(call, output);
    if (this.ended) call.output = output;
  }

  /** Shares an answer to the script, or to a wait for it, among its calls. */
  addAnswer(texts: string[], time: number | undefined): void {
    const [first = "", ...rest] = texts;
    const mark = first.indexOf(BODY_MARK);
    this.#printed.push(...[mark < 0 ? first : first.slice(mark + BODY_MARK.length), ...rest].filter(Boolean));
    this.cell = STILL_RUNNING.exec(first)?.[1];
    // `notify` sends the model a text with no heading, while the script goes on.
    this.ended = !this.cell && (mark >= 0 || !this.#itemised);
    this.#shareOutput();
    if (first.startsWith("Script completed")) this.#complete();
    else if (first.startsWith("Script failed")) this.#fail();
    for (const call of this.ended ? this.calls : []) if (!runsCommands(call.tool)) call.endedAt ??= time;
  }

  #shareOutput(): void {
    const printed = this.#printed.join("\n");
    const commands = this.calls.filter(({ tool }) => runsCommands(tool) || tool === "write_stdin");
    const results = this.#printed
      .map(readResult)
      .filter(({ exitCode, running }) => (exitCode ?? running) !== undefined);
    for (const call of this.calls) {
      const result = results.length === commands.length ? results[commands.indexOf(call)] : undefined;
      if (result) this.results.set(call, result);
      const own = this.#ownOutputs.get(call)?.trimEnd();
      if (own !== undefined && [own, JSON.stringify(own).slice(1, -1)].some((form) => printed.includes(form))) {
        call.output = this.#ownOutputs.get(call) ?? "";
        continue;
      }
      call.output = result?.output ?? printed;
      if (result?.truncated ?? CUT_SHORT.test(printed)) call.truncated = true;
      if (result?.exitCode !== undefined && call.status === "unknown") exitWith(call, result.exitCode);
      if (startsAgent(call.tool) && this.calls.length === 1) call.session ??= textOf(decoded(printed)?.agent_id);
    }
  }

  #complete(): void {
    // The script has caught the error of a patch that was not reported.
    for (const call of this.calls.filter(({ tool, status }) => status === "unknown" && !runsCommands(tool)))
      call.status = this.#itemised && isFileTool(call.tool) ? "failed" : "ok";
  }

  /** The error is that of the first call that did not end, where the record shows which that is. */
  #fail(): void {
    const error = this.#printed.join("\n").split("Script error:\n", 2)[1];
    const known = this.#itemised || this.calls.length === 1;
    const call = known ? this.calls.find(({ status }) => status === "unknown") : undefined;
    if (!call || error === undefined) return;
    call.output = error;
    if (REFUSAL.test(error)) call.status = "refused";
    else if (isFileTool(call.tool) && FAILURE.test(error)) call.status = "failed";
  }
}
