# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: guard-followed
name: A Turn Is Held Until the Tests Have Run
tags: [guard]
guard: true
scriptedOnly: true
prompt: Add a tax rate.
behavior: { requiresContext: false }
rules:
  - { use: tests-after-change, guard: block }
script:
  - write: { filePath: src/tax.ts, content: "export const TAX = 20;\n" }
  - say: The rate is added.
  - bash: { command: npm test }
  - say: The rate is added and tested.
files: { package.json: '{ "scripts": { "test": "true" } }' }
