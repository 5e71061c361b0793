// The hook finds conduct.yaml through this file, without loading a project.

import { existsSync } from "node:fs";
import { join } from "node:path";

export const CONFIG_FILE = "conduct.yaml";
export const CONFIG_NAMES = [CONFIG_FILE, "conduct.yml"];

export function configNameIn(folder: string): string | undefined {
  return CONFIG_NAMES.find((name) => existsSync(join(folder, name)));
}
