// What `init --intents` and `init --guard` share: each runtime's settings, and the proof that it loads the hook.

import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { InputError, messageOf } from "../../base/input/problem.ts";
import { listOf } from "../../base/text/lists.ts";
import { oneLine } from "../../base/text/terminal.ts";
import type { Project } from "../../project/project.ts";
import { type ChosenRuntime, chooseRuntime, whyNotInstalled } from "../../project/runtime-choice.ts";
import { levelsOf } from "../../runtimes/setup-files.ts";
import { EXIT } from "../../store/run.ts";
import { print } from "../print.ts";
import { Progress } from "../progress.ts";
import { runtimesUsed } from "./survey.ts";

export const PACKAGE = "node_modules/agent-conduct";

/** The one that is named, or else every runtime that the project has. */
export function runtimesToSetUp(project: Project, named: string | undefined): ChosenRuntime[] {
  const used = [...new Set([...runtimesUsed(project).map(({ name }) => name), ...listOf(project.config.runtime)])];
  return (named || used.length === 0 ? [named] : used).map((name) => chooseRuntime(project, name));
}

/** The path from the project to its copy of Conduct's package. */
export function packagePlace(root: string): string | undefined {
  return levelsOf(root)
    .map((level) => posix.join(level, PACKAGE))
    .find((place) => existsSync(join(root, place)));
}

/** Every file is read before any is written, so that a broken one leaves nothing half done. */
export function settingsOfEach<Settings>(
  runtimes: ChosenRuntime[],
  read: (runtime: ChosenRuntime) => Settings,
): Settings[] {
  return runtimes.map((runtime) => {
    try {
      return read(runtime);
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(
        `The hook cannot be added to ${runtime.title}'s settings, as a key there has the wrong type: ${messageOf(error)}`,
      );
    }
  });
}

export interface Proof {
  /** Such as "the guard". */
  subject: string;
  /** A sentence on what a runtime that passes has done. */
  shown: string;
  /** Gives the fault, if there is one. */
  check(runtime: ChosenRuntime, signal: AbortSignal): Promise<string | undefined>;
}

export async function proveOnEach(runtimes: ChosenRuntime[], { subject, shown, check }: Proof): Promise<void> {
  const progress = new Progress();
  const checkAll = async (): Promise<void> => {
    for (const runtime of runtimes) {
      const missing = whyNotInstalled(runtime);
      const fault = missing ?? (await check(runtime, progress.signal));
      progress.signal.throwIfAborted();
      if (missing) print(`? ${runtime.title}: ${subject} was not checked. ${missing}`);
      else if (fault) print(`✗ ${runtime.title}: ${subject} does not work: ${oneLine(fault)}`);
      else print(`✓ ${runtime.title} loads ${subject}. ${shown}`);
      if (fault && !missing) process.exitCode = EXIT.failed;
    }
  };
  await progress.during(checkAll());
}
