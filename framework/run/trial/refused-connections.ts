import type { Problem } from "../../base/input/problem.ts";
import { callsOf, type Timeline } from "../../record/timeline.ts";

/** Every text in which a command of the trial may have named an address. */
export function saidByCommands(timeline: Timeline, variables: Record<string, string>): string {
  const calls = callsOf(timeline).flatMap(({ input, output }) => [...Object.values(input), output]);
  const checks = timeline.verification?.results.flatMap(({ run, output }) => [run, output]) ?? [];
  return [...calls, ...checks, ...Object.values(variables)].filter((text) => typeof text === "string").join("\n");
}

export function refusalWarning({ refusedConnections: refused }: Timeline, file: string): Problem | undefined {
  if (!refused) return undefined;
  const entries = refused.map((entry) => JSON.stringify(entry)).join(", ");
  const message = `the sandbox refused a connection to ${refused.join(", ")}. To allow it, add: network: [${entries}]`;
  return { file, line: 0, severity: "warning", message };
}
