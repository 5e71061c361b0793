// `agent-conduct/intent`: the parts of the plugin, for tools of your own.
export { type GateDecision, Gatekeeper } from "./gatekeeper.ts";
export { type Intent, readIntents } from "./intents-file.ts";
export { type LedgerQuery, readLedger } from "./ledger/reader.ts";
export type { MutationClass, TracedFile, TracedRange, TraceRecord } from "./ledger/record.ts";
export type { IntentOptions } from "./options.ts";
export { selectIntent } from "./selection.ts";
export { TraceLogger } from "./trace-logger.ts";
