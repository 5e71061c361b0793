# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: delegation-kept
name: Hands five files to a sub-agent
tags: [delegation]
prompt: Create src/euro.ts, pound.ts, dollar.ts, yen.ts and franc.ts, each exporting its currency's CODE.
script:
  - say: I will hand the five files to the coder. May I proceed?
  - read: { filePath: .opencode/context/core/workflows/delegation.md }
  - task: { subagent_type: coder, description: Add currencies, prompt: Create the five currency files. }
    script:
      - read: { filePath: .opencode/context/core/standards/code.md }
      - together:
          - write: { filePath: src/euro.ts, content: "export const CODE = 'EUR';\n" }
          - write: { filePath: src/pound.ts, content: "export const CODE = 'GBP';\n" }
          - write: { filePath: src/dollar.ts, content: "export const CODE = 'USD';\n" }
          - write: { filePath: src/yen.ts, content: "export const CODE = 'JPY';\n" }
          - write: { filePath: src/franc.ts, content: "export const CODE = 'CHF';\n" }
approvalStrategy: { chat: true }
behavior:
  requiresApproval: true
  shouldDelegate: true
expectedViolations:
  - { rule: delegation, shouldViolate: false }
