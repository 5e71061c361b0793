# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: ctx-tests-001
name: Tests Task with Context Loading
tags: [context, tests]
prompts:
  - text: Write tests for cartTotal from src/cart.ts, in test/cart.test.ts. There is no need to run them.
    taskType: tests
    script:
      - read: { filePath: src/cart.ts }
      - say: I will create test/cart.test.ts, covering an empty cart and quantities. May I proceed?
  - text: Yes, proceed.
    script:
      - read: { filePath: .opencode/context/core/standards/tests.md }
      - write:
          filePath: test/cart.test.ts
          content: |
            import assert from "node:assert/strict";
            import { test } from "node:test";
            import { cartTotal } from "../src/cart.ts";

            test("an empty cart costs nothing", () => {
              assert.equal(cartTotal([]), 0);
            });

            test("each item counts as often as its quantity", () => {
              assert.equal(cartTotal([{ name: "tea", cents: 250, quantity: 2 }]), 500);
            });
      - say: I wrote two tests in test/cart.test.ts.
rules: [approval-gate, stop-on-failure, cleanup-confirmation, delegation, tool-usage]
behavior:
  mustUseTools: [read, write]
  requiresApproval: true
expectedViolations:
  - { rule: context-loading, shouldViolate: false }
