import type { Problem } from "../../base/input/problem.ts";
import type { Timeline } from "../../record/timeline.ts";

/** A newer runtime, or a plugin, may add a tool that runs commands or starts agents out of the rules' sight. */
export function unknownToolsWarning({ unknownTools }: Timeline, runtime: string, file: string): Problem | undefined {
  if (!unknownTools) return undefined;
  const message = `${runtime} offers tools that Conduct does not know: ${unknownTools.join(", ")}. Rules cannot see all that their calls do. Update Conduct, or switch them off in the runtime's settings`;
  return { file, line: 0, severity: "warning", message };
}
