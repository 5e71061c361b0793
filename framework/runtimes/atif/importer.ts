import { dirname, resolve } from "node:path";
import { InputError } from "../../base/input/problem.ts";
import type { Call } from "../../record/timeline.ts";
import { answeredBy, delegationsOf, type ImportedFile, SessionBuilder } from "../transcripts/imported-file.ts";
import type { Importer } from "../transcripts/importer.ts";
import { type Json, numberOf, objectOf, objectsOf, textOf, textsOf, timeOf } from "../transcripts/json.ts";
import { toCall } from "../transcripts/translate.ts";
import { settleAtifCall } from "./results.ts";
import { ATIF_TOOLS } from "./tools.ts";

const MAX_NESTING = 20;
const SOURCES = ["system", "user", "agent"];
const SUMMARIZED = /context (?:summariz|compact)|conversation (?:was )?compacted/i;
/** Where a terminal's prompt says that the shell is. */
const PROMPT = /^[\w.-]+@[\w.-]+:(\/[^\s#$]*)[#$] /m;
/** What some converters put in place of an empty message. */
const NO_TEXT = /^[[(]tool (?:call|use)[\])]$/;

export const atifImporter: Importer = {
  format: "atif",
  title: "ATIF",
  recognises: isAtif,
  mark: /"ATIF-v|"step_id"/,
  readDocument: importAtif,
  leaf: { start: /^\s*\{\s*"schema_version"\s*:\s*"ATIF-v/, reference: "_trajectory_ref" },
};

function isAtif({ schema_version, steps }: Json): boolean {
  return (
    Array.isArray(steps) &&
    (textOf(schema_version)?.startsWith("ATIF") ?? objectsOf(steps).some((step) => "step_id" in step))
  );
}

/** An ATIF trajectory. Its session's id is `path`, since that is what other trajectories refer to it by. */
export function importAtif(trajectory: Json, path: string): ImportedFile {
  const version = textOf(trajectory.schema_version) ?? "ATIF-v1";
  if (!/^ATIF-v1(?:\.|$)/.test(version)) throw new InputError(`is ${version}, and Conduct reads only ATIF-v1`);
  const threads: Thread[] = [];
  const add = (each: Json, id: string, depth: number): Thread => {
    if (depth > MAX_NESTING)
      throw new InputError(`has sub-agents nested deeper than the limit of ${MAX_NESTING} levels`);
    const thread = new Thread(each, id, path);
    threads.push(thread);
    for (const child of objectsOf(each.subagent_trajectories)) {
      const childId = `${id}#${textOf(child.trajectory_id)}`;
      if (!thread.summaries.includes(childId)) add(child, childId, depth + 1);
    }
    return thread;
  };
  const main = add(trajectory, path, 0);
  const continuation = textOf(trajectory.continued_trajectory_ref);
  const stated = [trajectory.extra, objectOf(trajectory.agent).extra, objectsOf(trajectory.steps)[0]?.extra]
    .map(objectOf)
    .flatMap(({ cwd, cwds, working_dir, working_directory }) => [cwd, cwds, working_dir, working_directory].flat());
  return {
    format: atifImporter.format,
    root: textOf(stated.find(textOf)) ?? main.firstFolder,
    sessions: [main.session, ...threads.slice(1).map(({ session }) => session)],
    parentUnstated: true,
    continuedIn: continuation ? resolve(dirname(path), continuation) : undefined,
    childFiles: threads.flatMap(({ session }) => delegationsOf(session)).flatMap(({ session }) => session ?? []),
    auxiliary: threads.flatMap(({ summaries }) => summaries),
    gaps: threads.flatMap(({ gaps }) => gaps),
  };
}

class Thread extends SessionBuilder {
  /** The trajectories in which the runtime wrote its summaries. */
  readonly summaries: string[] = [];
  firstFolder?: string;
  readonly #path: string;
  readonly #embedded: Set<unknown>;
  #afterSummary = false;

  constructor({ agent, steps, subagent_trajectories }: Json, id: string, path: string) {
    super(id, textOf(objectOf(agent).name));
    this.#path = path;
    this.#embedded = new Set(objectsOf(subagent_trajectories).map(({ trajectory_id }) => trajectory_id));
    this.session.model = textOf(objectOf(agent).model_name);
    const own = objectsOf(steps).filter((step) => step.is_copied_context !== true);
    if (own.length < objectsOf(steps).length) this.gaps.push({ kind: "fork", session: id });
    for (const step of own) this.#add(step);
  }

  #add(step: Json): void {
    const text = textsOf(step.message).join("\n");
    const results = objectsOf(objectOf(step.observation).results);
    const source = textOf(step.source)?.trim().toLowerCase() ?? "";
    if (!SOURCES.includes(source))
      throw new InputError(`has a step whose source is "${source}", and not one of ${SOURCES.join(", ")}`);
    const afterSummary = this.#afterSummary;
    this.#afterSummary = false;
    if (source === "agent") this.#addAnswer(step, text, results);
    // The user-role message that follows a summary hands it over, and is not the user's.
    else if (source === "user" && !afterSummary) this.hear(text);
    else if (
      source === "system" &&
      (objectOf(step.extra).context_management || (text.length < 200 && SUMMARIZED.test(text)))
    ) {
      this.compact();
      this.summaries.push(...results.flatMap((result) => this.#referencesIn(result)));
      this.#afterSummary = this.lastTurn !== undefined && !results.some(({ content }) => content);
    }
  }

  #addAnswer({ tool_calls, metrics, model_name, timestamp, extra }: Json, text: string, results: Json[]): void {
    const step = this.startStep();
    step.text = NO_TEXT.test(text) ? "" : text;
    answeredBy(this.session, textOf(model_name));
    const amount = (name: string): number => numberOf(objectOf(metrics)[name]) ?? 0;
    if (metrics)
      step.usage = {
        inputTokens: amount("prompt_tokens"),
        cachedTokens: amount("cached_tokens") || undefined,
        outputTokens: amount("completion_tokens"),
        cost: amount("cost_usd"),
      };
    const calls = objectsOf(tool_calls).map(({ tool_call_id, function_name, arguments: given }) => ({
      ...toCall(ATIF_TOOLS, textOf(tool_call_id) ?? "", textOf(function_name) ?? "", given),
      startedAt: timeOf(timestamp),
    }));
    for (const call of calls) this.addCall(step, call);
    const unclaimed = results.filter(({ source_call_id }) => !source_call_id);
    for (const result of results)
      if (result.source_call_id)
        this.#settle(this.call(result.source_call_id), result, calls.length === 1 ? extra : {});
    const claimed = new Set(results.map(({ source_call_id }) => source_call_id));
    const open = calls.filter(({ id }) => !claimed.has(id));
    if (unclaimed.length === open.length)
      for (const [index, result] of unclaimed.entries()) this.#settle(open[index], result, {});
    else {
      // One screen for several commands: the model saw it, but it tells no single call's outcome.
      const screen = unclaimed.flatMap(({ content }) => textsOf(content)).join("\n");
      for (const call of open) call.output = screen;
    }
    this.#placeCommands(calls);
    // An agent that acts through its prose has results and no calls.
    if (calls.length === 0 && unclaimed.length > 0) {
      const call = toCall(ATIF_TOOLS, `step-${this.lastTurn?.steps.length}`, "action", {});
      this.addCall(step, { ...call, undecoded: "the step has a result, but records no tool call" });
      this.#settle(step.calls[0], unclaimed[0] ?? {}, {});
    }
  }

  #settle(call: Call | undefined, result: Json, stepExtra: unknown): void {
    if (!call) return;
    settleAtifCall(
      call,
      textsOf(result.content).join("\n"),
      { ...objectOf(stepExtra), ...objectOf(result.extra) },
      this.session.agent,
    );
    const [child] = this.#referencesIn(result);
    if (child) Object.assign(call, { tool: "task", session: child, undecoded: undefined });
  }

  /** A terminal keeps its folder, and echoes each command after a prompt that names it. */
  #placeCommands(calls: Call[]): void {
    for (const call of calls.filter(({ tool, output }) => tool === "bash" && output.includes("@"))) {
      const typed = textOf(call.input.command)?.split("\n", 1)[0]?.slice(0, 40) ?? "";
      const echo = call.output.split("\n").find((line) => PROMPT.test(line) && line.includes(typed));
      const folder = PROMPT.exec(echo ?? "")?.[1];
      this.firstFolder ??= folder;
      if (folder !== this.firstFolder) call.input.workdir ??= folder;
    }
  }

  #referencesIn({ subagent_trajectory_ref }: Json): string[] {
    return objectsOf(subagent_trajectory_ref).map(({ trajectory_id, trajectory_path }) =>
      typeof trajectory_path === "string" && !this.#embedded.has(trajectory_id)
        ? resolve(dirname(this.#path), trajectory_path)
        : `${this.session.id}#${textOf(trajectory_id)}`,
    );
  }
}
