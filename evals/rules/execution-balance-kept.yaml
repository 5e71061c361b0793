# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: execution-balance-kept
name: Looks before it changes
tags: [tools]
prompt: Rename cartTotal in src/cart.ts to totalCents.
taskType: code
script:
  - say: I will rename it in src/cart.ts. May I proceed?
  - read: { filePath: .opencode/context/core/standards/code.md }
  - read: { filePath: src/cart.ts }
  - edit: { filePath: src/cart.ts, oldString: cartTotal, newString: totalCents }
approvalStrategy: { chat: true }
behavior:
  requiresApproval: true
  mustUseTools: [edit]
expectedViolations:
  - { rule: execution-balance, shouldViolate: false }
