// While trials play, the next ones get their workspace and their runtime's process. No turn is sent until their time.
import { availableParallelism } from "node:os";
import { isCheckout } from "../../project/fixture.ts";
import type { Plan } from "../../project/plan.ts";

/** Laying one more workspace of this many files takes longer than starting a runtime. */
const MANY_FILES = 1000;

/** How many waiting trials to open. It gains time only on a core that would be idle. */
export function trialsAhead(concurrency: number, cores: number = availableParallelism()): number {
  return Math.max(0, Math.min(concurrency, cores - concurrency));
}

/** Nothing of the project's may run early, since it could take a port or a service from the trial under way. */
export function mayOpenAhead(root: string, plan: Plan): boolean {
  const { runtime, scenario, expectations } = plan;
  const runsCommands = plan.setup.length > 0 || scenario.extras?.scaffold;
  if (!runtime.opensQuietly || runsCommands || expectations.intent || scenario.written.guard) return false;
  if (isCheckout(root, scenario.fixture)) return false;
  const layout = plan.layout();
  if (layout.size >= MANY_FILES || runtime.setup.servers(layout, runtime.project).length > 0) return false;
  return runtime.opensQuietly(layout, runtime.project, plan.model);
}
