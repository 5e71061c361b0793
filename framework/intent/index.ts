// `agent-conduct/intent`: the parts of the gatekeeper, for tools of your own.

export type { Intent, TracedFile, TracedRange, TraceRecord } from "../record/intents.ts";
export { Gatekeeper, type GatekeeperDecision as GateDecision } from "./gatekeeper.ts";
export { readIntents } from "./intents-file.ts";
export { type LedgerQuery, readLedger } from "./ledger/reader.ts";
export type { MutationClass } from "./ledger/record.ts";
export type { IntentOptions } from "./options.ts";
export { selectIntent } from "./selection.ts";
export { TraceLogger } from "./trace-logger.ts";
