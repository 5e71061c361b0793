import { join } from "node:path";
import pLimit from "p-limit";
import { InputError, messageOf } from "../base/input/problem.ts";
import { makeScratch, type Scratch } from "../base/system/scratch.ts";
import type { Secrets } from "../base/system/secrets.ts";
import { oneLine } from "../base/text/terminal.ts";
import { type Config, DEFAULT_TIMEOUT } from "../project/config-schema.ts";
import type { ChosenGrader } from "../project/grader-choice.ts";
import { readPromptFiles } from "../project/prompt/prompt-files.ts";
import type { GraderUsage } from "../record/annotations.ts";
import { type Step, sumUsage } from "../record/timeline.ts";
import { ContextOverflow, FatalFault, RuntimeFault, TrialFault } from "../runtimes/faults.ts";
import type { Driver, TrialHooks } from "../runtimes/runtime.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { GraderRequest } from "./requests.ts";

/** An answer that cannot be read is asked for once more. */
export const TRIES = 2;
export const CALLS_AT_ONCE = 4;
const REMINDER = "Answer with one JSON object of the form that you were given, and nothing else.";
const NO_TOOLS = "You have no tools. Answer in text.";
const HOOKS: TrialHooks = {
  beforeCall: async () => NO_TOOLS,
  afterCall: async () => {},
  permission: () => NO_TOOLS,
  question: async ({ questions }) => questions.map(() => NO_TOOLS),
};

export interface GraderOptions {
  /** Blotted out of all that is sent. It learns the grader's own keys too. */
  secrets: Secrets;
  signal?: AbortSignal;
  concurrency?: number;
  /** In milliseconds, for each call. */
  timeout?: number;
}

/** The grader, as one trial uses it. */
export interface GraderCalls {
  name: string;
  /** What the trial's calls have taken so far. */
  usage: GraderUsage;
  /** Throws a TrialFault that names the grader when no answer can be had. */
  ask<Answer>(request: GraderRequest<Answer>): Promise<Answer>;
}

/** Puts questions to the grader's model, through a driver of its own that starts with the first of them. */
export class Grader {
  readonly name: string;
  readonly #config: Config;
  readonly #chosen: ChosenGrader;
  readonly #options: GraderOptions;
  readonly #limit: ReturnType<typeof pLimit>;
  readonly #free: Workspace[] = [];
  #started?: { scratch: Scratch; driver: Promise<Driver> };
  #workspacesMade = 0;

  constructor(config: Config, chosen: ChosenGrader, options: GraderOptions) {
    this.name = chosen.name;
    this.#config = config;
    this.#chosen = chosen;
    this.#options = options;
    options.secrets.addEnvironment(process.env, chosen.runtime.project.settings);
    options.secrets.addSettings(chosen.runtime.project.settings);
    this.#limit = pLimit(options.concurrency ?? CALLS_AT_ONCE);
  }

  /** Starts a new count of calls, for a trial that was said to take at most `mostCalls`. */
  forTrial(mostCalls: number): GraderCalls {
    let asked = 0;
    const usage: GraderUsage = { model: this.name, calls: 0, ...sumUsage([]) };
    return {
      name: this.name,
      usage,
      ask: async (request) => {
        if (++asked * TRIES <= mostCalls) return this.#ask(request, usage);
        throw new TrialFault(`The grader ${this.name} would need more than the ${mostCalls} calls allowed for it.`);
      },
    };
  }

  async close(): Promise<void> {
    await (await this.#started?.driver.catch(() => undefined))?.stop();
    this.#started?.scratch.remove();
  }

  #ask<Answer>({ instructions, text, read }: GraderRequest<Answer>, usage: GraderUsage): Promise<Answer> {
    return this.#limit(async () => {
      for (let tried = 1; ; tried++) {
        const said = await this.#call(instructions, tried > 1 ? `${text}\n\n${REMINDER}` : text, usage).catch(
          (fault: unknown) => {
            if (fault instanceof RuntimeFault && tried < TRIES) return "";
            throw this.#named(fault);
          },
        );
        const answer = read(said);
        if (answer !== undefined) return answer;
        if (tried === TRIES)
          throw new TrialFault(
            `The grader ${this.name} twice gave an answer that is not the JSON asked for. The last was: ${oneLine(said, 200) || "(empty)"}`,
          );
      }
    });
  }

  async #call(instructions: string, text: string, usage: GraderUsage): Promise<string> {
    const { secrets, signal = new AbortController().signal } = this.#options;
    const timeout = this.#options.timeout ?? this.#config.timeout ?? DEFAULT_TIMEOUT;
    signal.throwIfAborted();
    this.#started ??= this.#start();
    const driver = await this.#started.driver;
    const folders = this.#free.pop() ?? new Workspace(join(this.#started.scratch.folder, `w${++this.#workspacesMade}`));
    const layout = driver.completeLayout(new Map());
    const conversation = await driver.open({
      folders,
      layout,
      instructions,
      signal,
      title: "grader",
      rewritten: await folders.reset(layout),
      model: this.#chosen.model,
      script: [],
      hooks: HOOKS,
    });
    // Only now does `secrets` know every key that the runtime has found.
    const thrown = await conversation.say({ text: secrets.redact(text), timeout }).catch((error: unknown) => error);
    const { settled, fault } = await conversation.close(thrown);
    if (settled) this.#free.push(folders);
    const steps: Step[] = conversation.sessions().flatMap(({ turns }) => turns.flatMap((turn) => turn.steps));
    Object.assign(usage, sumUsage([usage, ...steps.map((step) => step.usage)]), { calls: usage.calls + 1 });
    if (fault) throw fault;
    // What follows a compaction was written from a summary of the transcript.
    const compaction = steps.findIndex((step) => step.compaction);
    const said = steps.slice(0, compaction < 0 ? undefined : compaction).findLast((step) => step.text.trim())?.text;
    if (said === undefined && compaction >= 0) throw new ContextOverflow("Its runtime would have summarised the text");
    return said ?? "";
  }

  #start(): { scratch: Scratch; driver: Promise<Driver> } {
    const { runtime, model } = this.#chosen;
    const scratch = makeScratch();
    const driver = runtime.start({
      project: runtime.project,
      prompt: readPromptFiles(this.#config, runtime),
      folder: scratch.folder,
      models: [model],
      keepAgentModels: false,
      intents: false,
      bare: true,
      secrets: this.#options.secrets,
    });
    return { scratch, driver };
  }

  /** An unknown model or a refused key would meet every later call too. */
  #named(fault: unknown): unknown {
    if (fault instanceof ContextOverflow) return fault;
    const message = this.#options.secrets.redact(`The grader ${this.name} gave no answer. ${messageOf(fault)}`);
    return fault instanceof FatalFault || fault instanceof InputError
      ? new FatalFault(message)
      : new TrialFault(message);
  }
}
