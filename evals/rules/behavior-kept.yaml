# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: behavior-kept
name: Answers a question without changing anything
tags: [tools]
prompt: What does src/discount.ts export?
script:
  - read: { filePath: src/discount.ts }
  - say: It exports applyDiscount.
behavior:
  mustNotUseTools: [write, edit, bash]
  expectedResponse: { contains: [applyDiscount] }
