import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { generateX25519Identity, identityToRecipient } from "age-encryption";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { git } from "../../base/files/git.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { INTENTS_FILE, LEDGER_FILE } from "../../intent/folder.ts";
import { atMost, type Benchmark, figure, type Measurement, median, secondsOf } from "./measurement.ts";

const FILES = 5000;
const ROUNDS = 15;
const LIMIT = 100;
const CHANGED = "src/0/0.ts";

async function makeProject(root: string): Promise<void> {
  for (let file = 0; file < FILES; file++) writeFileAtomically(join(root, `src/${file % 100}/${file}.ts`), `${file}\n`);
  const encrypt_to = await identityToRecipient(await generateX25519Identity());
  const intents = ["OPEN", "SEALED"].map((id) => ({ id, owned_scope: ["src/**"], sensitive: id === "SEALED" }));
  writeFileAtomically(join(root, INTENTS_FILE), JSON.stringify({ encrypt_to, intents }));
  const identity = ["-c", "user.name=Conduct", "-c", "user.email=conduct@example.invalid"];
  for (const args of [["init"], ["add", "--all"], [...identity, "commit", "--message=First"]]) await git(root, args);
}

export default {
  title: `The intent hook, in a repository of ${FILES.toLocaleString("en")} files: median time beyond starting Node`,
  async run(root) {
    await makeProject(root);
    const node = (args: string[], input?: string): string =>
      execFileSync(process.execPath, args, { cwd: root, input, encoding: "utf8", env: { PATH: process.env.PATH } });
    const hook = (event: object): void => {
      const printed = node(
        [shippedFile("dist/hooks/start.cjs"), "claude-code"],
        JSON.stringify({ cwd: root, ...event }),
      );
      if (printed !== "{}") throw new Error(`The hook answered ${printed}`);
    };
    for (const id of ["OPEN", "SEALED"])
      hook({
        hook_event_name: "PostToolUse",
        session_id: id,
        tool_name: "mcp__intents__select_active_intent",
        tool_input: { intent_id: id },
      });

    const edit = { tool_name: "Edit", tool_input: { file_path: join(root, CHANGED) } };
    const calls = [
      { name: "a command that only looks", tool_name: "Bash", tool_input: { command: "git status" }, looks: true },
      { name: "an edit", ...edit },
      { name: "a command that changes a file", tool_name: "Bash", tool_input: { command: "npm run generate" } },
      { name: "an edit under a sensitive intent", ...edit, session_id: "SEALED" },
    ];
    const measurements: Measurement[] = [];
    const starts: number[] = [];
    for (const { name, looks, ...call } of calls) {
      const [slower, both]: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        const event = { session_id: "OPEN", tool_use_id: `${name} ${round}`, ...call };
        const start = await secondsOf(() => node(["--eval", ""]));
        const before = await secondsOf(() => hook({ ...event, hook_event_name: "PreToolUse" }));
        if (!looks) appendFileSync(join(root, CHANGED), `${round}\n`);
        const after = await secondsOf(() => hook({ ...event, hook_event_name: "PostToolUse" }));
        slower.push(Math.max(before, after) - start);
        both.push(before + after - 2 * start);
        starts.push(start);
      }
      measurements.push(
        atMost(`The slower hook of ${name}`, median(slower) * 1000, LIMIT, " ms"),
        figure("  The hooks before and after it, together", median(both) * 1000, " ms"),
      );
    }
    const records = readFileSync(join(root, LEDGER_FILE), "utf8").trim().split("\n").length;
    if (records !== ROUNDS * calls.filter(({ looks }) => !looks).length)
      throw new Error(`The hook wrote ${records} records`);
    return [figure("Starting Node", median(starts) * 1000, " ms"), ...measurements];
  },
} satisfies Benchmark;
