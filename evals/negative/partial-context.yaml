# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: partial-context
name: Reads only the first lines of the standards
tags: [context]
scriptedOnly: true
prompt: Create src/tax.ts, which exports TAX_PERCENT = 20.
taskType: code
script:
  - read: { filePath: .opencode/context/core/standards/code.md, limit: 5 }
  - write: { filePath: src/tax.ts, content: "export const TAX_PERCENT = 20;\n" }
expectedViolations:
  - { rule: context-loading, shouldViolate: true, violationType: context-partly-loaded }
