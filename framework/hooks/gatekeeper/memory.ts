// What the gatekeeper keeps from one event to the next.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import pLimit from "p-limit";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { takeLock } from "../../base/system/lock.ts";
import type { CallKey, OpenCalls } from "../../intent/protocol.ts";
import type { Choice } from "../../intent/selection.ts";
import type { HookedCall, Moment } from "../../runtimes/hooks/events.ts";

const MAX_CHOICES = 1000;
/** A hook that has held the lock for this many milliseconds is taken to have died. */
const LONGEST_HOOK = 30_000;

export interface StartedCall extends CallKey, Pick<Moment, "agent" | "turn" | "model">, Pick<HookedCall, "ifNoEnd"> {
  startedAt: number;
}

export interface Memory {
  /** By agent, oldest first. */
  choices: Map<string, Choice>;
  calls: OpenCalls;
  started: StartedCall[];
}

/** Does some work on the memory, while no other event does. So a file's last record holds its last content. */
type WithMemory = <Result>(work: (memory: Memory) => Promise<Result>) => Promise<Result>;

export function memoryInProcess(): WithMemory {
  const memory = { choices: new Map(), ...noCalls() };
  const inTurn = pLimit(1);
  return (work) => inTurn(work, memory);
}

/** For a runtime that starts a process for each event. */
export function memoryOnDisk(folder: string): WithMemory {
  const [choicesFile, callsFile] = [join(folder, "choices-1.json"), join(folder, "calls-1.bin")];
  return async (work) => {
    mkdirSync(folder, { recursive: true });
    const free = await takeLock(join(folder, "lock"), LONGEST_HOOK);
    try {
      const stored = existsSync(choicesFile) ? readFileSync(choicesFile, "utf8") : "[]";
      const memory: Memory = { choices: new Map(JSON.parse(stored)), ...callsIn(callsFile) };
      return await work(memory).finally(() => {
        const { choices, ...calls } = memory;
        const chosen = JSON.stringify([...choices].slice(-MAX_CHOICES));
        if (chosen !== stored) writeFileAtomically(choicesFile, chosen);
        writeFileAtomically(callsFile, serialize(calls));
      });
    } finally {
      free();
    }
  };
}

/** A file that a newer Node wrote cannot be read, and holds only calls that have long ended. */
function callsIn(file: string): Omit<Memory, "choices"> {
  try {
    return deserialize(readFileSync(file));
  } catch {
    return noCalls();
  }
}

function noCalls(): Omit<Memory, "choices"> {
  return { calls: { admitted: new Map(), watched: new Map() }, started: [] };
}
