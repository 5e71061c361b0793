// `npm run build`. tsc writes the library, file by file. The bundles beside it are for what must start fast.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { globSync } from "tinyglobby";

const packageFolders = new Set<string>();

rmSync("dist", { recursive: true, force: true });
tsc();
dropPrivateDeclarations();

// What `#typebox` stands for. Loading TypeBox's hundreds of modules would add a tenth of a second to every start.
await bundle({
  stdin: { contents: 'export { Type } from "@sinclair/typebox";', resolveDir: "." },
  outfile: "dist/typebox.js",
  format: "esm",
});

// The command, and an audit's worker. Loading their modules one by one would take half of their start.
await bundle({
  entryPoints: { main: "framework/cli/program.ts", "audit-thread": "framework/analysis/audit/thread.ts" },
  outdir: "dist/cli",
  // As deep in the package as shipped.ts, which finds the package's files from its own place.
  chunkNames: "bundle/[name]-[hash]",
  splitting: true,
  // These have programs or files of their own, or are seldom loaded.
  external: ["#typebox", "@vscode/ripgrep", "jiti", "@anthropic-ai/*", "age-encryption", "acorn"],
  mainFields: ["module", "main"],
  // For the CommonJS packages among them.
  banner: {
    js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
  },
  platform: "node",
  format: "esm",
  // Names stay, for the stack that CONDUCT_DEBUG prints.
  minifyWhitespace: true,
  minifySyntax: true,
});

// The hook, which starts for every call.
await bundle({
  entryPoints: {
    bundle: "framework/hooks/main.ts",
    start: "framework/hooks/start.ts",
  },
  outdir: "dist/hooks",
  outExtension: { ".js": ".cjs" },
  platform: "node",
  target: "node20",
  format: "cjs",
  minify: true,
  // With a real address, fdir would load a second picomatch, which nothing uses.
  define: { "import.meta.url": '"/nowhere.js"' },
});

// The script and the styles of the HTML pages.
await bundle({
  entryPoints: ["framework/report/html/browser/page.tsx", "framework/report/html/browser/page.css"],
  outdir: "dist/report/html/bundle",
  target: "es2022",
  minify: true,
});

writeNew("dist/LICENSES", [...packageFolders].flatMap(licencesIn).join("\n\n"));

function tsc(...flags: string[]): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags], {
    encoding: "utf8",
  });
  if (status === 0) return stdout;
  console.error(stdout + stderr);
  process.exit(1);
}

/** The exports reach one declaration file in seven, and the rest would add megabytes to every install. */
function dropPrivateDeclarations(): void {
  const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
  const entries = Object.values<{ types?: string }>(exports).flatMap(({ types }) => types ?? []);
  const reached = new Set(tsc("--ignoreConfig", "--listFilesOnly", "--module", "nodenext", ...entries).split("\n"));
  for (const file of globSync("dist/**/*.d.ts", { absolute: true })) if (!reached.has(file)) rmSync(file);
}

async function bundle(options: BuildOptions): Promise<void> {
  const { outputFiles, metafile } = await build({ ...options, bundle: true, metafile: true, write: false });
  for (const { path, text } of outputFiles) writeNew(path, text);
  for (const input of Object.keys(metafile.inputs)) {
    const [folder] = /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [];
    if (folder) packageFolders.add(folder);
  }
}

/** Fails where the file exists, so that no bundle takes the place of one of tsc's files. */
function writeNew(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: "wx", mode: text.startsWith("#!") ? 0o755 : 0o644 });
}

function licencesIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, name), "utf8")}`);
}
