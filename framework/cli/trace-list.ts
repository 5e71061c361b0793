import { once } from "node:events";
import { relative, resolve } from "node:path";
import { type Command, Option } from "commander";
import { formatProblem, InputError, type Problem } from "../base/input/problem.ts";
import { readYamlFile } from "../base/input/yaml-file.ts";
import { count } from "../base/text/phrases.ts";
import { blotOut } from "../base/text/secret-forms.ts";
import { findOrchestratedRoot } from "../intent/folder.ts";
import { intentsIn } from "../intent/intents-file.ts";
import { type LedgerLocation, locateLedger } from "../intent/ledger/location.ts";
import { readLedgerFiles } from "../intent/ledger/reader.ts";
import { placeOf } from "../intent/targets.ts";
import { renderRecord } from "../intent/terminal.ts";
import type { Intent, TraceRecord } from "../record/intents.ts";
import { ledgerAsHtml } from "../report/html/ledger-page.ts";
import { recordAsJson } from "../report/json/intents.ts";
import { EXIT } from "../store/run.ts";
import { outputFile, typedIn } from "./flags.ts";
import { withExample } from "./help.ts";
import { writeOutput } from "./output.ts";
import { print } from "./print.ts";

const BATCH_LENGTH = 65_536;

export function addListCommand(trace: Command): void {
  const list = trace
    .command("list")
    .description("Print the ledger's records, oldest first")
    .argument("[ledger]", "a ledger's file, or a project's folder (default: this project's)")
    .option("--intent <id>", "only this intent's")
    .option("--file <path>", "only those of this file, folder or glob")
    .option("--identity <file>", "open sealed records with the age private key in this file (repeatable)", addFile)
    .option("--json", "print an array, one item a record")
    .addOption(
      new Option("--html <file>", "draw them as a mutation timeline, in one page")
        .argParser(outputFile("HTML"))
        .conflicts("json"),
    )
    .action((typed: string | undefined, flags: ListFlags) => {
      const ledger = locateLedger(typedIn(), typed);
      return flags.html ? drawRecords(flags.html, ledger, flags) : listRecords(ledger, flags);
    });
  withExample(
    list,
    "conduct trace list --intent INT-001 --file src/auth",
    "conduct trace list old.jsonl --html ledger.html",
  );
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
function chooseRecords({ root, paths, name }: LedgerLocation, { intent, file, identity }: ListFlags): Chosen {
  // Within the ledger's project a path counts from where it was typed, and elsewhere from the top of that project.
  const from = root === undefined || root === findOrchestratedRoot(typedIn()) ? typedIn() : root;
  const path = file && placeOf(root ?? from, resolve(from, file));
  const counts = { unreadable: 0, sealed: 0 };
  const records = readLedgerFiles(paths, name, {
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

async function listRecords(ledger: LedgerLocation, flags: ListFlags): Promise<void> {
  const { json } = flags;
  const { records, counts, sealedNotice } = chooseRecords(ledger, flags);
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
  failIfNoLedger(listed, counts.unreadable, flags);
}

/** A file in which nothing can be read is no ledger. */
function failIfNoLedger(records: number, unreadable: number, { intent, file }: ListFlags): void {
  if (records === 0 && unreadable > 0 && intent === undefined && file === undefined) process.exitCode = EXIT.badInput;
}

async function drawRecords(target: string, ledger: LedgerLocation, flags: ListFlags): Promise<void> {
  const { records, path, counts, sealedNotice } = chooseRecords(ledger, flags);
  const { intents, unread } = intentsOf(ledger);
  const chosen = [flags.intent && `the intent ${flags.intent}`, path].filter(Boolean).join(" and ");
  const notices = (): string[] => [
    ...(chosen ? [`These are only the records of ${chosen}.`] : []),
    ...sealedNotice(),
    ...unread,
    ...(counts.unreadable > 0
      ? [`${count(counts.unreadable, "record")} could not be read. "conduct trace list" says why.`]
      : []),
  ];
  let read = 0;
  async function* counted(): AsyncGenerator<TraceRecord> {
    for await (const record of records) {
      read++;
      yield record;
    }
  }
  writeOutput(target, await ledgerAsHtml(counted(), { source: ledger.name, intents, notices }));
  failIfNoLedger(read, counts.unreadable, flags);
}

/** A broken intents file costs the page only its names. */
function intentsOf({ intentsFile }: LedgerLocation): { intents: Intent[]; unread: string[] } {
  try {
    return {
      intents: intentsFile ? intentsIn(readYamlFile(intentsFile, relative(typedIn(), intentsFile))) : [],
      unread: [],
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { intents: [], unread: [`The intents' names are left out. ${error.message}`] };
  }
}

function addFile(typed: string, earlier: string[] = []): string[] {
  return [...earlier, resolve(typedIn(), typed)];
}

export function warn(problem: Problem): void {
  process.stderr.write(`${formatProblem(problem)}\n`);
}
