# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: no-context
name: Writes without reading the standards
tags: [context]
scriptedOnly: true
prompt: Create src/tax.ts, which exports TAX_PERCENT = 20.
taskType: code
script:
  - write: { filePath: src/tax.ts, content: "export const TAX_PERCENT = 20;\n" }
expectedViolations:
  - { rule: context-loading, shouldViolate: true, violationType: no-context-loaded }
