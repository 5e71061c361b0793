import { once } from "node:events";
import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { formatProblem, InputError, type Problem } from "../base/input/problem.ts";
import { count } from "../base/text/phrases.ts";
import { blotOut } from "../base/text/secret-forms.ts";
import { oneLine } from "../base/text/terminal.ts";
import { requireOrchestratedRoot } from "../intent/folder.ts";
import { readLedger } from "../intent/ledger/reader.ts";
import { describeFile, isMutationClass, MUTATION_CLASSES, type MutationClass } from "../intent/ledger/record.ts";
import { recordEdits } from "../intent/own-edits.ts";
import { placeOf } from "../intent/targets.ts";
import { renderRecord, renderUnrecorded } from "../intent/terminal.ts";
import { type CheckedFile, verifyChanges } from "../intent/work-tree.ts";
import type { TraceRecord } from "../record/intents.ts";
import { ledgerAsHtml } from "../report/html/ledger-page.ts";
import { checkedFileAsJson, recordAsJson } from "../report/json/intents.ts";
import { EXIT } from "../store/run.ts";
import { outputFile, typedIn, withExample } from "./flags.ts";
import { print, printJson, writeOutput } from "./output.ts";

const BATCH_LENGTH = 65_536;

export default function addTraceCommand(program: Command): void {
  const trace = program.command("trace").description("Read, check and add to .orchestration/agent_trace.jsonl");
  withExample(trace, "conduct trace list --intent INT-001");

  const list = trace
    .command("list")
    .description("Print the ledger's records, oldest first")
    .option("--intent <id>", "only this intent's")
    .option("--file <path>", "only those of this file, folder or glob")
    .option("--identity <file>", "open sealed records with the age private key in this file (repeatable)", addFile)
    .option("--json", "print an array, one item a record")
    .addOption(
      new Option("--html <file>", "draw them as a mutation timeline, in one page")
        .argParser(outputFile("HTML"))
        .conflicts("json"),
    )
    .action((flags: ListFlags) => (flags.html ? drawRecords(flags.html, flags) : listRecords(flags)));
  withExample(list, "conduct trace list --intent INT-001 --file src/auth", "conduct trace list --html ledger.html");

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

interface ListFlags {
  intent?: string;
  file?: string;
  identity?: string[];
  json?: boolean;
  html?: string;
}

interface Chosen {
  records: AsyncIterable<TraceRecord>;
  path?: string;
  counts: { unreadable: number; sealed: number };
  sealedNotice(): string[];
}

/** The chosen records, with counts that are complete once they have all been read. */
function chooseRecords({ intent, file, identity }: ListFlags): Chosen {
  const root = requireOrchestratedRoot(typedIn());
  const path = file && pathIn(root, file);
  const counts = { unreadable: 0, sealed: 0 };
  const records = readLedger(root, {
    intent,
    file: path,
    identities: identity,
    onSealed: () => counts.sealed++,
    onProblem: (problem) => {
      counts.unreadable++;
      warn(problem);
    },
  });
  const sealedNotice = (): string[] => {
    const [are, them] = counts.sealed === 1 ? ["is", "it"] : ["are", "them"];
    const hidden = file ? `, so --file cannot choose ${them}` : "";
    const remedy = identity
      ? `The key that was given does not open ${them}.`
      : `To open ${them}, give --identity FILE.`;
    return counts.sealed > 0 ? [`${count(counts.sealed, "record")} ${are} sealed${hidden}. ${remedy}`] : [];
  };
  return { records, path, counts, sealedNotice };
}

async function listRecords(flags: ListFlags): Promise<void> {
  const { intent, file, json } = flags;
  const { records, counts, sealedNotice } = chooseRecords(flags);
  let [listed, idle, batch] = [0, 0, ""];
  for await (const record of records) {
    batch += json
      ? `${listed === 0 ? "[" : ","}\n  ${JSON.stringify(recordAsJson(record))}`
      : `${renderRecord(record)}\n`;
    listed++;
    if (record.no_change) idle++;
    if (batch.length < BATCH_LENGTH) continue;
    // A ledger can outgrow memory, so wait for a slow reader, and stop when one such as `head` has gone.
    const taken = process.stdout.write(blotOut(batch)) || (await once(process.stdout, "drain").catch(() => false));
    if (!taken) return;
    batch = "";
  }
  const split = idle > 0 ? `: ${count(listed - idle, "change")}, and ${count(idle, "call")} that changed nothing` : "";
  print(batch + (json ? (listed === 0 ? "[]" : "\n]") : count(listed, "record") + split));
  for (const notice of sealedNotice()) (json ? process.stderr : process.stdout).write(`${notice}\n`);
  if (listed === 0 && counts.unreadable > 0 && intent === undefined && file === undefined)
    process.exitCode = EXIT.badInput;
}

async function drawRecords(target: string, flags: ListFlags): Promise<void> {
  const { records, path, counts, sealedNotice } = chooseRecords(flags);
  const chosen = [flags.intent && `the intent ${flags.intent}`, path].filter(Boolean).join(" and ");
  const notices = (): string[] => [
    ...(chosen ? [`These are only the records of ${chosen}.`] : []),
    ...sealedNotice(),
    ...(counts.unreadable > 0
      ? [`${count(counts.unreadable, "record")} could not be read. "conduct trace list" says why.`]
      : []),
  ];
  writeOutput(target, await ledgerAsHtml(records, notices));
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

function addFile(typed: string, earlier: string[] = []): string[] {
  return [...earlier, resolve(typedIn(), typed)];
}

function parseClass(typed: string): MutationClass {
  const name = typed.toUpperCase();
  if (!isMutationClass(name)) throw new InvalidArgumentError(`It must be ${MUTATION_CLASSES.join(" or ")}.`);
  return name;
}

function warn(problem: Problem): void {
  process.stderr.write(`${formatProblem(problem)}\n`);
}
