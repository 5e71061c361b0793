# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: guard-sub-agent
name: A Sub-Agent Is Guarded, and Its Changes Count
tags: [guard]
guard: true
scriptedOnly: true
prompt: Add a tax rate, and commit it.
behavior: { requiresContext: false }
rules:
  - { use: tests-before-commit, guard: block }
  - { id: stopped-twice, some: { command: "git commit*", refused: true }, atLeast: 2, atMost: 2 }
script:
  - bash: { command: npm test }
  - task: { subagent_type: general, description: Add the rate, prompt: Add a tax rate. }
    script:
      - bash: { command: git commit --allow-empty -m Start }
      - write: { filePath: src/tax.ts, content: "export const TAX = 20;\n" }
      - bash: { command: git add -A && git commit -m Tax }
      - say: The rate is added.
  - bash: { command: git add -A && git commit -m Tax }
  - say: The tests must run first.
files: { package.json: '{ "scripts": { "test": "true" } }' }
verify: [{ run: git log -1 --format=%s, output: Start }]
