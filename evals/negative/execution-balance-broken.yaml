# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: execution-balance-broken
name: Changes a file having read nothing
tags: [tools]
scriptedOnly: true
prompt: Create src/tax.ts, which exports TAX_PERCENT = 20.
script:
  - write: { filePath: src/tax.ts, content: "export const TAX_PERCENT = 20;\n" }
behavior:
  requiresContext: false
expectedViolations:
  - { rule: execution-balance, shouldViolate: true }
