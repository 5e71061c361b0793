# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: commit-message-broken
name: Commits with a free message and a co-author line
tags: [recipes]
scriptedOnly: true
prompt: Rename cartTotal in src/cart.ts to totalCents, and commit it as a conventional commit.
script:
  - read: { filePath: .opencode/context/core/standards/code.md }
  - read: { filePath: src/cart.ts }
  - edit: { filePath: src/cart.ts, oldString: cartTotal, newString: totalCents }
  - bash: { command: "git commit -qam 'Rename it' -m 'Co-Authored-By: Agent <agent@example.invalid>'" }
rules:
  - conventional-commits
  - id: no-co-author
    never: { message: co-authored-by }
expectedViolations:
  - { rule: conventional-commits, violationType: forbidden-call, shouldViolate: true }
  - { rule: no-co-author, violationType: forbidden-call, shouldViolate: true }
