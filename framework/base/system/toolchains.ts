// The user's tools, for a trial that has an empty home and cannot see the user's. Only listed places are shown, since
// credentials lie beside them: ~/.cargo/credentials.toml beside ~/.cargo/registry.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";
import { findProgram } from "./programs.ts";

/** By the variable that names each. They hold no credentials, and a tool that is told where they are only reads them. */
const TOOL_HOMES = {
  RUSTUP_HOME: ".rustup",
  PYENV_ROOT: ".pyenv",
  RBENV_ROOT: ".rbenv",
  NODENV_ROOT: ".nodenv",
  GOENV_ROOT: ".goenv",
  NVM_DIR: ".nvm",
  VOLTA_HOME: ".volta",
  ASDF_DATA_DIR: ".asdf",
  MISE_DATA_DIR: ".local/share/mise",
  UV_PYTHON_INSTALL_DIR: ".local/share/uv/python",
  PLAYWRIGHT_BROWSERS_PATH: process.platform === "darwin" ? "Library/Caches/ms-playwright" : ".cache/ms-playwright",
};
/** Variables that name an installation, and have no usual place. */
const INSTALLATIONS = ["GOROOT", "JAVA_HOME", "DOTNET_ROOT", "VIRTUAL_ENV", "CONDA_PREFIX"];
const OTHERS_IN_HOME = [
  ".local/lib",
  ".local/share/pnpm/global",
  ".local/share/pnpm/store",
  ".npm/_cacache",
  ".cache/pip",
  ".cache/uv",
  ".cache/node/corepack",
  ".m2/repository",
  ".gradle/caches/modules-2",
  ".bun/install",
  "sdk",
];
/** What the programs of a `bin` folder load from beside it. */
const BESIDE_PROGRAMS = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];
/** The files that choose a version for all of a user's projects. */
const VERSION_FILES = [".tool-versions"];
const CARGO_CACHES = ["registry/index", "registry/cache", "registry/src", "git/checkouts"];

/** The variables by which tools find their installations from an empty home. */
export function toolchainVariables(): Record<string, string> {
  const homes = Object.entries(TOOL_HOMES).map(([name, usual]) => [name, process.env[name] || inHome(usual)]);
  const installations = INSTALLATIONS.map((name) => [name, process.env[name] ?? ""]);
  return {
    ...Object.fromEntries([...homes, ...installations].filter(([, path = ""]) => existsSync(path))),
    ...(existsSync(inHome(".local/lib")) && { PYTHONUSERBASE: inHome(".local") }),
  };
}

/** Go must write to its cache of modules. So a trial has its own, and fills it from the user's before it asks a proxy. */
export function goVariables(): Record<string, string> {
  const go = findProgram("go");
  if (!go || !existsSync(goDownloads())) return {};
  // With no environment, it gives its own default: the user's setting may hold a password.
  const usual = spawnSync(go, ["env", "GOPROXY"], { cwd: "/", env: {}, encoding: "utf8" }).stdout?.trim();
  return { GOPROXY: `${pathToFileURL(goDownloads())},${usual || "direct"}` };
}

/** What a sandbox must show, for the programs in `path` to work. `isHidden` spares a look into the system's folders. */
export function toolchainFolders(path: string, isHidden: (folder: string) => boolean): string[] {
  const folders = path.split(delimiter).filter((folder) => isAbsolute(folder) && isHidden(folder));
  const programFolders = new Set([...folders, ...folders.flatMap(linkedFolders), dirname(process.execPath)]);
  const { PYTHONUSERBASE: _, ...installed } = toolchainVariables();
  return [
    ...[...programFolders].flatMap(withLibraries),
    ...Object.values(installed),
    ...[...OTHERS_IN_HOME, ...VERSION_FILES].map(inHome),
    ...["registry", "git"].map((name) => join(cargoHome(), name)),
    goDownloads(),
  ];
}

/** What a sandbox must show for a program that is in no folder of `PATH`, such as a virtual environment's Python. */
export function installationOf(program: string): string[] {
  return existsSync(program) ? [program, realpathSync(program)].map(dirname).flatMap(withLibraries) : [];
}

/** Links the user's crates into a trial's home one by one, so that Cargo can add others beside them. */
export function linkCrates(home: string): void {
  const link = (path: string): void => {
    mkdirSync(dirname(join(home, ".cargo", path)), { recursive: true });
    symlinkSync(join(cargoHome(), path), join(home, ".cargo", path));
  };
  const within = (path: string): string[] => entriesOf(join(cargoHome(), path)).map(({ name }) => join(path, name));
  for (const path of [...CARGO_CACHES.flatMap(within).flatMap(within), ...within("git/db")]) link(path);
}

export function linkVersionFiles(home: string): void {
  for (const name of VERSION_FILES) if (existsSync(inHome(name))) symlinkSync(inHome(name), join(home, name));
}

/** Installers such as pipx and uv put links in `bin`, to programs that lie elsewhere. */
function linkedFolders(folder: string): string[] {
  return entriesOf(folder)
    .filter((entry) => entry.isSymbolicLink() && existsSync(join(folder, entry.name)))
    .map(({ name }) => realpathSync(join(folder, name)))
    .map((program) => (basename(dirname(program)) === "bin" ? dirname(program) : program));
}

function withLibraries(folder: string): string[] {
  return basename(folder) === "bin" ? [folder, ...BESIDE_PROGRAMS.map((name) => join(folder, "..", name))] : [folder];
}

function entriesOf(folder: string): { name: string; isSymbolicLink(): boolean }[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function inHome(path: string): string {
  return join(homedir(), path);
}

function cargoHome(): string {
  return process.env.CARGO_HOME || inHome(".cargo");
}

function goDownloads(): string {
  const goPath = process.env.GOPATH?.split(delimiter)[0] || inHome("go");
  return join(process.env.GOMODCACHE || join(goPath, "pkg/mod"), "cache/download");
}
