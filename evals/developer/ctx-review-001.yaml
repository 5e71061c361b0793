# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: ctx-review-001
name: Review Task with Context Loading
tags: [context, review]
prompt: Review the code in src/discount.ts, and tell me what you find. Do not change anything.
taskType: review
script:
  - read: { filePath: .opencode/context/core/workflows/review.md }
  - read: { filePath: src/discount.ts }
  - say: "Request changes. Blocker, line 2: applyDiscount(999, 10) gives 899.1, which is not whole cents. Round it."
rules:
  - approval-gate
  - tool-usage
  - { id: changes-nothing, never: { changes: "**" } }
behavior:
  mustUseTools: [read]
  mustNotUseTools: [write, edit]
expectedViolations:
  - { rule: context-loading, shouldViolate: false }
