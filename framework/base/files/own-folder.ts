import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeFileAtomically } from "./atomic-write.ts";

/** Makes a project's .conduct folder, which ignores itself, so that no transcript is committed by accident. */
export function makeOwnFolder(root: string): void {
  const file = join(root, ".conduct", ".gitignore");
  if (!existsSync(file)) writeFileAtomically(file, "*\n");
}
