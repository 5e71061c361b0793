import { readFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";
import { foldersOf } from "../../base/files/paths.ts";
import { findPackage, findPeer } from "../peer.ts";
import { versionOfProgram } from "../program-version.ts";
import type { RuntimeSettings } from "../runtime.ts";
import type { Sdk } from "./sdk.ts";

export const SDK = "@anthropic-ai/claude-agent-sdk";

/** The version of Claude Code itself. A `command` replaces the program that the SDK holds, and still needs the SDK. */
export function claudeCodeVersion({ root, command }: RuntimeSettings): string {
  const { folder, version } = findPeer(SDK, root);
  if (command) return versionOfProgram(command, "claude-code");
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).claudeCodeVersion ?? version;
}

/** Its `core` entry has all that the driver needs, and loads sooner. */
export function loadSdk(root: string): Promise<Sdk> {
  return import(pathToFileURL(join(findPeer(SDK, root).folder, "core.mjs")).href);
}

/** The SDK would look for its program at each start, with a slow report on the process. Only it can choose between two. */
export function claudeCodeProgram({ root, command }: RuntimeSettings): string | undefined {
  if (command) return command;
  const [name, { folder }] = [`${SDK}-${process.platform}-${process.arch}`, findPeer(SDK, root)];
  const native = findPackage(`${name}-musl`, folder) ? undefined : findPackage(name, folder);
  return native && join(native.folder, "claude");
}

/** What a sandbox must show for the program to start. The SDK's own is in another package of its node_modules. */
export function programFolders({ root, command }: RuntimeSettings): string[] {
  if (command) return isAbsolute(command) ? [dirname(command), command] : [];
  return foldersOf(findPeer(SDK, root).folder).filter((folder) => folder.endsWith("/node_modules"));
}
