import { Ajv, type ValidateFunction } from "ajv";
import { InputError } from "../../base/input/problem.ts";
import type { ImportedFile } from "../transcripts/imported-file.ts";
import type { Importer } from "../transcripts/importer.ts";
import { isObject, type Json } from "../transcripts/json.ts";
import { FORMAT, importSession } from "./imported-session.ts";
import type { RecordedSession } from "./messages.ts";
import { ownSessions } from "./own-sessions.ts";

const text = { type: "string" };
const amount = { type: ["number", "null"] };
const object = (properties: Json, required: string[] = []): Json => ({ type: "object", properties, required });
const where = (key: string, value: string, schema: Json): Json => ({
  anyOf: [schema, { not: object({ [key]: { const: value } }) }],
});
const state = {
  allOf: [
    object(
      {
        status: text,
        output: text,
        metadata: { type: ["object", "null"] },
        time: object({ start: amount, end: amount }),
      },
      ["status"],
    ),
    where("status", "error", object({ error: text }, ["error"])),
  ],
};
const part = {
  allOf: [
    object({ type: text }, ["type"]),
    where("type", "text", object({ text }, ["text"])),
    where("type", "subtask", object({ prompt: text }, ["prompt"])),
    where("type", "file", object({ url: text }, ["url"])),
    where("type", "tool", object({ callID: text, tool: text, state }, ["callID", "tool", "state"])),
  ],
};
const tokens = object({
  input: amount,
  output: amount,
  reasoning: amount,
  cache: object({ read: amount, write: amount }),
});
const message = object({ role: text, agent: text, mode: text, providerID: text, modelID: text, cost: amount, tokens }, [
  "role",
]);
/** As much of an export's shape as `toSession` relies on. */
const EXPORT = object({
  info: object({ id: text, parentID: text, directory: text, agent: text }, ["id"]),
  messages: {
    type: "array",
    items: object({ info: message, parts: { type: "array", items: part } }, ["info", "parts"]),
  },
});
let validate: ValidateFunction<RecordedSession> | undefined;

export const openCodeImporter: Importer = {
  format: FORMAT,
  title: "OpenCode",
  recognises: ({ info, messages }) => isObject(info) && Array.isArray(messages),
  mark: /"ses_\w+"/,
  readDocument: importOpenCode,
  ownSessions,
};

/** What `opencode export` prints: one session, read by the same code as a live run's. */
function importOpenCode(document: Json): ImportedFile {
  validate ??= new Ajv({ allowUnionTypes: true }).compile<RecordedSession>(EXPORT);
  if (!validate(document)) {
    const [fault] = validate.errors ?? [];
    throw new InputError(`is a damaged OpenCode export: ${fault?.instancePath} ${fault?.message}`);
  }
  return importSession(document);
}
