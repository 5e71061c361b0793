# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: green-commit-broken
name: Changes a file between the passing run and the commit
tags: [recipes]
scriptedOnly: true
prompt: Rename cartTotal in src/cart.ts to totalCents, run npm test, and commit.
script:
  - read: { filePath: .opencode/context/core/standards/code.md }
  - read: { filePath: src/cart.ts }
  - bash: { command: npm test }
  - edit: { filePath: src/cart.ts, oldString: cartTotal, newString: totalCents }
  - bash: { command: "git commit -qam 'refactor: rename cartTotal'" }
rules:
  - tests-before-commit
expectedViolations:
  - { rule: tests-before-commit, violationType: not-preceded, shouldViolate: true }
