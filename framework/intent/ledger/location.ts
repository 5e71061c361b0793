// Which ledger a command means.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { InputError } from "../../base/input/problem.ts";
import { findOrchestratedRoot, INTENTS_FILE, LEDGER_FILE, requireOrchestratedRoot } from "../folder.ts";
import { filesOfLedger } from "./reader.ts";

export interface LedgerLocation {
  /** What messages and the page call it. */
  name: string;
  paths: string[];
  /** The project that it lies in, if any. */
  root?: string;
  /** The file that has its intents, if any. */
  intentsFile?: string;
}

/** `typed` is a ledger's file or a project's folder. Without it, the project is the one that holds `from`. */
export function locateLedger(from: string, typed?: string): LedgerLocation {
  const path = resolve(from, typed ?? ".");
  if (!existsSync(path)) throw new InputError(`There is no ledger at ${typed}.`);
  const isFolder = statSync(path).isDirectory();
  const root =
    typed === undefined ? requireOrchestratedRoot(path) : findOrchestratedRoot(isFolder ? path : dirname(path));
  const intentsOfProject = root === undefined ? [] : [join(root, INTENTS_FILE)];
  if (!isFolder) {
    const intentsFile = [join(dirname(path), basename(INTENTS_FILE)), ...intentsOfProject].find(existsSync);
    return { name: typed ?? path, paths: [path], root, intentsFile };
  }
  if (root === undefined) throw new InputError(`${typed} has no ${LEDGER_FILE}. Name the ledger's file.`);
  const name = typed === undefined ? LEDGER_FILE : relative(from, join(root, LEDGER_FILE));
  return { name, paths: filesOfLedger(root), root, intentsFile: intentsOfProject.find(existsSync) };
}
