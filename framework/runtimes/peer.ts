// Runtimes that are too large to install unasked are optional peers of Conduct's package.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { OWN_PACKAGE } from "../base/files/own-package.ts";
import { shippedFile } from "../base/files/shipped.ts";
import { InputError } from "../base/input/problem.ts";

export interface InstalledPackage {
  /** Its real folder, past any links. */
  folder: string;
  version: string;
}

/** The package in the project at `root`, else beside Conduct. Where neither has it, the error says how to get it. */
export function findPeer(name: string, root: string): InstalledPackage {
  const found = findPackage(name, root) ?? findPackage(name, shippedFile("."));
  if (found) return found;
  const tested = OWN_PACKAGE.peerDependencies[name];
  // In Conduct's own checkout, saving it would make it a part of every install.
  const flags = realpathSync(root) === realpathSync(shippedFile(".")) ? "--no-save --save-dev" : "--save-dev";
  throw new InputError(`The package ${name} is not installed. Run: npm install ${flags} ${name}@${tested}`);
}

/** Looks in node_modules from a folder upward. Unlike Node's own search, it never finds a global install. */
export function findPackage(name: string, from: string): InstalledPackage | undefined {
  const folder = join(from, "node_modules", name);
  if (existsSync(join(folder, "package.json")))
    return { folder: realpathSync(folder), version: manifestIn(folder).version };
  return dirname(from) === from ? undefined : findPackage(name, dirname(from));
}

function manifestIn(folder: string): { version: string } {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}
