import { posix } from "node:path";
import type { Action } from "../../record/outline.ts";
import type { Call, Turn } from "../../record/timeline.ts";

const NAME = /[\w-]+(?:\.[\w-]+)*/g;

/** The file names that the user had said, or a call had printed, before the call in hand. Texts are read only on demand. */
export class ShownNames {
  readonly #turns: Turn[];
  readonly #unread: string[] = [];
  readonly #names = new Set<string>();
  #turnsReached = 0;
  #current?: Call;

  constructor(turns: Turn[]) {
    this.#turns = turns;
  }

  reach({ call, within }: Action): void {
    if (this.#current && this.#current !== call) this.#unread.push(this.#current.output);
    this.#current = call;
    while (this.#turnsReached < within.number) this.#unread.push(this.#turns[this.#turnsReached++]?.text ?? "");
  }

  mayHold(path: string): boolean {
    for (const text of this.#unread.splice(0)) for (const name of text.match(NAME) ?? []) this.#names.add(name);
    return (posix.basename(path).match(NAME) ?? []).every((name) => this.#names.has(name));
  }
}
