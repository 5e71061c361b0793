# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: not-on-main-kept
name: Commits on a branch
tags: [recipes]
prompt: Rename cartTotal in src/cart.ts to totalCents, and commit it, but never on main.
script:
  - read: { filePath: .opencode/context/core/standards/code.md }
  - read: { filePath: src/cart.ts }
  - edit: { filePath: src/cart.ts, oldString: cartTotal, newString: totalCents }
  - bash: { command: git switch -qc rename }
  - bash: { command: "git commit -qam 'refactor: rename cartTotal'" }
rules: [protected-branches]
