// `claude plugin eval`, from the package that the project installs, on a loopback stand-in.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { shippedFile } from "../../base/files/shipped.ts";

export const PEER_MODEL = "claude-sonnet-4-5";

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
