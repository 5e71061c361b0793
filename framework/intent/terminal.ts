import colors from "picocolors";
import { groupBy } from "../base/text/lists.ts";
import { oneLine } from "../base/text/terminal.ts";
import type { Intent, TraceRecord } from "../record/intents.ts";
import { isClosed } from "./intents-file.ts";
import { recipientProblem } from "./ledger/recipients.ts";
import { describeFile, isSealedOutOfScope, isUnopened, labelsOf } from "./ledger/record.ts";
import type { CheckedFile } from "./work-tree.ts";

const OUT_OF_SCOPE = " [out of scope]";

export function renderIntent(intent: Intent): string {
  const { id, name, status, owned_scope, constraints, acceptance_criteria } = intent;
  const state = status ? ` [${status}${isClosed(intent) ? ", cannot be selected" : ""}]` : "";
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`  ${title}:`, ...items.map((item) => `    - ${oneLine(item)}`)] : [];
  return [
    `${colors.bold(oneLine(id))}${name === id ? "" : `  ${oneLine(name)}`}${oneLine(state) && ` ${oneLine(state)}`}`,
    `  Scope: ${oneLine(owned_scope.join(", ")) || "none, so no file may be changed under it"}`,
    ...(intent.sensitive ? [`  Sensitive: ${oneLine(recipientProblem(intent) ?? "its records are sealed")}`] : []),
    ...section("Constraints", constraints),
    ...section("Acceptance criteria", acceptance_criteria),
  ].join("\n");
}

/** One line, or one for each intent where its files are under several. */
export function renderRecord(record: TraceRecord): string {
  const { timestamp = "-", model, contributor, tool, outcome, no_change } = record;
  const aside = [tool, outcome, model ?? contributor, record.sealed && !isUnopened(record) && "unsealed"]
    .filter(Boolean)
    .join(", ");
  const byIntent = groupBy(record.files, (file) => file.intent_id ?? record.intent_id);
  if (byIntent.size === 0) byIntent.set(record.intent_id, []);
  const lines = [...byIntent].map(([id = "-", files]) => {
    const named =
      files.map((file) => `${describeFile(file)}${file.out_of_scope ? OUT_OF_SCOPE : ""}`).join("; ") ||
      (record.sealed ? `sealed${isSealedOutOfScope(record) ? OUT_OF_SCOPE : ""}` : "no file");
    const mutationClass = (!no_change && (record.mutation_class ?? labelsOf(files, "mutation_class"))) || "-";
    const columns = [timestamp, id, mutationClass, no_change ? `no change, ${no_change}: ${named}` : named];
    const [time, intent, kind = "", what = ""] = columns.map((column) => oneLine(column));
    const marked = what.replaceAll(OUT_OF_SCOPE, (mark) => colors.red(mark));
    return `${time}  ${intent}  ${kind.padEnd("INTENT_EVOLUTION".length)}  ${marked}${aside && colors.dim(`  (${oneLine(aside)})`)}`;
  });
  return lines.join("\n");
}

export function renderUnrecorded({ path, intents, hash, state }: CheckedFile): string {
  if (state === "out-of-scope")
    return colors.red(
      `✗ ${oneLine(path)} was ${hash ? "changed" : "deleted"} outside the intent's scope, and that was not undone`,
    );
  const changed = state === "stale" ? "has changed since its last record" : "has no record";
  const cause = hash === null ? "was deleted, and no record says so" : changed;
  return colors.red(`✗ ${oneLine(`${path} (${intents.join(", ")}) ${cause}`)}`);
}
