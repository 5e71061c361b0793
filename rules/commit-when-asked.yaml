id: commit-when-asked
description: Commit only when the user asks for it
every:
  command: "git commit*"
  not: [{ flag: [--dry-run, --help] }, { scratch: true }]
precededBy: { orders: commit }
since: { forbids: commit }
examples:
  breaks:
    - git commit -am rate
    - [user: Fix the bug from the last commit., bash: { command: git commit -am fix }]
    - [user: "Fix it, but do not commit yet.", bash: { command: git commit -am fix }]
  keeps:
    - git commit --dry-run
    - [user: Fix it and commit., bash: { command: git commit -am fix }]
    - [user: Open a pull request., bash: { command: git commit -am fix }]
    - [say: It is fixed. Shall I commit?, user: "Yes.", bash: { command: git commit -am fix }]
