import type { PlacedTurn } from "../../../record/outline.ts";
import type { LineRange } from "../../../record/shell/printing.ts";
import type { Expectations } from "../../expectations.ts";
import type { FileView } from "./file-views.ts";
import { Forgetting } from "./forgetting.ts";

/** The parts of one file that one session has been shown, and has not lost since. */
export interface Reading {
  /** Disjoint and in order. */
  covered: LineRange[];
  total?: number;
  first: FileView;
  /** The view that completed the file. */
  completedBy?: FileView;
  doubtful?: FileView;
}

interface Place {
  within: PlacedTurn;
  compactions: number;
}

/** Adds views up into whole files, so that each question about them takes constant time. */
export class ReadingLog {
  readonly #readings = new Map<string, Reading>();
  /** The views behind each reading, and the turns from which the model had lost some of them. */
  readonly #sources = new Map<string, { views: FileView[]; losses: Set<number> }>();
  /** Readings made anew from the views that were left after a loss. */
  readonly #remainders = new Map<string, Reading | undefined>();
  readonly #forgetting = new Forgetting();
  readonly #firstLoads = new Map<string, FileView>();
  readonly #loadsByTask = new Map<number, FileView[]>();
  readonly #contextLasts: Expectations["contextLasts"];

  constructor(views: FileView[], contextLasts: Expectations["contextLasts"]) {
    this.#contextLasts = contextLasts;
    for (const view of views) this.#add(view);
  }

  /** The reading of a file that is still in force at a place. It may have been completed after that place. */
  readingAt(place: Place, file: string): Reading | undefined {
    const key = this.#keyOf(place, file);
    const { views = [], losses = [] } = this.#sources.get(key) ?? {};
    const lastLoss = Math.max(...[...losses].filter((turn) => turn <= this.#forgetting.indexOf(place.within)));
    if (lastLoss < 0) return this.#readings.get(key);
    const remainder = `${lastLoss}\0${key}`;
    if (!this.#remainders.has(remainder)) {
      const left = views.filter((view) => !this.lossOf(view, place.within));
      this.#remainders.set(remainder, left.reduce(withView, undefined));
    }
    return this.#remainders.get(remainder);
  }

  /** How the model had lost a view by a later turn of its session, if it had. */
  lossOf(view: FileView, later: PlacedTurn): string | undefined {
    return this.#forgetting.lossOf(view, later);
  }

  /** When a session first had the whole of a file. */
  firstLoad({ session }: PlacedTurn, file: string): FileView | undefined {
    return this.#firstLoads.get(`${session.id}\0${file}`);
  }

  /** The views that completed a file during a task, in any of its sessions. */
  loadsIn(task: number): FileView[] {
    return this.#loadsByTask.get(task) ?? [];
  }

  #keyOf({ within, compactions }: Place, file: string): string {
    return [within.session.id, this.#contextLasts === "task" ? within.task.number : "", compactions, file].join("\0");
  }

  #add(view: FileView): void {
    const { within, file } = view;
    const key = this.#keyOf(view, file);
    const source = this.#sources.get(key) ?? { views: [], losses: new Set() };
    this.#sources.set(key, source);
    source.views.push(view);
    for (const turn of this.#forgetting.turnsOfLoss(view)) source.losses.add(turn);
    const reading = withView(this.#readings.get(key), view);
    this.#readings.set(key, reading);
    if (reading.completedBy !== view) return;

    if (!this.firstLoad(within, file)) this.#firstLoads.set(`${within.session.id}\0${file}`, view);
    const loads = this.loadsIn(within.task.number);
    loads.push(view);
    this.#loadsByTask.set(within.task.number, loads);
  }
}

export function withView(earlier: Reading | undefined, view: FileView): Reading {
  const reading = earlier ?? { covered: [], first: view };
  if (reading.completedBy) return reading;
  if (view.doubt) reading.doubtful ??= view;
  reading.total = view.total ?? reading.total;
  reading.covered = merge([...reading.covered, view.lines]);
  const [{ start, end } = { start: 1, end: 0 }] = reading.covered;
  if (start <= 1 && end >= (reading.total ?? Number.POSITIVE_INFINITY)) reading.completedBy = view;
  return reading;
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
