// What the gatekeeper does at each event.
import { stateFolderOf } from "../../intent/local-state.ts";
import { Blocked, Protocol } from "../../intent/protocol.ts";
import { placeAt } from "../../intent/targets.ts";
import { isFileTool, SELECT_TOOL } from "../../record/tools.ts";
import type { Hear, HookAnswer, HookEvent, UnendedCall } from "../../runtimes/hooks/events.ts";
import type { HostSetting } from "../listener.ts";
import { type Memory, memoryInProcess, memoryOnDisk, type StartedCall } from "./memory.ts";
import { Selections } from "./selections.ts";

/** A call that has not ended after this many milliseconds belonged to a session that died. */
const LONGEST_CALL = 3_600_000;

export function startGatekeeper({ source, root, options }: HostSetting): Hear {
  if (options instanceof Error) throw options;
  const selections = new Selections(root, source);
  const withMemory = source.staysLoaded ? memoryInProcess() : memoryOnDisk(stateFolderOf(placeAt(root).repository));

  const answer = async (event: HookEvent, memory: Memory): Promise<HookAnswer> => {
    const protocol = new Protocol(placeAt(root, event.directory), options, memory.calls);
    const end = async (ended: StartedCall, ran: boolean): Promise<string[]> => {
      memory.started = memory.started.filter(({ callID }) => callID !== ended.callID);
      if (!ran) return protocol.forget(ended).then(() => []);
      return protocol.after(ended, { runtime: source.runtime, model: ended.model, reqId: ended.turn });
    };

    if (event.kind === "after-call" && event.call.tool !== SELECT_TOOL) {
      const started = memory.started.find(({ callID }) => callID === event.call.id);
      // A command or another tool that fails may have written files first.
      return { notices: started ? await end(started, !event.failed || !isFileTool(event.call.tool)) : [] };
    }

    const notices: string[] = [];
    for (const earlier of memory.started) {
      const state = stateAt(event, earlier);
      if (state === "probably refused") await protocol.doubt(earlier);
      else if (state !== "running") notices.push(...(await end(earlier, state === "ran")));
    }
    if (event.kind === "after-call" && !event.failed) selections.select(memory.choices, event.agent, event.call.input);
    if (event.kind !== "before-call" || event.call.tool === SELECT_TOOL) return { notices };

    const { session, agent, turn, model, call } = event;
    const key = { sessionID: session, callID: call.id };
    try {
      await protocol.before(
        { ...key, tool: call.tool, args: call.input },
        await selections.find(memory.choices, event),
      );
    } catch (error) {
      if (error instanceof Blocked) return { refusal: error.message, notices };
      throw error;
    }
    memory.started.push({ ...key, agent, turn, model, ifNoEnd: call.ifNoEnd, startedAt: Date.now() });
    return { notices };
  };
  return (event) => withMemory((memory) => answer(event, memory));
}

/** What has become of an earlier call whose end was not reported. An abandoned one is not blamed for a person's edits since. */
function stateAt(event: HookEvent, earlier: StartedCall): UnendedCall | "abandoned" {
  if (earlier.agent !== event.agent) return Date.now() - earlier.startedAt > LONGEST_CALL ? "abandoned" : "running";
  if (!earlier.ifNoEnd) return "running";
  if (earlier.turn !== event.turn) return "abandoned";
  return event.kind === "turn-end" && earlier.ifNoEnd !== "ran" ? "abandoned" : earlier.ifNoEnd;
}
