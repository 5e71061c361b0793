// Which listeners are on, and the gatekeeper's options, as words of a hook's command.
import { parseArgs } from "node:util";
import type { IntentOptions } from "../../intent/options.ts";

export const GUARD_FLAG = "--guard";
export const NO_INTENTS_FLAG = "--no-intents";

export interface HookFlags {
  runtime: string;
  guard: boolean;
  withoutIntents: boolean;
  options: IntentOptions;
  /** The name to record, in place of the one that the runtime gives. */
  model?: string;
}

export function flagsOf(
  { gatekeeper, tracing, mode, looking, alwaysAllow = [] }: IntentOptions,
  model?: string,
): string[] {
  const valued = [...Object.entries({ mode, looking, model }), ...alwaysAllow.map((entry) => ["always-allow", entry])];
  return [
    ...(gatekeeper === false ? ["--no-gatekeeper"] : []),
    ...(tracing === false ? ["--no-tracing"] : []),
    ...valued.flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`)),
  ];
}

/** Throws where a flag is unknown or wrong. Without `args`, they are the process's. */
export function readFlags(args?: string[]): HookFlags {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      guard: { type: "boolean", default: false },
      "no-intents": { type: "boolean", default: false },
      "no-gatekeeper": { type: "boolean" },
      "no-tracing": { type: "boolean" },
      mode: { type: "string", default: "block" },
      looking: { type: "string", default: "free" },
      "always-allow": { type: "string", multiple: true },
      model: { type: "string" },
    },
  });
  const [runtime = "", extra] = positionals;
  if (extra !== undefined) throw new Error(`"${extra}" follows no flag. Put a value with a space or a * in quotes`);
  const options: IntentOptions = {
    gatekeeper: !values["no-gatekeeper"],
    tracing: !values["no-tracing"],
    mode: oneOf("mode", values.mode, ["block", "warn"]),
    looking: oneOf("looking", values.looking, ["free", "executes"]),
    alwaysAllow: values["always-allow"],
  };
  return { runtime, guard: values.guard, withoutIntents: values["no-intents"], options, model: values.model };
}

function oneOf<const Value extends string>(flag: string, given: string, known: Value[]): Value {
  const value = known.find((each) => each === given.toLowerCase());
  if (!value) throw new Error(`--${flag} must be ${known.join(" or ")}`);
  return value;
}
