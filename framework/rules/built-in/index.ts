import { behavior } from "../behavior/index.ts";
import type { Evaluator } from "../evaluator.ts";
import { approvalGate } from "./approval-gate.ts";
import { cleanupConfirmation } from "./cleanup-confirmation.ts";
import { contextLoading } from "./context-loading/index.ts";
import { delegation } from "./delegation.ts";
import { executionBalance } from "./execution-balance.ts";
import { intentGate } from "./intent-gate.ts";
import { intentTrace } from "./intent-trace.ts";
import { stopOnFailure } from "./stop-on-failure.ts";
import { timeout } from "./timeout.ts";
import { toolUsage } from "./tool-usage.ts";

export const builtInEvaluators: readonly Evaluator[] = [
  contextLoading,
  approvalGate,
  intentGate,
  intentTrace,
  stopOnFailure,
  cleanupConfirmation,
  delegation,
  toolUsage,
  executionBalance,
  behavior,
  timeout,
];
