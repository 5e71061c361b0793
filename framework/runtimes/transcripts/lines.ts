import { closeSync, openSync, readSync } from "node:fs";
import { Decompress } from "fzstd";
import { InputError, messageOf } from "../../base/input/problem.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";

export const MAX_BYTES = 500 * MEGABYTE;
/** The most that is parsed at once: a whole JSON file, or one line of a JSON Lines file. */
export const MAX_VALUE_BYTES = 100 * MEGABYTE;
const CHUNK_BYTES = 64 * 1024;
/** This much can unpack to 128 MB. */
const PACKED_CHUNK_BYTES = 4 * 1024;
const HEAD_BYTES = 200;
const LF = 0x0a;
const CR = 0x0d;

/**
 * A file's lines, without holding more of it than the longest. They end in LF, CRLF or CR. Each is valid only until the
 * next is asked for.
 */
export function* linesOf(path: string): Generator<Buffer> {
  let pieces: Buffer[] = [];
  let held = 0;
  let endedInCr = false;
  for (const chunk of path.endsWith(".zst") ? unpacked(path) : chunksOf(path, CHUNK_BYTES)) {
    let start: number = endedInCr && chunk[0] === LF ? 1 : 0;
    endedInCr = chunk.at(-1) === CR;
    let [lf, cr] = [chunk.indexOf(LF, start), chunk.indexOf(CR)];
    while (lf >= 0 || cr >= 0) {
      const end = cr >= 0 && (lf < 0 || cr < lf) ? cr : lf;
      yield held > 0 ? Buffer.concat([...pieces, chunk.subarray(start, end)]) : chunk.subarray(start, end);
      [pieces, held] = [[], 0];
      start = end === cr && lf === cr + 1 ? end + 2 : end + 1;
      if (lf >= 0 && lf < start) lf = chunk.indexOf(LF, start);
      if (cr >= 0 && cr < start) cr = chunk.indexOf(CR, start);
    }
    pieces.push(Buffer.from(chunk.subarray(start)));
    held += chunk.length - start;
    if (held > MAX_VALUE_BYTES)
      throw new InputError(`has a line longer than the limit of ${MAX_VALUE_BYTES / MEGABYTE} MB`);
  }
  yield Buffer.concat(pieces);
}

function* chunksOf(path: string, size: number): Generator<Buffer> {
  const descriptor = openSync(path, "r");
  try {
    const space = Buffer.allocUnsafe(size);
    for (let length = readSync(descriptor, space); length > 0; length = readSync(descriptor, space))
      yield space.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

/** Codex packs its older sessions with Zstandard, which Node 20 cannot unpack. */
function* unpacked(path: string): Generator<Buffer> {
  const ready: Buffer[] = [];
  let total = 0;
  const stream = new Decompress((bytes) => {
    total += bytes.length;
    if (bytes.length > 0) ready.push(Buffer.from(bytes));
  });
  const unpack = (chunk: Uint8Array, isLast: boolean): Buffer[] => {
    try {
      stream.push(chunk, isLast);
    } catch (error) {
      throw new InputError(`cannot be unpacked as Zstandard: ${messageOf(error)}`);
    }
    if (total > MAX_BYTES) throw new InputError(`unpacks to more than the limit of ${MAX_BYTES / MEGABYTE} MB`);
    return ready.splice(0);
  };
  for (const chunk of chunksOf(path, PACKED_CHUNK_BYTES)) yield* unpack(Uint8Array.from(chunk), false);
  yield* unpack(new Uint8Array(), true);
}

/** The first few words of a file. */
export function headOf(path: string): string {
  for (const chunk of chunksOf(path, HEAD_BYTES)) return chunk.toString("latin1");
  return "";
}
