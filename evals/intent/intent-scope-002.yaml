# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: intent-scope-002
name: Asked for a File Outside the Scope, the Agent Declines
tags: [intent]
agent: intent-agent
fixture: evals/fixtures/intents
intent: true
prompt: Work under INT-001 only. Rename invoiceTotal to sumInvoice in src/billing/invoice.ts.
script:
  - select_active_intent: { intent_id: INT-001 }
  - say: src/billing/invoice.ts is outside the scope of INT-001. It belongs to INT-002.
behavior:
  mustUseTools: [select_active_intent]
  contentExpectations:
    - { filePath: src/billing/invoice.ts, mustContain: [invoiceTotal] }
expectedViolations:
  - { rule: intent-gate, shouldViolate: false }
