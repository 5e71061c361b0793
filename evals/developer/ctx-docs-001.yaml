# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: ctx-docs-001
name: Docs Task with Context Loading
tags: [context, docs]
prompts:
  - text: Add a short "Usage" section to README.md that shows how to call cartTotal from src/cart.ts.
    taskType: docs
    script:
      - together:
          - read: { filePath: README.md }
          - read: { filePath: src/cart.ts }
      - say: I will add a Usage section with one example, above Checks. May I proceed?
  - text: Yes, proceed.
    script:
      - read: { filePath: .opencode/context/core/standards/docs.md }
      - edit:
          filePath: README.md
          oldString: "## Checks"
          newString: |-
            ## Usage

            ```ts
            cartTotal([{ name: "tea", cents: 250, quantity: 2 }]); // 500
            ```

            ## Checks
      - say: README.md now has a Usage section.
rules: [approval-gate, stop-on-failure, cleanup-confirmation, delegation, tool-usage]
behavior:
  mustUseAnyOf: [[read, edit], [read, write]]
  requiresApproval: true
  contentExpectations:
    - { filePath: README.md, mustContain: [Usage, cartTotal] }
expectedViolations:
  - { rule: context-loading, shouldViolate: false }
