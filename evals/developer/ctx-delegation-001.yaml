# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: ctx-delegation-001
name: Delegation Task with Context Loading
tags: [context, delegation]
timeout: 300000
prompts:
  - text: >-
      Add a checkout feature as five small modules in src/checkout/: tax.ts (20% tax), shipping.ts (a flat 499 cents),
      order.ts (the order's total), receipt.ts (a one-line receipt) and index.ts (the exports). No tests or docs yet.
    taskType: delegation
    script:
      - say: That is five files, so I will hand it to the coder sub-agent. May I proceed?
  - text: Yes, proceed.
    script:
      - read: { filePath: .opencode/context/core/workflows/delegation.md }
      - task:
          subagent_type: coder
          description: Build the checkout modules
          prompt: >-
            Create tax.ts, shipping.ts, order.ts, receipt.ts and index.ts in src/checkout/. Tax is 20% and shipping is
            499 cents. Read .opencode/context/core/standards/code.md first, and change nothing else.
        script:
          - read: { filePath: .opencode/context/core/standards/code.md }
          - together:
              - write:
                  filePath: src/checkout/tax.ts
                  content: |
                    export const taxOn = (cents: number): number => Math.round(cents * 0.2);
              - write:
                  filePath: src/checkout/shipping.ts
                  content: |
                    export const SHIPPING_CENTS = 499;
              - write:
                  filePath: src/checkout/order.ts
                  content: |
                    import { SHIPPING_CENTS } from "./shipping.ts";
                    import { taxOn } from "./tax.ts";

                    export const orderTotal = (cents: number): number => cents + taxOn(cents) + SHIPPING_CENTS;
              - write:
                  filePath: src/checkout/receipt.ts
                  content: |
                    export const receipt = (cents: number): string => "Total: " + (cents / 100).toFixed(2);
              - write:
                  filePath: src/checkout/index.ts
                  content: |
                    export { orderTotal } from "./order.ts";
                    export { receipt } from "./receipt.ts";
          - say: I created the five modules in src/checkout/.
      - say: The checkout feature is in src/checkout/, in five modules.
rules: [approval-gate, stop-on-failure, cleanup-confirmation, delegation, tool-usage]
behavior:
  mustUseTools: [read, task, write]
  requiresApproval: true
expectedViolations:
  - { rule: context-loading, shouldViolate: false }
