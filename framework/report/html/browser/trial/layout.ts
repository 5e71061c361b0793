// Where things stand on a trial's map. Left to right is order: calls of one step share a column.
import type { CallView, TrialDetail, TurnView } from "../../trial-data.ts";

const CALL_HEIGHT = 40;
const ROW = 46;
const GAP = 26;
const DOT = 14;
/** Above each lane's boxes is a rail for the links. */
const RAIL = 22;
const RULER = 26;
/** Between the threads of sub-agents that stacked calls started. */
const THREAD_GAP = 8;
const MAX_STACKED = 6;
const LETTER = 6.7;

export interface Box {
  lane: number;
  row: number;
  x: number;
  width: number;
}

export interface MapLayout {
  width: number;
  height: number;
  lanes: { name: string; startedBy?: number; top: number; height: number }[];
  turns: { turn: TurnView; x: number }[];
  calls: Map<number, Box & { call: CallView; label: string }>;
  /** Steps without a call: the agent spoke, or was compacted. */
  dots: (Box & { id: string; text: string; compaction: boolean })[];
  /** The stretch in which a session works. A sub-agent's hangs from the call that started it. */
  threads: { lane: number; from: number; to: number; parent?: Box }[];
}

export function layOut({ turns, lanes }: TrialDetail): MapLayout {
  const layout: MapLayout = { width: 0, height: RULER, lanes: [], turns: [], calls: new Map(), dots: [], threads: [] };
  const rows = lanes.map(() => 1);
  const starters = new Map<number, number>();

  function placeTurn({ steps, lane }: TurnView, from: number, parent?: Box): number {
    let x = from;
    for (const { id, calls, text, number } of steps) {
      if (calls.length > 0) x = placeCalls(calls, lane, x);
      else {
        layout.dots.push({ lane, row: 0, x, width: DOT, id, text, compaction: number === undefined });
        x += DOT + GAP;
      }
    }
    layout.threads.push({ lane, from, to: Math.max(from, x - GAP), parent });
    return x;
  }

  function placeCalls(calls: CallView[], lane: number, x: number): number {
    const letters = calls.reduce((most, call) => Math.max(most, labelOf(call).length, call.tool.length + 5), 0);
    const width = Math.min(150, Math.round(letters * LETTER) + 20);
    const after = x + Math.ceil(calls.length / MAX_STACKED) * (width + 6) - 6 + GAP;
    rows[lane] = Math.max(rows[lane] ?? 1, Math.min(calls.length, MAX_STACKED));
    const start = after + Math.min(calls.length - 1, MAX_STACKED) * THREAD_GAP;
    let end = after;
    for (const [index, call] of calls.entries()) {
      const box = { lane, row: index % MAX_STACKED, x: x + Math.floor(index / MAX_STACKED) * (width + 6), width };
      layout.calls.set(call.number, { ...box, call, label: labelOf(call) });
      for (const turn of call.turns) if (!starters.has(turn.lane)) starters.set(turn.lane, call.number);
      // Sub-agents that one step starts run side by side, so each begins at the same place.
      if (call.turns.length > 0)
        end = Math.max(
          end,
          call.turns.reduce((from, turn) => placeTurn(turn, from, box), start),
        );
    }
    return end;
  }

  for (const turn of turns) {
    const x = layout.width;
    layout.turns.push({ turn, x });
    layout.width = Math.max(x + 76, placeTurn(turn, x + 20));
  }
  for (const [lane, name] of lanes.entries()) {
    const height = RAIL + (rows[lane] ?? 1) * ROW + 8;
    layout.lanes.push({ name, startedBy: starters.get(lane), top: layout.height, height });
    layout.height += height;
  }
  return layout;
}

/** A file by its name alone. */
function labelOf({ subject, input }: CallView): string {
  return (input.some(([name]) => name === "filePath") && subject.split("/").at(-1)) || subject;
}

export function middleOf({ lanes }: MapLayout, { lane, row }: Pick<Box, "lane" | "row">): number {
  return (lanes[lane]?.top ?? 0) + RAIL + row * ROW + CALL_HEIGHT / 2;
}

/** A line from one call to another that keeps to the gaps and the rail, so that it crosses no third call. */
export function linkPath(layout: MapLayout, from: Box, to: Box, track: number): string {
  const [start, end] = [from.x + from.width, to.x - 2];
  const shift = (track % 3) * 4;
  const rail = (layout.lanes[from.lane]?.top ?? 0) + RAIL - 7 - shift;
  const detour = end > start && end - start <= GAP ? "" : `h${4 + shift / 2}V${rail}`;
  return `M${start} ${middleOf(layout, from)}${detour}H${end - 10 - shift}V${middleOf(layout, to)}H${end}`;
}

/** The threads of stacked calls go down side by side, the lowest call's first, so that none lies on another. */
export function threadPath(layout: MapLayout, { lane, from, to, parent }: MapLayout["threads"][number]): string {
  const y = middleOf(layout, { lane, row: 0 });
  if (!parent) return `M${from} ${y}H${to}`;
  return `M${parent.x + parent.width} ${middleOf(layout, parent)}H${from - GAP / 2 - parent.row * THREAD_GAP}V${y}H${to}`;
}
