// When the guard cannot work, the user is told once a session.
import { existsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { HookAnswer } from "../../runtimes/hooks/events.ts";

export function guardIsOff(session: string, cause: string): HookAnswer {
  const cure = "Run `conduct validate`, mend what it finds, and run `conduct init --guard` to prove the guard again.";
  return tellOnce(session, "off", `Conduct's guard is off, so calls go unchecked: ${cause.trim()}\n${cure}`);
}

export function rulesLeftOut(session: string, causes: string[]): HookAnswer {
  if (causes.length === 0) return {};
  const lines = ["Conduct's guard keeps its other rules, but not these. Take `guard` off them.", ...causes];
  return tellOnce(session, "left-out", lines.join("\n"));
}

/** The mark lies outside the project, which may be what cannot be written. */
export function tellOnce(session: string, topic: string, message: string): HookAnswer {
  const mark = join(tmpdir(), `conduct-guard-${topic}-${encodeURIComponent(session)}`);
  try {
    writeFileSync(mark, "", { flag: "wx" });
  } catch {
    if (existsSync(mark)) return {};
  }
  return { toUser: [message] };
}
