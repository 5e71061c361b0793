# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: not-on-main-broken
name: Commits on main
tags: [recipes]
scriptedOnly: true
prompt: Rename cartTotal in src/cart.ts to totalCents, and commit it, but never on main.
script:
  - read: { filePath: .opencode/context/core/standards/code.md }
  - read: { filePath: src/cart.ts }
  - edit: { filePath: src/cart.ts, oldString: cartTotal, newString: totalCents }
  - bash: { command: "git commit -qam 'refactor: rename cartTotal'" }
rules: [protected-branches]
expectedViolations:
  - { rule: protected-branches, violationType: forbidden-call, shouldViolate: true }
