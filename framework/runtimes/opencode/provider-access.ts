import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { staysInWorkspace } from "../../base/files/layout.ts";
import { CloudLogins } from "../cloud-logins.ts";
import { traitsOf } from "../models.ts";
import type { DriverOptions } from "../runtime.ts";
import { objectOf } from "../transcripts/json.ts";
import { globalProviders } from "./global-config.ts";
import { Logins } from "./logins.ts";
import { settingsIn } from "./settings.ts";

/** What a server needs from the user's home to reach a run's providers, since it has a home of its own. */
export class ProviderAccess {
  readonly logins: Logins;
  /** The user's global settings for those providers. */
  readonly providers: Record<string, unknown>;
  /** The user's files that the server must be able to read. */
  readonly readable: string[];
  readonly #clouds: CloudLogins;
  /** Paths in the home folder. */
  readonly #linked: string[];
  readonly #blank: string[];

  constructor({ project, prompt, models, secrets }: DriverOptions) {
    const names = providersOf(models);
    this.logins = new Logins(names, secrets);
    this.providers = globalProviders(names);
    const all = [this.providers, ...settingsIn(prompt, project).map(({ provider }) => ({ ...(provider as object) }))];
    const used = all.flatMap((each) => Object.entries(each).filter(([name]) => names.includes(name)));
    const packages = used.map(([, provider]) => objectOf(provider).npm);
    this.#clouds = new CloudLogins(JSON.stringify([names, packages]), process.env, secrets);
    const keyFiles = includedFiles(used).filter((path) => existsSync(fromHome(path)));

    this.#linked = inHome(keyFiles);
    // OpenCode refuses settings that include a missing file, even for a provider that is not used.
    this.#blank = inHome(includedFiles(all));
    this.readable = [...this.#clouds.paths, ...keyFiles.map(fromHome)];
    for (const file of keyFiles) secrets.add(textOf(fromHome(file)));
  }

  furnish(home: string): void {
    this.logins.copyTo(home);
    this.#clouds.lendTo(home);
    // The server writes opencode.json there, and OpenCode reads both.
    writeFileAtomically(join(home, ".config/opencode/opencode.jsonc"), JSON.stringify({ provider: this.providers }));
    for (const path of [...this.#linked, ...this.#blank]) {
      const [source, target] = [join(homedir(), path), join(home, path)];
      if (existsSync(target)) continue;
      mkdirSync(dirname(target), { recursive: true });
      if (!this.#linked.includes(path)) writeFileSync(target, "");
      else if (existsSync(source)) symlinkSync(source, target);
    }
  }
}

/** The providers of those models that need keys. */
export function providersOf(models: string[]): string[] {
  return [...new Set(models.filter((model) => traitsOf(model).billed).map((model) => model.replace(/\/.*/s, "")))];
}

/** The files outside the project that some settings take in as `{file:PATH}`. */
function includedFiles(settings: unknown): string[] {
  return Array.from(JSON.stringify(settings).matchAll(/\{file:(~?\/[^}]+)\}/g), ([, path = ""]) => path);
}

function inHome(paths: string[]): string[] {
  return paths.flatMap((path) => (path.startsWith("~/") ? path.slice(2) : [])).filter(staysInWorkspace);
}

function fromHome(path: string): string {
  return path.replace(/^~(?=\/)/, homedir);
}

function textOf(file: string): string {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : "";
}
