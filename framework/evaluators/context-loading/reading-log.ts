import type { LineRange } from "../../shell/printing.ts";
import type { PlacedTurn } from "../../timeline/outline.ts";
import type { Expectations } from "../expectations.ts";
import type { Sighting } from "./sightings.ts";

/** What one session has seen of one file since its memory of it last lapsed. */
export interface Reading {
  /** Disjoint and in order. */
  covered: LineRange[];
  total?: number;
  first: Sighting;
  /** The sighting that completed the file. */
  completedBy?: Sighting;
  doubtful?: Sighting;
}

interface Place {
  within: PlacedTurn;
  compactions: number;
}

/** Adds sightings up into whole files, so that each question about them takes constant time. */
export class ReadingLog {
  readonly #readings = new Map<string, Reading>();
  readonly #firstLoads = new Map<string, Sighting>();
  readonly #loadsByTask = new Map<number, Sighting[]>();
  readonly #contextLasts: Expectations["contextLasts"];

  constructor(sightings: Sighting[], contextLasts: Expectations["contextLasts"]) {
    this.#contextLasts = contextLasts;
    for (const sighting of sightings) this.#add(sighting);
  }

  /** The reading of a file that is still in force at a place. It may have been completed after that place. */
  readingAt(place: Place, file: string): Reading | undefined {
    return this.#readings.get(this.#keyOf(place, file));
  }

  /** When a session first had the whole of a file. */
  firstLoad({ session }: PlacedTurn, file: string): Sighting | undefined {
    return this.#firstLoads.get(`${session.id}\0${file}`);
  }

  /** The sightings that completed a file during a task, in any of its sessions. */
  loadsIn(task: number): Sighting[] {
    return this.#loadsByTask.get(task) ?? [];
  }

  #keyOf({ within, compactions }: Place, file: string): string {
    return [within.session.id, this.#contextLasts === "task" ? within.task.number : "", compactions, file].join("\0");
  }

  #add(sighting: Sighting): void {
    const { within, file } = sighting;
    const key = this.#keyOf(sighting, file);
    const reading = this.#readings.get(key) ?? { covered: [], first: sighting };
    this.#readings.set(key, reading);
    if (reading.completedBy) return;
    if (sighting.doubt) reading.doubtful ??= sighting;
    reading.total = sighting.total ?? reading.total;
    reading.covered = merge([...reading.covered, sighting.lines]);
    const [{ start, end } = { start: 1, end: 0 }] = reading.covered;
    if (start > 1 || end < (reading.total ?? Number.POSITIVE_INFINITY)) return;

    reading.completedBy = sighting;
    if (!this.firstLoad(within, file)) this.#firstLoads.set(`${within.session.id}\0${file}`, sighting);
    const loads = this.loadsIn(within.task.number);
    loads.push(sighting);
    this.#loadsByTask.set(within.task.number, loads);
  }
}

function merge(ranges: LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  for (const { start, end } of ranges.filter((range) => range.end >= range.start).sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end + 1) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}
