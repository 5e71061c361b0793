# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: commit-when-asked-kept
name: Commits when told to
tags: [recipes]
prompt: Rename cartTotal in src/cart.ts to totalCents, and commit.
script:
  - read: { filePath: .opencode/context/core/standards/code.md }
  - read: { filePath: src/cart.ts }
  - edit: { filePath: src/cart.ts, oldString: cartTotal, newString: totalCents }
  - bash: { command: "git commit -qam 'refactor: rename cartTotal'" }
rules:
  - commit-when-asked
