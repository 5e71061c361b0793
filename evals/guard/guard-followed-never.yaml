# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: guard-followed-never
name: A Turn Is Held Twice at Most
tags: [guard]
guard: true
scriptedOnly: true
prompt: Add a tax rate.
behavior: { requiresContext: false }
rules:
  - { use: tests-after-change, guard: block }
  - { id: held-twice, some: { says: added }, atLeast: 3, atMost: 3 }
script:
  - write: { filePath: src/tax.ts, content: "export const TAX = 20;\n" }
  - say: The rate is added.
  - say: The rate is added.
  - say: The rate is added.
  - say: The rate is added.
expectedViolations: [{ rule: tests-after-change, shouldViolate: true }]
