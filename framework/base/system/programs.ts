import { accessSync, constants } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/** The path of a program in the user's PATH. A trial's own PATH is never asked, since it can lead into its workspace. */
export function findProgram(name: string, moreFolders: string[] = []): string | undefined {
  return [...(process.env.PATH ?? "").split(delimiter), ...moreFolders]
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(isProgram);
}

/** Bash, where there is one: only it tells the exit codes within a pipeline. */
export function trialShell(): string {
  return findProgram("bash", ["/bin"]) ?? "/bin/sh";
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
