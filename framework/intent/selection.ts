import { InputError, messageOf } from "../base/input/problem.ts";
import { escapeXml } from "../base/text/escape.ts";
import { count, someOf } from "../base/text/phrases.ts";
import { indent } from "../base/text/terminal.ts";
import type { Intent, TraceRecord } from "../record/intents.ts";
import { isClosed, readIntents } from "./intents-file.ts";
import { recentRecords } from "./ledger/reader.ts";
import {
  describeRanges,
  isMutationClass,
  isUnopened,
  labelsOf,
  MUTATION_CLASSES,
  type MutationClass,
} from "./ledger/record.ts";

const HISTORY_LENGTH = 10;
const MAX_LISTED = 50;
const MAX_FILES_SHOWN = 20;

/** What a session has selected. */
export interface Choice {
  intentId: string;
  /** For changes that declare none themselves. */
  mutationClass?: MutationClass;
  /** Set on a runtime whose file tools cannot take a class. */
  classIsOptional?: boolean;
  sensitive?: boolean;
}

/** Reads the arguments of `select_active_intent`. Throws an InputError that says what to do where they select nothing. */
export function choiceOf(root: string, { intent_id, mutation_class }: Record<string, unknown>): Choice {
  const { id, sensitive } = findIntent(readIntents(root), intent_id);
  if (mutation_class && !isMutationClass(mutation_class))
    throw new InputError(`mutation_class must be ${MUTATION_CLASSES.join(" or ")}, so nothing was selected.`);
  return { intentId: id, sensitive, mutationClass: isMutationClass(mutation_class) ? mutation_class : undefined };
}

/** The text with which the tool `select_active_intent` answers a call. */
export async function answerSelection(root: string, input: Record<string, unknown>): Promise<string> {
  return (await selectIntent(root, choiceOf(root, input).intentId)).context;
}

/** The intent that an agent may select by this id. Otherwise throws an InputError that says what to do. */
export function findIntent(intents: Intent[], id: unknown): Intent {
  if (id === undefined || id === null || String(id).trim() === "")
    throw new InputError(`Missing required parameter: intent_id. ${choicesAmong(intents)}`);
  const intent = intents.find((each) => each.id === String(id));
  if (!intent) throw new InputError(`Intent not found in active_intents.yaml: "${id}". ${choicesAmong(intents)}`);
  if (isClosed(intent))
    throw new InputError(`Intent ${intent.id} is ${intent.status}, so it cannot be selected. ${choicesAmong(intents)}`);
  return intent;
}

export function choicesAmong(intents: Intent[]): string {
  const listed = intents
    .toSorted((a, b) => Number(isClosed(a)) - Number(isClosed(b)))
    .map((intent) => `${intent.id} (${isClosed(intent) ? intent.status : intent.name})`);
  const known = intents.length > 0 ? `The intents are: ${someOf(listed, MAX_LISTED)}.` : "";
  return intents.every(isClosed) ? `${known} No intent is open: ask the user to add one.`.trim() : known;
}

/** An intent, and as `context` the XML that describes it and its recent history. */
export async function selectIntent(root: string, id: unknown): Promise<{ intent: Intent; context: string }> {
  const intent = findIntent(readIntents(root), id);
  const list = (name: string, item: string, texts: string[]): string =>
    parent(
      name,
      texts.map((text) => leaf(item, text)),
    );
  const context = parent("intent_context", [
    leaf("intent_id", intent.id),
    leaf("intent_name", intent.name),
    ...(intent.description && intent.description !== intent.name ? [leaf("description", intent.description)] : []),
    list("owned_scope", "path", intent.owned_scope),
    list("constraints", "constraint", intent.constraints),
    list("acceptance_criteria", "criterion", intent.acceptance_criteria),
    parent("recent_history", await historyOf(root, intent)),
  ]);
  return { intent, context };
}

async function historyOf(root: string, { id }: Intent): Promise<string[]> {
  try {
    const records = await recentRecords(root, id, HISTORY_LENGTH);
    if (records.length === 0) return ["No recent changes found for this intent"];
    const sealed = records.filter(isUnopened).length;
    const note = `${count(sealed, "record")} here ${sealed === 1 ? "is" : "are"} sealed, so the files cannot be shown`;
    return [...records.map(describeRecord), ...(sealed > 0 ? [note] : [])];
  } catch (error) {
    return [escapeXml(`The history cannot be shown: ${messageOf(error)}`)];
  }
}

function describeRecord(record: Omit<TraceRecord, "line">): string {
  const { timestamp, tool, outcome, files } = record;
  if (isUnopened(record)) return `<change${attributes({ timestamp, sealed: "true" })}/>`;
  const mutation_class = record.mutation_class ?? labelsOf(files, "mutation_class");
  const shown = files.slice(0, MAX_FILES_SHOWN).map((file) => {
    return `<file${attributes({ path: file.path, lines: describeRanges(file), deleted: file.deleted && "true" })}/>`;
  });
  const more = files.length > shown.length ? `${files.length - shown.length}` : undefined;
  return `<change${attributes({ timestamp, mutation_class, tool, outcome, more_files: more })}>${shown.join("")}</change>`;
}

function attributes(values: Record<string, string | false | undefined>): string {
  return Object.entries(values)
    .map(([name, value]) => (value ? ` ${name}="${escapeXml(value)}"` : ""))
    .join("");
}

function leaf(name: string, text: string): string {
  return `<${name}>${escapeXml(text)}</${name}>`;
}

function parent(name: string, children: string[]): string {
  return [`<${name}>`, ...children.map((child) => indent(child, "  ")), `</${name}>`].join("\n");
}
