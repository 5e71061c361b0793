import { groupBy } from "../base/text/lists.ts";
import type { Session } from "./timeline.ts";

/** A name of its own for each of a timeline's sub-agents. Namesakes are numbered in the order given: "coder #2". */
export function subAgentNames(started: Iterable<Session>): Map<Session, string> {
  const names = new Map<Session, string>();
  for (const [name, namesakes] of groupBy(started, ({ agent, id }) => agent ?? id))
    for (const [index, session] of namesakes.entries())
      names.set(session, namesakes.length > 1 ? `${name} #${index + 1}` : name);
  return names;
}
