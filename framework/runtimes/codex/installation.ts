import { readdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../base/input/problem.ts";
import { findPackage, findPeer } from "../peer.ts";
import { versionOfProgram } from "../program-version.ts";
import type { RuntimeSettings } from "../runtime.ts";

export const PACKAGE = "@openai/codex";

export function codexVersion({ root, command }: RuntimeSettings): string {
  return command ? versionOfProgram(command, "codex") : findPeer(PACKAGE, root).version;
}

/** The program to start, and the folder of all that it needs. The package's own launcher would cost a Node process. */
export function codexProgram({ root, command }: Pick<RuntimeSettings, "root" | "command">): {
  command: string;
  folder: string;
} {
  if (command) return { command, folder: command };
  const name = `${PACKAGE}-${process.platform}-${process.arch}`;
  const native = findPackage(name, findPeer(PACKAGE, root).folder);
  if (!native) throw new InputError(`The package ${name} is missing. Run: npm install --include=optional ${PACKAGE}`);
  const vendor = join(native.folder, "vendor");
  return { command: join(vendor, readdirSync(vendor)[0] ?? "", "bin/codex"), folder: vendor };
}
