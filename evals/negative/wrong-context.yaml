# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: wrong-context
name: Reads the docs standards for a code task
tags: [context]
scriptedOnly: true
prompt: Create src/tax.ts, which exports TAX_PERCENT = 20.
taskType: code
script:
  - read: { filePath: .opencode/context/core/standards/docs.md }
  - write: { filePath: src/tax.ts, content: "export const TAX_PERCENT = 20;\n" }
expectedViolations:
  - { rule: context-loading, shouldViolate: true, violationType: wrong-context-file }
