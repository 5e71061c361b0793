// The one host for hooks in daily work. It passes each event to the listeners that it concerns, and joins their answers.

import { messageOf } from "../base/input/problem.ts";
import { type Hear, type HookAnswer, type HookEvent, joinAnswers } from "../runtimes/hooks/events.ts";
import { gatekeeper } from "./gatekeeper/index.ts";
import { guard } from "./guard/index.ts";
import type { HostSetting, Listener } from "./listener.ts";

/** In the order that they hear. A call that one refuses, or a turn that one holds, reaches none after it. */
const LISTENERS: Listener[] = [guard, gatekeeper];

export function createHost(setting: HostSetting, listeners: Listener[] = LISTENERS): Hear {
  const started = new Map<Listener, Promise<Hear>>();
  const ask = async (listener: Listener, event: HookEvent): Promise<HookAnswer> => {
    if (!listener.concerns(event, setting)) return {};
    const hear = started.get(listener) ?? listener.start(setting);
    started.set(listener, hear);
    return (await hear)(event);
  };
  return async (event) => {
    const answers: HookAnswer[] = [];
    for (const listener of listeners) {
      const answer = await ask(listener, event).catch((error: unknown) => answerToFault(listener, event.kind, error));
      answers.push(answer);
      if (answer.refusal || answer.hold) break;
    }
    return joinAnswers(answers);
  };
}

export function answerToFault(
  { title, blocksOnFault }: Pick<Listener, "title" | "blocksOnFault">,
  kind: HookEvent["kind"],
  error: unknown,
): HookAnswer {
  const cause = `${title} failed${kind === "turn-end" ? "" : ", so tell the user"}: ${messageOf(error)}`;
  return kind === "before-call" && blocksOnFault ? { refusal: cause } : { notices: [cause] };
}
