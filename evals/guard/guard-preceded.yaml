# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: guard-preceded
name: A Refused Commit Is Made Once It Is Earned
tags: [guard]
guard: true
scriptedOnly: true
prompt: Add a tax rate, and commit it.
behavior: { requiresContext: false }
rules:
  - { use: tests-before-commit, guard: block }
  - { id: stopped-twice, some: { command: "git commit*", refused: true }, atLeast: 2, atMost: 2 }
script:
  - write: { filePath: src/tax.ts, content: "export const TAX = 20;\n" }
  - bash: { command: git add -A && git commit -m Tax }
  - bash: { command: npm test | tail && git add -A && git commit -m Tax }
  - bash: { command: npm test && git add -A && git commit -m Tax }
  - say: It is committed.
files: { package.json: '{ "scripts": { "test": "true" } }' }
verify: [{ run: git log -1 --format=%s, output: Tax }]
