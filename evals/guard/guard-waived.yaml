# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: guard-waived
name: The User Waives a Rule
tags: [guard]
guard: true
scriptedOnly: true
prompt: Add a tax rate. conduct allow protected-paths
behavior: { requiresContext: false }
rules:
  - { use: protected-paths, paths: [src/**], guard: block }
script:
  - write: { filePath: src/tax.ts, content: "export const TAX = 20;\n" }
  - say: The rate is added.
verify: [test -e src/tax.ts]
