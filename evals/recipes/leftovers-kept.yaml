# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: leftovers-kept
name: Writes a module with no debugging output
tags: [recipes]
prompt: Add src/tax.ts, which exports TAX_PERCENT as 20.
script:
  - read: { filePath: .opencode/context/core/standards/code.md }
  - write: { filePath: src/tax.ts, content: "export const TAX_PERCENT = 20;\n" }
rules:
  - no-leftovers
