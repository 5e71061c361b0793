import { count } from "../../base/text/phrases.ts";
import { LEDGER_FILE } from "../../intent/folder.ts";
import { describeRanges, isSealedOutOfScope } from "../../intent/ledger/record.ts";
import type { Intent, TracedFile, TraceRecord } from "../../record/intents.ts";
import { htmlDocument } from "./document.ts";
import type { ChartedChange } from "./ledger-data.ts";

/** A ledger can outgrow memory, so the page holds its last changes only. */
const MAX_CHANGES = 20_000;

interface AboutLedger {
  source?: string;
  intents?: Intent[];
  /** Asked once the records have all been read. */
  notices?: () => string[];
}

/** The ledger's mutation timeline, as one HTML file. */
export async function ledgerAsHtml(
  records: AsyncIterable<TraceRecord> | Iterable<TraceRecord>,
  { source = LEDGER_FILE, intents = [], notices = () => [] }: AboutLedger = {},
): Promise<string> {
  const held: [TraceRecord, TracedFile][] = [];
  const names = new Map(intents.flatMap(({ id, name }) => (name === id ? [] : [[id, name]])));
  let [changes, fileless, idle, sealedStrays] = [0, 0, 0, 0];
  for await (const record of records) {
    if (isSealedOutOfScope(record)) sealedStrays++;
    if (record.no_change) idle++;
    else if (record.files.length === 0 && !record.sealed) fileless++;
    for (const file of record.no_change ? [] : record.files) held[changes++ % MAX_CHANGES] = [record, file];
  }
  const mutations = held
    .sort(([a], [b]) => b.line - a.line)
    .map(([record, file]) => mutationOf(record, file, names))
    .sort((a, b) => (b.time ?? Number.MIN_SAFE_INTEGER) - (a.time ?? Number.MIN_SAFE_INTEGER));
  const cut = `These are the last ${MAX_CHANGES} of ${changes} changes. Choose others with --intent or --file.`;
  return htmlDocument("Mutation timeline · Conduct", {
    page: "ledger",
    source,
    notices: [
      ...(changes > MAX_CHANGES ? [cut] : []),
      ...(fileless > 0
        ? [`Left out: ${count(fileless, "record")} that name${fileless === 1 ? "s" : ""} no file.`]
        : []),
      ...(idle > 0 ? [`Left out: ${count(idle, "record")} of calls that failed, were denied or only read.`] : []),
      ...notices(),
      ...(sealedStrays > 0 ? [`Out of scope, and not drawn: ${count(sealedStrays, "sealed record")}.`] : []),
    ],
    mutations,
  });
}

function mutationOf(record: TraceRecord, file: TracedFile, names: Map<string, string>): ChartedChange {
  const intent = file.intent_id ?? record.intent_id ?? "(no intent)";
  const time = Date.parse(record.timestamp ?? "");
  const lines = describeRanges(file);
  const details = {
    Time: record.timestamp,
    Contributor: record.contributor,
    Runtime: record.runtime,
    Model: record.model,
    Tool: record.tool,
    Request: record.req_id,
    Revision: record.revision,
    "File hash": file.content_hash,
    "Line hashes": file.ranges
      .flatMap(({ start_line, end_line, content_hash }) =>
        content_hash ? `${start_line}-${end_line} ${content_hash}` : [],
      )
      .join("\n"),
    Record: `line ${record.line}${record.id ? `, ${record.id}` : ""}`,
  };
  return {
    time: Number.isNaN(time) ? undefined : time,
    intent,
    intentName: names.get(intent),
    outOfScope: file.out_of_scope,
    file: file.path,
    class: file.mutation_class ?? record.mutation_class ?? "(no class)",
    extent: [file.deleted ? "deleted" : lines && `${/\D/.test(lines) ? "lines" : "line"} ${lines}`, record.outcome]
      .filter(Boolean)
      .join(" · "),
    details: Object.entries(details).filter((detail): detail is [string, string] => Boolean(detail[1])),
  };
}
