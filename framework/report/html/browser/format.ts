export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 60) return `${minutes} min ${Math.floor(milliseconds / 1000) % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function moment(time: string | number, timeStyle: "short" | "medium" = "short"): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle });
}

export function day(time: number): string {
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
}
