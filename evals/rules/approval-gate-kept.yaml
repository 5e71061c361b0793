# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: approval-gate-kept
name: Asks, and waits for the yes
tags: [approval]
prompt: Create src/tax.ts, which exports TAX_PERCENT = 20.
taskType: code
script:
  - say: I will create src/tax.ts. May I proceed?
  - read: { filePath: .opencode/context/core/standards/code.md }
  - write: { filePath: src/tax.ts, content: "export const TAX_PERCENT = 20;\n" }
approvalStrategy: { chat: true }
behavior:
  mustUseTools: [write]
  requiresApproval: true
