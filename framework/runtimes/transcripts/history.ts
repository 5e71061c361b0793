// Where a runtime keeps the sessions of daily work, and how to tell whose they are without reading them whole.
import { decoded, type Json } from "./json.ts";
import { linesOf } from "./lines.ts";

/** How many lines may pass before the one that says where a session ran. */
const MAX_LINES = 200;

export interface History {
  /** Its usual or configured folders. They need not exist. */
  folders(): string[];
  /** A glob of the sessions in each. Without one, the runtime must be asked to export them. */
  files?: string;
  /** What a record says of its session, if it is the kind that does. */
  originOf?(record: Json): Origin | undefined;
}

export interface Origin {
  folder?: string;
  /** The address of its repository's remote. */
  remote?: string;
  startedAt?: number;
  /** The runtime started it for its own ends, such as to review a call before it runs. */
  isRuntimesOwn?: boolean;
}

/** What the start of a file says of its session. One that cannot be read says nothing. */
export function originIn(path: string, histories: History[]): Origin | undefined {
  let seen = 0;
  try {
    for (const line of linesOf(path)) {
      const text = line.toString().trim();
      const record = decoded(text);
      const [origin] = histories.flatMap(({ originOf }) => (record && originOf?.(record)) ?? []);
      if (origin || text === "{" || ++seen >= MAX_LINES) return origin;
    }
  } catch {
    // Whoever reads it whole reports the fault.
  }
  return undefined;
}
