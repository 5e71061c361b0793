import type { IntentOptions } from "../intent/options.ts";
import type { Hear, HookEvent, HookSource } from "../runtimes/hooks/events.ts";

export interface HostSetting {
  source: HookSource;
  /** The project's folder. */
  root: string;
  /** The gatekeeper's options, or what is wrong with them. */
  options: IntentOptions | Error;
  /** Set where only the guard is on. */
  withoutIntents?: boolean;
  /** Set where the guard is on. */
  guard?: {
    /** The folder from which it looks for conduct.yaml. */
    startedIn: string;
    compileRules(root: string): Promise<void>;
  };
}

/** One use of the hooks, such as the gatekeeper. */
export interface Listener {
  /** How a message about its faults begins. */
  title: string;
  /** Whether a call is refused when the listener cannot do its work. */
  blocksOnFault: boolean;
  /** Asked of every event, so it must be quick, and import little. */
  concerns(event: HookEvent, setting: HostSetting): boolean;
  /** Called at the first event that concerns it. It imports the rest of the listener only then. */
  start(setting: HostSetting): Promise<Hear>;
}
