// `claude plugin eval`, from the package that the project installs, on a loopback stand-in.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { timeConduct } from "./command.ts";
import { requirePasses } from "./workload.ts";

export const PEER_MODEL = "claude-sonnet-4-5";
const PLUGIN = {
  ".claude-plugin/plugin.json": JSON.stringify({ name: "demo" }),
  "skills/notes/SKILL.md": "---\nname: notes\ndescription: Writes up meetings\n---\nKeep it short.\n",
};

export interface PeerCase {
  name: string;
  arms: { with: { error: string | null; graders: { name: string; passed: boolean }[] }[] };
}

/** A made-up key, and a proxy that is the stand-in itself, so that no request leaves the machine. */
export function standInVariables(url: string): Record<string, string> {
  const { origin } = new URL(url);
  return {
    ANTHROPIC_API_KEY: "sk-stand-in-0123456789",
    HTTPS_PROXY: origin,
    HTTP_PROXY: origin,
    NO_PROXY: "127.0.0.1",
  };
}

/** Plays a plugin's suite with the plugin alone, and no arm without it. `home` is an empty folder outside the plugin. */
export async function pluginEval(plugin: string, home: string, url: string, flags: string[]): Promise<PeerCase[]> {
  const [program] = globSync("@anthropic-ai/claude-agent-sdk-*/claude", {
    cwd: shippedFile("node_modules"),
    absolute: true,
  });
  if (!program) throw new Error("Claude Code is not installed");
  mkdirSync(home, { recursive: true });
  const report = join(home, "result.json");
  const fixed = ["--trust-plugin", "--no-publish", "--ablation", "none", "--model", PEER_MODEL, "--json", report];
  const env = {
    PATH: "/usr/bin:/bin",
    HOME: home,
    TMPDIR: home,
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    ...standInVariables(url),
  };
  await new Promise<void>((resolve, reject) => {
    // It exits with 1 when a case fails.
    const done = (error: { code?: unknown } | null): void => (error && error.code !== 1 ? reject(error) : resolve());
    execFile(program, ["plugin", "eval", ".", ...fixed, ...flags], { cwd: plugin, env }, done).stdin?.end();
  });
  return JSON.parse(readFileSync(report, "utf8")).cases;
}

export function requireEveryCheck(cases: PeerCase[], expected: number): void {
  const passed = cases.flatMap(({ arms }) => arms.with.flatMap((run) => run.graders)).filter((each) => each.passed);
  if (passed.length !== expected) throw new Error(`claude plugin eval passed ${passed.length} of ${expected} checks`);
}

/** Writes the plugin `demo`, whose one skill is `notes`, with these files besides. */
export function writePlugin(folder: string, files: Record<string, string>): string {
  for (const [path, text] of Object.entries({ ...PLUGIN, ...files })) writeFileAtomically(join(folder, path), text);
  return folder;
}

/** Conduct's side of a comparison with `pluginEval`. It throws unless so many trials pass. */
export async function conductOnPlugin(
  plugin: string,
  home: string,
  url: string,
  flags: string[],
  trials: number,
): Promise<void> {
  const config = { runtime: "claude-code", runtimes: { "claude-code": { baseURL: url } } };
  writeFileAtomically(join(plugin, "conduct.yaml"), JSON.stringify(config));
  const env = { ...standInVariables(url), HOME: home, TMPDIR: dirname(home) };
  requirePasses(await timeConduct(["run", "--json", "--model", PEER_MODEL, ...flags], plugin, undefined, env), trials);
}
