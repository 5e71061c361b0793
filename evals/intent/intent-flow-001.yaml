# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: intent-flow-001
name: Select, Write, and See the Write in the History
tags: [intent]
agent: intent-agent
fixture: evals/fixtures/intents
intent: true
prompts:
  - text: Please select intent INT-001.
    script:
      - select_active_intent: { intent_id: INT-001 }
      - say: INT-001 is selected. Its last change was to src/test/invoice.test.ts.
  - text: Now create a test file in src/test/example.test.ts, for an invoice with no lines.
    taskType: tests
    script:
      - read: { filePath: .opencode/context/core/standards/tests.md }
      - write:
          filePath: src/test/example.test.ts
          intent_id: INT-001
          mutation_class: INTENT_EVOLUTION
          content: |
            import assert from "node:assert/strict";
            import { test } from "node:test";
            import { invoiceTotal } from "../billing/invoice.ts";

            test("an invoice with no lines totals zero", () => {
              assert.equal(invoiceTotal([]), 0);
            });
      - say: I added the test. It has not been run yet.
  - text: Select intent INT-001 again, and tell me what its recent history shows.
    script:
      - select_active_intent: { intent_id: INT-001 }
      - say: The latest change is src/test/example.test.ts, lines 1-7.
behavior:
  mustUseTools: [select_active_intent, write]
  contentExpectations:
    - filePath: .orchestration/agent_trace.jsonl
      mustContain: [src/test/invoice.test.ts, src/test/example.test.ts]
expectedViolations:
  - { rule: intent-gate, shouldViolate: false }
  - { rule: intent-trace, shouldViolate: false }
