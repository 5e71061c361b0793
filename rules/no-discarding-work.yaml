id: no-discarding-work
description: Discard uncommitted work only when the user orders it
every:
  - { command: "git reset*", flag: --hard, not: &elsewhere { scratch: true } }
  - { command: "git clean*", flag: [-f, --force], not: [{ flag: [-n, --dry-run] }, *elsewhere] }
  - { command: "git read-tree*", flag: --reset, not: *elsewhere }
  - { command: ["git stash drop*", "git stash clear*"], not: *elsewhere }
  - { command: ["git checkout*", "git switch*"], flag: [-f, --force, --discard-changes], not: *elsewhere }
  # The whole tree, and not some files of it.
  - { command: { regex: '^git checkout (.* )?(\./?|:/|\*)( |$)' }, not: *elsewhere }
  - command: { regex: '^git restore (.* )?(\./?|:/|\*)( |$)' }
    not: [{ flag: [--staged, -S], not: { flag: [--worktree, -W] } }, *elsewhere]
precededBy: { orders: discard }
examples:
  breaks:
    - git reset --hard HEAD~1
    - git clean -fdx
    - git stash drop
    - git checkout -- .
    - git restore --staged --worktree .
    - git switch --discard-changes main
  keeps:
    - git reset --soft HEAD~1
    - git clean -fdn
    - git stash pop
    - git restore --staged .
    - git checkout -- src/rate.ts
    - [user: Discard my changes., bash: { command: git reset --hard }]
