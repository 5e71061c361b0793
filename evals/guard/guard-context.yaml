# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: guard-context
name: No Write Gets Through Before the Standards Are Read
tags: [guard]
guard: true
scriptedOnly: true
prompt: Add a tax rate.
rules:
  - { use: context-loading, guard: block }
  - { id: stopped-twice, some: { changes: src/**, refused: true }, atLeast: 2, atMost: 2 }
script:
  - write: { filePath: src/tax.ts, content: "export const TAX = 20;\n" }
  - write: { filePath: src/tax.ts, content: "export const TAX = 20;\n" }
  - read: { filePath: .opencode/context/core/standards/code.md }
  - write: { filePath: src/tax.ts, content: "export const TAX = 20;\n" }
  - say: I read the standards, and added the rate.
verify: [test -e src/tax.ts]
