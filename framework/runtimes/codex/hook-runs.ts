import { parse } from "unbash";
import { BEFORE_CALL, type HookRun } from "../../record/hook-runs.ts";
import { HookLog } from "../hook-log.ts";
import { isTrialHook } from "../hooks/declaration.ts";
import { type Json, objectsOf, textOf } from "../transcripts/json.ts";
import { commandOf } from "../transcripts/shell-calls.ts";
import { HOOK_SERVER } from "./call-hook.ts";

const EXIT_CODE = /^hook exited with code (\d+)/m;
const OUTCOMES: Record<string, HookRun["outcome"]> = { completed: "ok", blocked: "blocked", stopped: "blocked" };

/** Whether an entry of `hooks/list` is the project's, and not the harness's or a trial's gatekeeper. */
export function isProjectsHook({ server, command }: Json): boolean {
  return server !== HOOK_SERVER && !isTrialHook(command);
}

export function commandOfListed({ command, server, tool, handlerType }: Json): string {
  return textOf(command) ?? (server ? `${server} ${tool}` : `${handlerType}`);
}

/** The runs of the hooks that `hooks/list` gave. */
export class CodexHookRuns {
  readonly log = new HookLog();
  /** Whether a hook may put another command in place of the model's. */
  readonly mayRewrite: boolean;
  readonly #listed: Json[];

  constructor(listed: Json[]) {
    this.#listed = listed;
    this.mayRewrite = listed.some((hook) => isProjectsHook(hook) && eventOf(hook) === BEFORE_CALL);
  }

  /** Takes in `hook/started` or `hook/completed`. */
  add(method: string, run: Json, turn: number): void {
    const ofFile = this.#listed.filter(
      (each) => each.sourcePath === run.sourcePath && each.eventName === run.eventName,
    );
    const hook = ofFile.length === 1 ? ofFile[0] : ofFile.find(({ displayOrder }) => displayOrder === run.displayOrder);
    if (hook?.server === HOOK_SERVER) return;
    if (method === "hook/started") {
      this.log.start(run.id, turn, `${run.id}`.split(":").at(-1));
      return;
    }
    const output =
      objectsOf(run.entries)
        .map(({ text }) => text)
        .join("\n") || undefined;
    const exitCode = EXIT_CODE.exec(output ?? "")?.[1];
    const ended: HookRun = {
      event: eventOf(run),
      command: hook && commandOfListed(hook),
      outcome: OUTCOMES[`${run.status}`] ?? "failed",
      exitCode: exitCode ? Number(exitCode) : undefined,
      output: output?.replace(EXIT_CODE, "").trim() || undefined,
    };
    this.log.end(run.id, !hook || isProjectsHook(hook) ? ended : undefined);
  }
}

/** The command of a `commandExecution` item, which spells it as `bash -c 'COMMAND'`. */
export function commandRun({ command }: Json): string | undefined {
  const node = parse(textOf(command) ?? "").commands[0]?.command;
  if (node?.type !== "Command") return undefined;
  return commandOf([node.name, ...node.args].map((word) => textOf(word?.value) ?? ""));
}

function eventOf({ eventName }: Json): string {
  return `${eventName}`.replace(/^./, (first) => first.toUpperCase());
}
