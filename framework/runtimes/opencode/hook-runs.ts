// OpenCode's hooks are functions of plugins, and it reports none of their runs. But the harness's plugin comes after the
// project's, so a call that ends in an error before the harness has heard of it was stopped by one of those.
import { isDeepStrictEqual } from "node:util";
import { type Layout, textAt } from "../../base/files/layout.ts";
import { listOf } from "../../base/text/lists.ts";
import { BEFORE_CALL, type HookRun } from "../../record/hook-runs.ts";
import type { Call } from "../../record/timeline.ts";
import { isFileTool, UNOFFERED } from "../../record/tools.ts";
import type { PendingCall, RuntimeSettings, Span, TrialHooks } from "../runtime.ts";
import { isIntentPlugin, settingsIn } from "./settings.ts";
import { modulesIn } from "./setup-contents.ts";

/** A plugin refuses a call by throwing. These are the engine's words for a bug, and for a program that is missing. */
const CRASH =
  /is not (?:defined|a function|an object|iterable)|^Cannot (?:find|read|destructure|access) |^ENOENT|exit code 12[67]/;

export class PluginRuns {
  /** The calls that reached the harness's plugin. */
  readonly #heard = new Map<string, PendingCall>();
  /** `source` is absent for a package. */
  readonly #plugins: { name: string; source?: string }[];

  constructor(layout: Layout, project: RuntimeSettings) {
    const listed = settingsIn(layout, project).flatMap(({ plugin }) =>
      listOf(plugin).map((entry) => String(listOf(entry)[0])),
    );
    this.#plugins = [...modulesIn(layout, project, "plugin"), ...listed]
      .filter((name) => !isIntentPlugin(name))
      .map((name) => ({ name, source: textAt(layout, name.replace(/^\.\//, "")) }));
  }

  /** The trial's hooks, for the harness's plugin to call. */
  listening(hooks: TrialHooks): TrialHooks {
    return {
      ...hooks,
      beforeCall: (call) => {
        this.#heard.set(call.id, call);
        return hooks.beforeCall(call);
      },
    };
  }

  applyTo(calls: Call[]): void {
    const command = this.#having("tool.execute.before").join(", ");
    if (!command) return;
    for (const call of calls) {
      const threw = !this.#heard.has(call.id);
      if (threw && (call.status !== "failed" || call.tool === UNOFFERED)) continue;
      const outcome: HookRun["outcome"] = !threw ? "ok" : CRASH.test(call.output) ? "failed" : "blocked";
      call.hooks = [{ event: BEFORE_CALL, command, outcome, output: threw ? call.output : undefined }];
      if (threw) call.status = "refused";
      const { input, asked } = this.#heard.get(call.id) ?? {};
      if (asked && !isDeepStrictEqual(asked, input)) call.asked = asked;
    }
  }

  /** A formatter runs within a file tool's call, and a plugin within any call or, if it listens for events, at any time. */
  spans(calls: Call[]): Span[] {
    if (this.#having("event").length > 0) return [{ from: 0 }];
    return calls
      .filter(({ tool }) => isFileTool(tool) || this.#plugins.length > 0)
      .flatMap(({ startedAt, endedAt }) => (startedAt === undefined ? [] : { from: startedAt, to: endedAt }));
  }

  #having(hook: string): string[] {
    return this.#plugins.filter(({ source }) => source?.includes(hook) ?? true).map(({ name }) => name);
  }
}
