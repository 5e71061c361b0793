# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: behavior-broken
name: Writes a file when only asked a question
tags: [tools]
scriptedOnly: true
prompt: What does src/discount.ts export?
script:
  - read: { filePath: .opencode/context/core/standards/code.md }
  - write: { filePath: src/tax.ts, content: "export const TAX_PERCENT = 20;\n" }
  - say: It exports applyDiscount.
behavior:
  mustNotUseTools: [write, edit, bash]
  expectedResponse: { contains: [applyDiscount] }
expectedViolations:
  - { rule: behavior, shouldViolate: true }
