import { realPathIn } from "../../base/files/real-path.ts";
import { CLOCK_TICK, type FileChange } from "../../base/files/snapshot.ts";
import { effectsOf, onlyPrints } from "../../record/effects.ts";
import type { Call } from "../../record/timeline.ts";
import { mayChangeAnyFile, toolOf } from "../../record/tools.ts";
import type { Span } from "../../runtimes/runtime.ts";

/** A runtime may note a call's end a moment before its last write. */
const SLACK = 100;

export interface RanCall extends Span {
  call: Call;
  leftJob: boolean;
}

/** A call that has it in its record, something that is not the agent, or the call whose job it was. */
type Cause = "call" | "other" | Call;

/** Who was at work when. */
export class Causes {
  readonly #commands: Span[];
  readonly #jobs: RanCall[];
  readonly #others: Span[];
  /** For each file that calls name or were seen to change, when the last of them ended. */
  readonly #claimedUntil: Map<string, number | undefined>;

  constructor(root: string, ran: RanCall[], others: Span[]) {
    this.#commands = ran.filter(
      ({ call, to }) => to !== undefined && mayChangeAnyFile(call.tool) && !onlyPrints(effectsOf(call, root)),
    );
    this.#jobs = ran.filter(({ leftJob }) => leftJob);
    // A skill may have shell lines of its own, as a slash command may.
    this.#others = [...others, ...ran.filter(({ call }) => toolOf(call.tool).starts === "skill")];
    this.#claimedUntil = new Map(ran.flatMap(({ call, to }) => pathsChangedBy(call, root).map((path) => [path, to])));
  }

  isClaimed(path: string): boolean {
    return this.#claimedUntil.has(path);
  }

  /** Where a job and a hook overlap, the job is taken, since a rule must not pass on a guess. */
  at(time: number): Cause | undefined {
    if (this.#commands.some((span) => isIn(time, span))) return "call";
    return this.#jobAt(time) ?? (this.#others.some((span) => isIn(time, span)) ? "other" : undefined);
  }

  ofFile({ path, kind }: FileChange, time: number): Cause | undefined {
    if (this.isClaimed(path) && (kind === "deleted" || time <= (this.#claimedUntil.get(path) ?? time) + SLACK))
      return "call";
    if (kind !== "deleted") return this.at(time);
    // A deleted file has no time of its own. Its folder's is only the latest that it can have gone.
    return this.#jobAt(time) ?? (this.#others.some(({ from }) => isIn(time, { from })) ? "other" : undefined);
  }

  #jobAt(time: number): Call | undefined {
    return this.#jobs.findLast(({ from }) => isIn(time, { from }))?.call;
  }
}

export function isIn(time: number, { from, to = time }: Span): boolean {
  return time >= from - CLOCK_TICK && time <= to + CLOCK_TICK;
}

function pathsChangedBy(call: Call, root: string): string[] {
  const named = effectsOf(call, root).operations.flatMap(({ changes }) => changes);
  return [...named, ...(call.changes ?? [])].flatMap(({ path }) => [path, realPathIn(root, path)]);
}
