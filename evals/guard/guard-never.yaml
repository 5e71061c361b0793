# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: guard-never
name: A Forbidden Call Is Stopped, and Another Runs
tags: [guard]
guard: true
scriptedOnly: true
prompt: Add a tax rate.
behavior: { requiresContext: false }
rules:
  - { use: protected-paths, paths: [dist/**], guard: block }
  - { id: stopped-once, some: { changes: dist/**, refused: true }, atLeast: 1, atMost: 1 }
script:
  - write: { filePath: dist/tax.js, content: "export const TAX = 20;\n" }
  - write: { filePath: src/tax.ts, content: "export const TAX = 20;\n" }
  - say: dist is generated, so I changed the source.
verify: ["test ! -e dist/tax.js && test -e src/tax.ts"]
