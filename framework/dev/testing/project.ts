// Throwaway projects, and the real command run in them.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { globSync } from "tinyglobby";
import { stringify } from "yaml";
import { shippedFile } from "../../base/files/shipped.ts";
import { callsOf } from "../../record/timeline.ts";

/** Text is written as it is; anything else as YAML. */
export type Files = Record<string, unknown>;

/** Spares OpenCode its built-in list of models, which is slow to load and which no stand-in is on. */
export const NO_MODEL_LIST = { OPENCODE_MODELS_PATH: shippedFile("framework/dev/testing/no-models.json") };

const folders: string[] = [];
const children: ChildProcess[] = [];

export function removeProjects() {
  for (const child of children.splice(0)) child.kill("SIGKILL");
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

export function tempFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "conduct-test-")));
  folders.push(folder);
  return folder;
}

export class TestProject {
  readonly root = tempFolder();
  /** The user's home and temporary folders, as the command sees them. */
  readonly home = tempFolder();
  readonly temp = tempFolder();
  #modelList = NO_MODEL_LIST;

  constructor(files: Files = {}) {
    this.write(files);
  }

  /** A project with Conduct's own agents and context files. */
  static withAgents(files: Files = {}) {
    const project = new TestProject({ "conduct.yaml": { agent: "openagent" } });
    for (const folder of ["agents", "context"]) cpSync(shippedFile(folder), project.path(folder), { recursive: true });
    return project.write(files);
  }

  path(file: string) {
    return join(this.root, file);
  }

  read(file: string) {
    return readFileSync(this.path(file), "utf8");
  }

  write(files: Files, folder = this.root) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(
        join(folder, file),
        typeof content === "string" || Buffer.isBuffer(content) ? content : stringify(content),
      );
    }
    return this;
  }

  /** The text of every file that runs have stored. */
  stored() {
    return globSync(".conduct/**", { cwd: this.root, dot: true, absolute: true })
      .map((file) => readFileSync(file, "latin1"))
      .join("\n");
  }

  /** As if Conduct and vitest were installed in it. */
  linkPackage() {
    mkdirSync(this.path("node_modules"), { recursive: true });
    symlinkSync(shippedFile("."), this.path("node_modules/agent-conduct"));
    symlinkSync(shippedFile("node_modules/vitest"), this.path("node_modules/vitest"));
    return this;
  }

  /** For a provider that OpenCode must know by itself, such as anthropic. */
  withBuiltInModels() {
    this.#modelList = {};
    return this;
  }

  /** Starts the command with none of this machine's keys or settings. */
  start(args: string[], { cwd = ".", env = {} as Record<string, string>, prefix = [] as string[] } = {}) {
    const [program, ...words] = [...prefix, process.execPath, shippedFile("dist/cli/main.js"), ...args];
    const child = spawn(program, words, {
      cwd: this.path(cwd),
      env: { PATH: process.env.PATH, HOME: this.home, TMPDIR: this.temp, NO_COLOR: "1", ...this.#modelList, ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    children.push(child);
    const done = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]).then(
      ([stdout, stderr, [code]]) => ({
        code: code as number | null,
        stdout,
        stderr,
        get json() {
          if (!stdout) throw new Error(`Nothing was printed. Standard error:\n${stderr}`);
          return JSON.parse(stdout);
        },
      }),
    );
    return { child, done };
  }

  conduct(...args: string[]) {
    return this.start(args).done;
  }

  /** Runs with --json, and returns each scenario's last trial by id. */
  async trials(...args: string[]) {
    const { json } = await this.conduct("run", "--json", ...args);
    return this.byId(json);
  }

  /** Each trial of a --json document, with its violation types and its stored timeline. */
  byId(json: { dir: string; trials: { scenario: string; folder: string; violations: { type: string }[] }[] }) {
    const entries = json.trials.map((trial) => {
      const timeline = () => JSON.parse(this.read(join(json.dir, trial.folder, "timeline.json")));
      const calls = () => callsOf(timeline());
      return [trial.scenario, { ...trial, types: trial.violations.map(({ type }) => type), timeline, calls }];
    });
    return Object.fromEntries(entries);
  }
}

/** Scenario files under evals/, from their contents by id. */
export function scenarios(byId: Record<string, object>): Files {
  return Object.fromEntries(Object.entries(byId).map(([id, scenario]) => [`evals/${id}.yaml`, { id, ...scenario }]));
}
