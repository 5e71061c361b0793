import type { Task } from "../../record/outline.ts";

const DAY = 24 * 60 * 60 * 1000;
export const WEEK: number = 7 * DAY;

/** "2026-01-31", in UTC. */
export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** A week goes by the date of its Monday. */
export function weekOf(time: number): string {
  return dayOf(time - ((new Date(time).getUTCDay() + 6) % 7) * DAY);
}

/** A time from a transcript, unless it is no date of our era. */
export function plausible(time: number | undefined): number | undefined {
  return time !== undefined && time > Date.UTC(2000, 0) && time < Date.UTC(3000, 0) ? time : undefined;
}

/** When each task began, by its first call. One that made none takes the time of the call before it. */
export function startsOf(tasks: Task[]): Map<number, number | undefined> {
  let latest: number | undefined;
  return new Map(
    tasks.map(({ number, actions }) => {
      const start = plausible(actions[0]?.call.startedAt) ?? latest;
      latest = plausible(actions.at(-1)?.call.startedAt) ?? start;
      return [number, start];
    }),
  );
}
