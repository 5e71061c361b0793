// Programs that change the files which they are given, or a project's manifest, with no flag that says so.
import type { SimpleCommand } from "./commands.ts";
import type { FileUse, Reader } from "./file-use.ts";
import { parseOptions } from "./options.ts";

/** It puts another file in the place of each, as `gzip a` does `a.gz`. */
function compressor(ending: string, unpacks: boolean): Reader {
  return (args) => {
    const options = parseOptions(args, "S T suffix threads");
    const files = options.operands.filter((file) => file !== "-");
    if (options.has("c", "stdout", "l", "list", "t", "test")) return { reads: files };
    const isUnpacking = unpacks || options.has("d", "decompress");
    const writes = files.map((file) => (isUnpacking ? file.replace(/\.\w+$/, "") : file + ending));
    return options.has("k", "keep") ? { reads: files, writes } : { moves: files, writes };
  };
}

/** An editor's commands may write other files too, and run programs. */
const editor: Reader = (args) => ({
  writes: parseOptions(args, "c u S cmd").operands.filter((word) => !/^\+|^-$/.test(word)),
  rewrites: true,
  opaque: true,
});

const converter: Reader = (args) => {
  const options = parseOptions(args);
  return options.has("i", "info") ? { reads: options.operands } : { writes: options.operands, rewrites: true };
};

export const REWRITERS: Record<string, Reader> = {
  gzip: compressor(".gz", false),
  gunzip: compressor(".gz", true),
  bzip2: compressor(".bz2", false),
  bunzip2: compressor(".bz2", true),
  xz: compressor(".xz", false),
  unxz: compressor(".xz", true),
  ...Object.fromEntries(["ed", "ex", "vi", "vim", "nvim"].map((name) => [name, editor])),
  dos2unix: converter,
  unix2dos: converter,
};

/** Each package manager's manifest and lock file. */
const PACKAGE_FILES = new Map([
  ["npm", ["package.json", "package-lock.json"]],
  ["pnpm", ["package.json", "pnpm-lock.yaml"]],
  ["yarn", ["package.json", "yarn.lock"]],
  ["bun", ["package.json", "bun.lock"]],
  ["uv", ["pyproject.toml", "uv.lock"]],
  ["poetry", ["pyproject.toml", "poetry.lock"]],
  ["cargo", ["Cargo.toml", "Cargo.lock"]],
  ["bundle", ["Gemfile", "Gemfile.lock"]],
  ["go", ["go.mod", "go.sum"]],
]);
const LEAVES_PROJECT = "g global location no-save dry-run help h prefix C dir cwd directory script".split(" ");

/** What a package manager rewrites when it is told to change the project's dependencies. */
export function dependencyChangeBy({ program, args }: SimpleCommand): FileUse | undefined {
  const [manifest, lock] = PACKAGE_FILES.get(program) ?? [];
  if (!manifest || !lock) return undefined;
  const options = parseOptions(args, "F filter workspace");
  const [verb = "", name] = options.operands;
  if (options.has(...LEAVES_PROJECT)) return undefined;
  if (program === "go" && verb === "mod" && name === "vendor")
    return { writes: ["vendor/modules.txt"], rewrites: true, opaque: true };
  const installs =
    manifest === "package.json" ? /^(?:i|install|uninstall|rm)$/.test(verb) : program === "go" && verb === "get";
  const names = name !== undefined && (installs || verb === "add" || verb === "remove");
  if (!names && !/^(?:update|upgrade)$/.test(verb)) return undefined;
  // Of one package among several, only the lock file's place is known.
  const isOwn = names && !options.has("F", "filter", "w", "workspace", "p", "package");
  return { writes: isOwn ? [manifest, lock] : [lock], rewrites: true, opaque: true };
}
