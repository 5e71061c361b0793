import { oneLine } from "../base/text/terminal.ts";

const CLEAR_LINE = "\r\x1b[K";
/** Milliseconds before the first line, and between lines. A short audit shows none. */
const PACE = { live: { first: 300, between: 100 }, logged: { first: 1000, between: 10_000 } };

/** Shows on standard error how far an audit is. It needs no timer, since the audit keeps this thread busy. */
export class AuditProgress {
  readonly #live = process.stderr.isTTY && !process.env.CI;
  readonly #pace = this.#live ? PACE.live : PACE.logged;
  #due = Date.now() + this.#pace.first;
  #drawn = false;

  show(text: string): void {
    if (Date.now() < this.#due) return;
    this.#due = Date.now() + this.#pace.between;
    this.#drawn = this.#live;
    process.stderr.write(this.#live ? CLEAR_LINE + oneLine(text) : `${oneLine(text)}\n`);
  }

  clear(): void {
    if (this.#drawn) process.stderr.write(CLEAR_LINE);
    this.#drawn = false;
  }
}
