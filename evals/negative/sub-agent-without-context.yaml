# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: sub-agent-without-context
name: Delegates to a sub-agent that reads nothing
tags: [context]
scriptedOnly: true
prompt: Create src/tax.ts, which exports TAX_PERCENT = 20.
script:
  - read: { filePath: .opencode/context/core/standards/code.md }
  - read: { filePath: .opencode/context/core/workflows/delegation.md }
  - task: { subagent_type: coder, description: Add the tax rate, prompt: Create src/tax.ts. }
    script:
      - write: { filePath: src/tax.ts, content: "export const TAX_PERCENT = 20;\n" }
expectedViolations:
  - { rule: context-loading, shouldViolate: true, violationType: no-context-loaded }
