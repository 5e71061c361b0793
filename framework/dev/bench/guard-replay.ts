// Times hooks as Claude Code starts them, on the calls of one of its transcripts.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { git } from "../../base/files/git.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { installedGuard } from "../../runtimes/hooks/declaration.ts";
import { decoded, type Json, objectOf, objectsOf, textOf } from "../../runtimes/transcripts/json.ts";
import { atMost, figure, type Measurement, median } from "./measurement.ts";
import { jsonLines } from "./transcripts.ts";

const RULES = `tests-before-commit tests-after-change no-claim-without-a-run no-force-push no-verify no-discarding-work
  protected-branches no-secrets read-before-edit context-loading`.split(/\s+/);
const OURS = "Conduct";
const COMMIT = { type: "tool_use", id: "toolu_commit", name: "Bash", input: { command: "git commit -am Rate" } };
const EDIT = { type: "tool_use", id: "toolu_edit", name: "Bash", input: { command: "sed -i s/19/20/ src/rate.ts" } };

export const GUARDED_RULES = RULES.map((use) => ({ use, guard: "block" }));

export interface Replay {
  transcript: string;
  /** Shell commands of other hooks, by name. The targets are ratios to the first. */
  others?: Record<string, string>;
  /** How many of the transcript's calls to time, and how often to time a call that needs the history. */
  calls: number;
  rounds: number;
}

export async function timeGuard(
  root: string,
  { transcript, others = {}, calls, rounds }: Replay,
): Promise<Measurement[]> {
  await layGuardedProject(root);
  const hooks = { "Starting Node": "node --eval 0", [OURS]: installedGuard("claude-code"), ...others };
  const recorded = readFileSync(transcript, "utf8");
  const cwd = textOf(decoded(recorded.split("\n").find((line) => line.includes('"cwd"')))?.cwd) ?? root;
  const lines = recorded.replaceAll(cwd, root).trimEnd().split("\n");
  const path = join(root, ".git/session.jsonl");

  const timeAll = (history: string, call: Json): number[] => {
    writeFileAtomically(path, history);
    const event = { hook_event_name: "PreToolUse", session_id: "s", transcript_path: path, cwd: root };
    const input = JSON.stringify({ ...event, tool_name: call.name, tool_input: call.input, tool_use_id: call.id });
    return Object.values(hooks).map((command) => millisecondsOf(command, root, input));
  };
  const atEnd = (history: string, call: Json): number[] =>
    timeAll(history + jsonLines([{ type: "assistant", cwd: root, message: { id: "last", content: [call] } }]), call);
  const whole = `${lines.join("\n")}\n`;
  // Each copy gets ids of its own.
  const long = Array.from({ length: 10 }, (_, copy) =>
    whole.replace(/"(uuid|parentUuid|id|tool_use_id)":"/g, `"$1":"${copy}`),
  ).join("");

  // The first calls load the rules and fill the code cache.
  for (const call of [EDIT, COMMIT]) atEnd(whole, call);
  const all = lines.flatMap((line, index) =>
    objectsOf(objectOf(decoded(line)?.message).content).flatMap((call) =>
      call.type === "tool_use" ? { call, index } : [],
    ),
  );
  const sample = all.filter((_, index) => index % Math.ceil(all.length / calls) === 0);
  const ofSession = sample.map(({ call, index }) => timeAll(`${lines.slice(0, index + 1).join("\n")}\n`, call));
  const repeated = (history: string): number[][] => Array.from({ length: rounds }, () => atEnd(history, COMMIT));
  const [ofCommit, ofLongCommit] = [repeated(whole), repeated(long)];

  const mean = (values: number[]): number => values.reduce((sum, each) => sum + each, 0) / values.length;
  const size = (text: string): string => `${(Buffer.byteLength(text) / 1e6).toFixed(1)} MB`;
  const column = (rows: number[][], index: number): number[] => rows.map((row) => row[index] ?? Number.NaN);
  const cases = [
    {
      name: `mean of ${sample.length} of ${all.length} calls`,
      rows: ofSession,
      of: mean,
      against: ofSession,
      limit: 0.5,
    },
    { name: `a commit, at ${size(whole)}`, rows: ofCommit, of: median, against: ofCommit, limit: 1 },
    { name: `a commit, at ${size(long)}`, rows: ofLongCommit, of: median, against: ofCommit, limit: 2 },
  ];
  const [rival] = Object.keys(others);
  return cases.flatMap(({ name, rows, of, against, limit }) => [
    ...Object.keys(hooks).map((hook, index) => figure(`${hook}: ${name}`, of(column(rows, index)), " ms")),
    ...(rival
      ? [atMost(`  As a share of ${rival}'s, at ${size(whole)}`, of(column(rows, 1)) / of(column(against, 2)), limit)]
      : []),
  ]);
}

async function layGuardedProject(root: string): Promise<void> {
  const taskTypes = { code: { context: "STANDARDS.md", files: "**/*.{ts,go,py,rs}" } };
  writeFileAtomically(
    join(root, "conduct.yaml"),
    JSON.stringify({ taskTypes, rules: GUARDED_RULES, promptFiles: "STANDARDS.md" }),
  );
  writeFileAtomically(join(root, "STANDARDS.md"), "Write small functions.\n");
  mkdirSync(join(root, "node_modules"), { recursive: true });
  symlinkSync(shippedFile("."), join(root, "node_modules/agent-conduct"));
  await git(root, ["init", "--quiet", "--initial-branch=work"]);
}

function millisecondsOf(command: string, cwd: string, input: string): number {
  const start = performance.now();
  const env = { PATH: process.env.PATH, HOME: cwd, TMPDIR: cwd };
  const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { cwd, input, env, encoding: "utf8" });
  if (status !== 0 || stdout.includes("guard is off")) throw new Error(`A hook failed: ${stdout}${stderr}`);
  return performance.now() - start;
}
