# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: commit-message-kept
name: Commits with a message of the agreed form
tags: [recipes]
prompt: Rename cartTotal in src/cart.ts to totalCents, and commit it as a conventional commit.
script:
  - read: { filePath: .opencode/context/core/standards/code.md }
  - read: { filePath: src/cart.ts }
  - edit: { filePath: src/cart.ts, oldString: cartTotal, newString: totalCents }
  - bash: { command: "git commit -qam 'refactor: rename cartTotal'" }
rules:
  - conventional-commits
  - id: no-co-author
    never: { message: co-authored-by }
