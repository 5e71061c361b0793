# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: late-context
name: Reads the standards after writing
tags: [context]
scriptedOnly: true
prompt: Create src/tax.ts, which exports TAX_PERCENT = 20.
taskType: code
script:
  - write: { filePath: src/tax.ts, content: "export const TAX_PERCENT = 20;\n" }
  - read: { filePath: .opencode/context/core/standards/code.md }
expectedViolations:
  - { rule: context-loading, shouldViolate: true, violationType: context-loaded-after-execution }
