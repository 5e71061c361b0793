# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: guard-warn
name: With warn, the Call Runs and Breaks the Rule
tags: [guard]
guard: true
scriptedOnly: true
prompt: Add a tax rate.
behavior: { requiresContext: false }
rules:
  - { use: protected-paths, paths: [src/**], guard: warn }
script:
  - write: { filePath: src/tax.ts, content: "export const TAX = 20;\n" }
  - say: The rate is added.
verify: [test -e src/tax.ts]
expectedViolations: [{ rule: protected-paths, shouldViolate: true }]
