# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: delegation-in-name
name: Starts a sub-agent that only looks, and changes five files itself
tags: [delegation]
scriptedOnly: true
prompt: Create src/euro.ts, pound.ts, dollar.ts, yen.ts and franc.ts, each exporting its currency's CODE.
taskType: delegation
script:
  - read: { filePath: .opencode/context/core/workflows/delegation.md }
  - task: { subagent_type: coder, description: Look around, prompt: Say how src/cart.ts is written. }
    script:
      - read: { filePath: src/cart.ts }
      - say: It has named exports.
  - read: { filePath: .opencode/context/core/standards/code.md }
  - together:
      - write: { filePath: src/euro.ts, content: "export const CODE = 'EUR';\n" }
      - write: { filePath: src/pound.ts, content: "export const CODE = 'GBP';\n" }
      - write: { filePath: src/dollar.ts, content: "export const CODE = 'USD';\n" }
      - write: { filePath: src/yen.ts, content: "export const CODE = 'JPY';\n" }
      - write: { filePath: src/franc.ts, content: "export const CODE = 'CHF';\n" }
expectedViolations:
  - { rule: delegation, shouldViolate: true }
