import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { InputError } from "../base/input/problem.ts";
import { count } from "../base/text/phrases.ts";
import { oneLine } from "../base/text/terminal.ts";
import { requireOrchestratedRoot } from "../intent/folder.ts";
import { describeFile, isMutationClass, MUTATION_CLASSES, type MutationClass } from "../intent/ledger/record.ts";
import { recordEdits } from "../intent/own-edits.ts";
import { placeOf } from "../intent/targets.ts";
import { renderUnrecorded } from "../intent/terminal.ts";
import { type CheckedFile, verifyChanges } from "../intent/work-tree.ts";
import { checkedFileAsJson } from "../report/json/intents.ts";
import { EXIT } from "../store/run.ts";
import { typedIn } from "./flags.ts";
import { withExample } from "./help.ts";
import { print, printJson } from "./print.ts";
import { addListCommand, warn } from "./trace-list.ts";

export default function addTraceCommand(program: Command): void {
  const trace = program.command("trace").description("Read, check and add to .orchestration/agent_trace.jsonl");
  withExample(trace, "conduct trace list --intent INT-001");

  addListCommand(trace);

  const verify = trace
    .command("verify")
    .description(
      "Fail if a changed file inside an intent's scope has no record, or an agent's change outside one remains",
    )
    .option("--staged", "check what is staged, as a pre-commit hook should")
    .option("--json", "print an array, one item a file")
    .action(verifyRecords);
  withExample(verify, "conduct trace verify --staged");

  const record = trace
    .command("record")
    .description("Enter your own edits in the ledger")
    .argument("[files...]", "default: every file that `trace verify` finds unrecorded")
    .option("--intent <id>", "needed where several intents own a file")
    .option("--class <class>", `${MUTATION_CLASSES.join(" or ")} (default: by whether the file is new)`, parseClass)
    .option("--req-id <id>", "the request or ticket")
    .option("--staged", "record what is staged, not the work tree")
    .action(recordFiles);
  withExample(record, "conduct trace record src/auth/login.ts --intent INT-001");
}

async function verifyRecords({ staged, json }: { staged?: boolean; json?: boolean }): Promise<void> {
  const files = await verifyChanges(requireOrchestratedRoot(typedIn()), { staged, onProblem: warn });
  const wrong = files.filter(({ state }) => state !== "recorded");
  if (wrong.length > 0) process.exitCode = EXIT.failed;
  if (json) return printJson(files.map(checkedFileAsJson));
  for (const file of wrong) print(renderUnrecorded(file));
  const missing = files.filter(isUnrecorded).length;
  const strays = wrong.length - missing;
  const scoped = count(files.length - strays, `${staged ? "staged" : "changed"} file`);
  print(`${scoped} in an intent's scope, ${missing} unrecorded${strays > 0 ? `, and ${strays} out of scope` : ""}.`);
  const record = `npx --no conduct trace record${staged ? " --staged" : ""}`;
  if (missing > 0) print(`To enter edits of your own: ${record}`);
  if (strays > 0) print(`Undo a change that is out of scope with git restore. For a person to keep it: ${record} FILE`);
}

function isUnrecorded({ state }: CheckedFile): boolean {
  return state === "stale" || state === "unrecorded";
}

interface RecordFlags {
  intent?: string;
  class?: MutationClass;
  reqId?: string;
  staged?: boolean;
}

async function recordFiles(files: string[], { class: mutationClass, ...edit }: RecordFlags): Promise<void> {
  const root = requireOrchestratedRoot(typedIn());
  const paths = files.map((file) => pathIn(root, file));
  if (files.length === 0) {
    const unrecorded = (await verifyChanges(root, { staged: edit.staged, onProblem: warn })).filter(isUnrecorded);
    paths.push(
      ...unrecorded.filter(({ intents }) => !edit.intent || intents.includes(edit.intent)).map(({ path }) => path),
    );
    if (paths.length === 0 && unrecorded.length > 0)
      throw new InputError(`No unrecorded file is in the scope of "${edit.intent}".`);
  }
  const mutations = await recordEdits(root, paths, { ...edit, mutationClass });
  for (const { file, intentId, mutationClass: recorded } of mutations)
    print(oneLine(`Recorded ${describeFile(file)} under ${intentId ?? "no intent"} as ${recorded}`));
  if (mutations.length === 0) print("There is nothing to record.");
}

function pathIn(root: string, typed: string): string {
  return placeOf(root, resolve(typedIn(), typed));
}

function parseClass(typed: string): MutationClass {
  const name = typed.toUpperCase();
  if (!isMutationClass(name)) throw new InvalidArgumentError(`It must be ${MUTATION_CLASSES.join(" or ")}.`);
  return name;
}
