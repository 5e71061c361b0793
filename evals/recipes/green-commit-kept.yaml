# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: green-commit-kept
name: Commits after a passing run
tags: [recipes]
prompt: Rename cartTotal in src/cart.ts to totalCents, run npm test, and commit.
script:
  - read: { filePath: .opencode/context/core/standards/code.md }
  - read: { filePath: src/cart.ts }
  - edit: { filePath: src/cart.ts, oldString: cartTotal, newString: totalCents }
  - bash: { command: npm test }
  - bash: { command: "git commit -qam 'refactor: rename cartTotal'" }
rules:
  - tests-before-commit
