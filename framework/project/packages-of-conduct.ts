// Conduct and its runtimes fill a gigabyte of node_modules, which no trial needs. Packages go by name alone, whatever
// their version and place, so the layouts of npm, pnpm and yarn are read alike, and in doubt a package stays.
import { posix } from "node:path";
import { git, listFiles } from "../base/files/git.ts";
import { type Layout, type LayoutEntry, textAt } from "../base/files/layout.ts";
import { OWN_PACKAGE } from "../base/files/own-package.ts";
import { RUNTIMES } from "../runtimes/index.ts";
import { filesIn } from "../runtimes/setup-files.ts";
import { decoded, type Json, objectOf } from "../runtimes/transcripts/json.ts";

const RUNTIME_PACKAGES = RUNTIMES.map((runtime) => runtime.package);
const TOOLS = [OWN_PACKAGE.name, ...RUNTIME_PACKAGES];
const AT_RUN_TIME = ["dependencies", "optionalDependencies", "peerDependencies"];
const PACKAGE_IN_PATH = /(?<=(?:^|\/)node_modules\/)(?:@[^/]+\/)?[^./][^/]*/g;
/** A dependency on another package under a new name, as in `npm:yaml@2`. */
const ALIASED = /(?<=^npm:)@?[^@]+(?=@)/;
/** Where npm and yarn put a link in .bin, pnpm writes a script that starts the program. */
const STARTED_BY_SCRIPT = /(?<="\$basedir\/)\.\.\/[^"]+/;
const SOURCE_FILES = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"].map((end) => `*.${end}`);
const IMPORT = `(from|import|require|resolve)[ (]*["'](@[a-z0-9_.-]+/)?[a-z0-9_.-]+`;

/** What is installed in the repository `top`, less Conduct, its runtimes and the packages that only they need. */
export async function withoutConduct(top: string, installed: Layout): Promise<Layout> {
  const needs = needsOfPackages(installed);
  if (!TOOLS.some((name) => needs.has(name))) return installed;
  const conducts = reachedFrom(TOOLS, needs);
  const others = [...installed.keys()].filter(isManifest).map(packagesOf);
  const wanted = [
    ...others.filter((names) => !names.some((name) => conducts.has(name))).flat(),
    ...(await Promise.all([declaredIn(top), importedIn(top)])).flat(),
  ];
  const needed = reachedFrom(wanted, needs);
  const isLeftOut = (path: string): boolean => packagesOf(path).some((name) => conducts.has(name) && !needed.has(name));
  return new Map(
    [...installed].filter(([path, entry]) => !isLeftOut(path) && !isLeftOut(targetOf(installed, path, entry))),
  );
}

/** A project that uses Conduct's library has no need of the runtimes for that. */
function needsOfPackages(installed: Layout): Map<string, string[]> {
  const needs = new Map<string, string[]>();
  for (const path of [...installed.keys()].filter(isManifest)) {
    const name = packagesOf(path).at(-1) ?? "";
    const own = dependenciesIn(manifestAt(installed, path), AT_RUN_TIME);
    const kept = name === OWN_PACKAGE.name ? own.filter((each) => !RUNTIME_PACKAGES.includes(each)) : own;
    needs.set(name, [...(needs.get(name) ?? []), ...kept]);
  }
  return needs;
}

function reachedFrom(names: string[], needs: Map<string, string[]>): Set<string> {
  const reached = new Set(names);
  for (const name of reached) for (const needed of needs.get(name) ?? []) reached.add(needed);
  return reached;
}

/** Conduct and the runtimes are installed as development dependencies, so listing them there shows no other use. */
async function declaredIn(top: string): Promise<string[]> {
  const files = filesIn(top, top, await listFiles(top, ["--recurse-submodules", "--", ":(glob)**/package.json"]));
  return [...files.keys()].flatMap((path) => {
    const manifest = manifestAt(files, path);
    const forDevelopment = dependenciesIn(manifest, ["devDependencies"]).filter((name) => !TOOLS.includes(name));
    return [...dependenciesIn(manifest, AT_RUN_TIME), ...forDevelopment];
  });
}

async function importedIn(top: string): Promise<string[]> {
  const plain = ["-h", "--only-matching", "--no-color", "--no-line-number", "--no-column"];
  // It exits with 1 when nothing is found.
  const found = await git(top, ["grep", "--recurse-submodules", ...plain, "-IE", IMPORT, "--", ...SOURCE_FILES]).catch(
    () => "",
  );
  return found.match(/(?<=["']).+/g) ?? [];
}

function dependenciesIn(manifest: Json, keys: string[]): string[] {
  const entries = keys.flatMap((key) => Object.entries(objectOf(manifest[key])));
  return entries.flatMap(([name, version]) => [name, ...(ALIASED.exec(String(version)) ?? [])]);
}

function manifestAt(layout: Layout, path: string): Json {
  return objectOf(decoded(textAt(layout, path)));
}

function isManifest(path: string): boolean {
  return path.endsWith("/package.json") && path.endsWith(`node_modules/${packagesOf(path).at(-1)}/package.json`);
}

/** The packages that a path lies in, outermost first. */
function packagesOf(path: string): string[] {
  return path.match(PACKAGE_IN_PATH) ?? [];
}

/** What a link or a script in .bin leads to. Any other file gives "". */
function targetOf(layout: Layout, path: string, entry: LayoutEntry): string {
  const started = (): string | undefined =>
    path.includes("node_modules/.bin/") ? STARTED_BY_SCRIPT.exec(textAt(layout, path) ?? "")?.[0] : undefined;
  const target = "link" in entry ? entry.link : started();
  return target === undefined ? "" : posix.join(posix.dirname(path), target);
}
