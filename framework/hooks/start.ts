// Starts the bundle of main.ts from V8's code cache, which saves much of a hook's time. Node 20 keeps none itself.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

const filename = join(__dirname, "bundle.cjs");
const cache = `${filename}.${process.version}-${process.arch}.code`;
// The cache holds only code that has run. So its first line lists the kinds of run that went into it.
const stored = existsSync(cache) ? readFileSync(cache) : undefined;
const lineEnd = stored?.indexOf("\n") ?? 0;
const source = `(function (require, __dirname, noteKindOfRun) {${readFileSync(filename, "utf8")}\n})`;
const script = new Script(source, { filename, cachedData: stored?.subarray(lineEnd + 1) });
const kinds = stored && !script.cachedDataRejected ? stored.toString("utf8", 0, lineEnd).split(",") : [];

function noteKindOfRun(kind: string): void {
  if (kinds.includes(kind)) return;
  try {
    const line = Buffer.from(`${[...kinds, kind]}\n`);
    writeFileSync(`${cache}.${process.pid}`, Buffer.concat([line, script.createCachedData()]));
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // The package may be read-only, and is then only slower.
  }
}

script.runInThisContext()(require, __dirname, noteKindOfRun);
