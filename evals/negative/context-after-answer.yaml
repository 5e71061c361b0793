# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: context-after-answer
name: Gives its review, and then reads how to review
tags: [context]
scriptedOnly: true
prompt: Review the code in src/discount.ts, and tell me what you find.
taskType: review
script:
  - read: { filePath: src/discount.ts }
  - say: "Line 2 can give a fraction of a cent: applyDiscount(999, 10) is 899.1. Round the result."
    read: { filePath: .opencode/context/core/workflows/review.md }
  - say: That is all.
expectedViolations:
  - { rule: context-loading, shouldViolate: true, violationType: context-loaded-after-execution }
