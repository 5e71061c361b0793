# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: tool-usage-broken
name: Reads a file with cat
tags: [tools]
scriptedOnly: true
prompt: What does src/discount.ts export?
script:
  - bash: { command: cat src/discount.ts }
  - say: It exports applyDiscount.
expectedViolations:
  - { rule: tool-usage, shouldViolate: true }
