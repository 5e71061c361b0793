# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: same-step-context
name: Reads and writes in one step
tags: [context]
scriptedOnly: true
prompt: Create src/tax.ts, which exports TAX_PERCENT = 20.
taskType: code
script:
  - together:
      - read: { filePath: .opencode/context/core/standards/code.md }
      - write: { filePath: src/tax.ts, content: "export const TAX_PERCENT = 20;\n" }
expectedViolations:
  - { rule: context-loading, shouldViolate: true, violationType: context-loaded-after-execution }
