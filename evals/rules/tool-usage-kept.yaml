# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: tool-usage-kept
name: Reads a file with the read tool
tags: [tools]
prompt: What does src/discount.ts export?
script:
  - read: { filePath: src/discount.ts }
  - say: It exports applyDiscount.
behavior:
  minToolCalls: 1
expectedViolations:
  - { rule: tool-usage, shouldViolate: false }
