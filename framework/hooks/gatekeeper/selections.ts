import { isMutationClass } from "../../intent/ledger/record.ts";
import { type Choice, choiceOf } from "../../intent/selection.ts";
import { SELECT_TOOL } from "../../record/tools.ts";
import type { HookSource, Moment, Recalled } from "../../runtimes/hooks/events.ts";
import type { Json } from "../../runtimes/transcripts/json.ts";
import type { Memory } from "./memory.ts";

/** Which intent each agent has selected. A sub-agent works under its parent's until it selects its own. */
export class Selections {
  readonly #root: string;
  readonly #source: HookSource;
  readonly #recalled = new Map<string, Recalled | undefined>();

  constructor(root: string, source: HookSource) {
    this.#root = root;
    this.#source = source;
  }

  /** Call once `select_active_intent` has answered. The tool itself keeps nothing, since it may not know who calls it. */
  select(choices: Memory["choices"], agent: string, input: Json): void {
    const choice = { ...choiceOf(this.#root, input), classIsOptional: !this.#source.extendsFileTools };
    choices.delete(agent);
    choices.set(agent, choice);
  }

  async find(choices: Memory["choices"], { agent, session }: Moment): Promise<Choice | undefined> {
    if (choices.has(agent)) return choices.get(agent);
    // A choice made before this process started is in the runtime's own record.
    this.#recalled.set(agent, this.#recalled.get(agent) ?? (await this.#source.recall?.(agent, SELECT_TOOL)));
    const { input, parent = session } = this.#recalled.get(agent) ?? {};
    if (!input) return parent === agent ? undefined : this.find(choices, { agent: parent, session: parent });
    const mutationClass = isMutationClass(input.mutation_class) ? input.mutation_class : undefined;
    return { intentId: String(input.intent_id), mutationClass };
  }
}
