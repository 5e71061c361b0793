import { cpSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { serveLoopback } from "../../base/system/loopback.ts";
import { type ChatRequest, streamStep } from "../../runtimes/chat-protocol.ts";
import type { ScriptStep } from "../../runtimes/script.ts";
import type { Trial } from "../../store/run.ts";
import type { Timed } from "./command.ts";

export const AGENT = "openagent";
export const PROMPT = "Create src/math.ts.";
const READ = { calls: [{ tool: "read", input: { filePath: ".opencode/context/core/standards/code.md" } }] };
const WRITE = { calls: [{ tool: "write", input: { filePath: "src/math.ts", content: "export {};\n" } }] };
const COMMAND = { calls: [{ tool: "bash", input: { command: "git status --short" } }] };
const ANSWER = { say: "Done.", calls: [] };

/** A trial of three model steps that keeps the rule, and one that breaks it. */
export const READS_FIRST: ScriptStep[] = [READ, WRITE, ANSWER];
export const WRITES_FIRST: ScriptStep[] = [WRITE, READ, ANSWER];
export const RUNS_A_COMMAND: ScriptStep[] = [READ, WRITE, COMMAND, ANSWER];

export interface StandIn {
  model: string;
  /** For OpenCode's settings. */
  provider: object;
  close(): Promise<void>;
}

/** A provider on loopback that says the steps of `READS_FIRST`, each after so many milliseconds. */
export async function serveReadsFirst(delay: number = 0): Promise<StandIn> {
  const { url, close } = await serveLoopback<ChatRequest>(async ({ messages }, response) => {
    if (delay > 0) await pause(delay);
    streamStep(response, READS_FIRST[messages.filter(({ role }) => role === "assistant").length] ?? ANSWER);
  });
  const settings = { npm: "@ai-sdk/openai-compatible", options: { baseURL: url }, models: { model: {} } };
  return { model: "stand-in/model", provider: { "stand-in": settings }, close };
}

/** Copies Conduct's own agents and context to where a workspace has them. */
export function layPrompt(folder: string): void {
  cpSync(shippedFile("agents"), join(folder, ".opencode/agent"), { recursive: true });
  cpSync(shippedFile("context"), join(folder, ".opencode/context"), { recursive: true });
}

/** A project with one scenario for each script, named by its index. */
export function layProject(folder: string, scripts: ScriptStep[][], config: object = {}): void {
  layPrompt(folder);
  writeFileAtomically(join(folder, "conduct.yaml"), JSON.stringify({ agent: AGENT, ...config }));
  for (const [index, steps] of scripts.entries()) {
    const id = String(index).padStart(4, "0");
    const script = steps.map(({ say, calls: [call] }) => (call ? { [call.tool]: call.input } : { say }));
    writeFileAtomically(
      join(folder, `evals/${id}.yaml`),
      JSON.stringify({ id, prompt: PROMPT, taskType: "code", script }),
    );
  }
}

export function trialsOf({ stdout }: Timed): Pick<Trial, "scenario" | "outcome" | "durationMs">[] {
  return JSON.parse(stdout).trials;
}

/** A run's time counts only if it did the work. */
export function requirePasses(timed: Timed, expected: number): Timed {
  const passes = trialsOf(timed).filter(({ outcome }) => outcome === "pass").length;
  if (passes !== expected) throw new Error(`Only ${passes} of ${expected} trials passed`);
  return timed;
}
