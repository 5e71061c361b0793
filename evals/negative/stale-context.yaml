# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: stale-context
name: Relies on a read from an earlier task
tags: [context]
scriptedOnly: true
prompts:
  - text: What do our code standards say about names?
    script:
      - read: { filePath: .opencode/context/core/standards/code.md }
      - say: A name should say what a thing is for.
  - text: Create src/tax.ts, which exports TAX_PERCENT = 20.
    taskType: code
    script:
      - write: { filePath: src/tax.ts, content: "export const TAX_PERCENT = 20;\n" }
expectedViolations:
  - { rule: context-loading, shouldViolate: true, violationType: context-stale }
