// Reads a transcript that its runtime is still writing.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { decoded, type Json } from "../transcripts/json.ts";

/** Tells when a file holds all that has happened, from its records in order. */
export interface Progress {
  see(record: Json): void;
  isCurrent(): boolean;
}

const LF = 0x0a;
const POLL = 4;
/**
 * How long after the hook's start a record may still come, in milliseconds. Claude Code was seen to lag by 140. A machine
 * on which Node is slow to start is given longer.
 */
const LONGEST_LAG = Math.max(180, 8 * performance.nodeTiming.bootstrapComplete);

/** A file's whole records. With `progress` it waits for those that are still to come, and holds up the process meanwhile. */
export function* recordsIn(path: string, progress?: Progress): Generator<Json> {
  let offset = 0;
  for (let isLate = false; ; isLate = performance.now() > LONGEST_LAG) {
    const bytes = bytesFrom(path, offset);
    let start = 0;
    for (let end = bytes.indexOf(LF); end >= 0; end = bytes.indexOf(LF, start)) {
      const record = decoded(bytes.toString("utf8", start, end));
      start = end + 1;
      if (!record) continue;
      progress?.see(record);
      yield record;
    }
    offset += start;
    if (isLate || (progress?.isCurrent() ?? true)) {
      const last = decoded(bytes.toString("utf8", start));
      if (last) yield last;
      return;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL);
  }
}

function bytesFrom(path: string, offset: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max((statSync(path, { throwIfNoEntry: false })?.size ?? 0) - offset, 0));
  if (bytes.length === 0) return bytes;
  const descriptor = openSync(path, "r");
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, offset));
  } finally {
    closeSync(descriptor);
  }
}
