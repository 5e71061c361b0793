import { existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { versionOfProgram } from "../program-version.ts";
import type { RuntimeSettings } from "../runtime.ts";

export const PACKAGE = "opencode-ai";
const require = createRequire(import.meta.url);
/** Until its install script has run, the package holds a short shell script in the binary's place. */
const SMALLEST_BINARY = 1_000_000;

/** The OpenCode binary of Conduct's own pinned dependency. */
export function opencodeBinary(): string {
  const manifest = require.resolve(`${PACKAGE}/package.json`);
  const platform = `opencode-${process.platform}-${process.arch}`;
  // Where install scripts are not allowed to run, the binary is still in the platform's own package.
  const candidates = [join(dirname(manifest), "bin/opencode.exe")].concat(
    [`${platform}-baseline`, platform].flatMap((name) =>
      (createRequire(manifest).resolve.paths(name) ?? []).map((folder) => join(folder, name, "bin/opencode")),
    ),
  );
  const binary = candidates.find((path) => existsSync(path) && statSync(path).size > SMALLEST_BINARY);
  if (!binary) throw new Error("OpenCode's binary is not installed. Run: npm rebuild opencode-ai");
  return binary;
}

export function opencodeVersion({ command }: RuntimeSettings): string {
  return command ? versionOfProgram(command, "opencode") : require(`${PACKAGE}/package.json`).version;
}

/** The list of models that the user's own OpenCode last fetched, which is newer than the one built in. */
export function usersModelList(environment: NodeJS.ProcessEnv): string | undefined {
  const file =
    environment.OPENCODE_MODELS_PATH ??
    join(environment.XDG_CACHE_HOME || join(homedir(), ".cache"), "opencode/models.json");
  return existsSync(file) ? file : undefined;
}

/** Writes a list without models. OpenCode spends a third of a short run on its own, which a scripted model does not need. */
export function emptyModelList(folder: string): string {
  const file = join(folder, "no-models.json");
  writeFileAtomically(file, "{}");
  return file;
}

/**
 * The files that tell OpenCode a configuration folder needs no package install, which takes over a minute to fail
 * with no network. `manifest` is the folder's package.json, if it has one.
 */
export function installedMarkers(manifest: string = "{}"): Record<string, string> {
  const { dependencies, devDependencies, peerDependencies, optionalDependencies } = JSON.parse(manifest);
  const declared = {
    ...dependencies,
    ...devDependencies,
    ...peerDependencies,
    ...optionalDependencies,
    "@opencode-ai/plugin": "*",
  };
  return {
    "node_modules/.keep": "",
    "package-lock.json": JSON.stringify({ packages: { "": { dependencies: declared } } }),
    ".gitignore": "node_modules\npackage.json\npackage-lock.json\nbun.lock\n.gitignore\n",
  };
}
