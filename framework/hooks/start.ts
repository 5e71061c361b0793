// Starts the bundle of main.ts from V8's code cache, which saves a third of a hook's time. Node 20 keeps none itself.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

const filename = join(__dirname, "bundle.cjs");
const cache = `${filename}.${process.version}-${process.arch}.cache`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(`(function (require, __dirname) {${readFileSync(filename, "utf8")}\n})`, {
  filename,
  cachedData,
});

// The cache holds only code that has run, and the MCP server runs none of a hook's.
if ((!cachedData || script.cachedDataRejected) && process.argv.at(-1) !== "serve") {
  process.once("exit", () => {
    try {
      writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
      renameSync(`${cache}.${process.pid}`, cache);
    } catch {
      // The package may be read-only, and is then only slower.
    }
  });
}
script.runInThisContext()(require, __dirname);
