import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { writeFileAtomically } from "../../../base/files/atomic-write.ts";
import { sha256 } from "../../../base/files/hash.ts";
import type { Effects } from "../../../record/effects.ts";
import { type Call, textInput } from "../../../record/timeline.ts";
import type { PendingCall } from "../../../runtimes/runtime.ts";
import { endsInDoubt, isWorthTracing, type Logged, readLog, startUpFile } from "./bash.ts";
import { exitsIn, type TrapEvent } from "./trace.ts";

/** Records the exit code of each command in a trial's pipelines and lists. It needs the shell to be bash. */
export class ExitCodeWatch {
  readonly #root: string;
  readonly #file: string;
  /** The commands under way that are traced. */
  readonly #underWay = new Map<
    string,
    { text: string; note: Pick<Call, "exits">; traced: boolean; mayBeRewritten?: boolean }
  >();

  /** `startUp` is the file that the shell's `BASH_ENV` names. The logs go beside it. */
  constructor(root: string, startUp: string) {
    this.#root = root;
    this.#file = startUp;
  }

  beforeCall(call: PendingCall, { line }: Effects, note: Pick<Call, "exits">): void {
    if (!line) return;
    const text = textInput(call, "command") ?? "";
    const [traced, { mayBeRewritten }] = [isWorthTracing(text, line), call];
    if (traced || mayBeRewritten)
      this.#underWay.set(`${call.session} ${call.id}`, { text, note, traced, mayBeRewritten });
    const logsOf = (kind: "traced" | "mayBeRewritten"): Logged[] => {
      const texts = new Set([...this.#underWay.values()].flatMap((each) => (each[kind] ? each.text : [])));
      return Array.from(texts, (each) => [each, join(dirname(this.#file), sha256(each))]);
    };
    writeFileAtomically(this.#file, startUpFile(logsOf("traced"), logsOf("mayBeRewritten")));
  }

  afterCall(call: PendingCall): void {
    const key = `${call.session} ${call.id}`;
    const { text = "", note, mayBeRewritten } = this.#underWay.get(key) ?? {};
    if (!note) return;
    this.#underWay.delete(key);
    const events = this.#takeLog(text, resolve(this.#root, textInput(call, "workdir") ?? "."));
    const ran = (mayBeRewritten && textInput(call, "command")) || text;
    const exits = exitsIn(ran, events, ran === text && !endsInDoubt(text));
    if (exits.length > 0) note.exits = exits;
  }

  /** The same command may be running in several folders at once. */
  #takeLog(text: string, folder: string): TrapEvent[] {
    const logs = readdirSync(dirname(this.#file))
      .filter((name) => name.startsWith(sha256(text)))
      .map((name) => join(dirname(this.#file), name))
      .map((path) => ({ path, ...readLog(readFileSync(path, "utf8")) }));
    const [own, twin] = logs.length > 1 ? logs.filter((log) => log.folder === folder) : logs;
    if (!own || twin) return [];
    rmSync(own.path);
    return own.events;
  }
}
