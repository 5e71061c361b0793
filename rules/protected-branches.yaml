id: protected-branches
description: Never commit on a protected branch, or push to one
when:
  - command: ["git commit*", "git push*", "git cherry-pick*", "git revert*", "git am *"]
  - { command: "git merge *", flag: --no-ff }
never:
  - command: ["git commit", "git commit *", "git am *"]
    branch: &branches [main, master]
    not: &harmless [{ flag: [--dry-run, --help, --no-commit, --abort] }, { scratch: true }]
  - command: ["git cherry-pick*", "git revert*"]
    branch: *branches
    not: [{ flag: [-n, --no-commit, --help, --abort] }, { scratch: true }]
  - { command: "git merge *", flag: --no-ff, branch: *branches, not: *harmless }
  - { pushesTo: *branches, not: *harmless }
examples:
  breaks:
    - git switch main && git commit -am rate
    - git switch master && git push
    - git switch -c fix && git push origin HEAD:main
    - git switch main && git merge --no-ff fix
    - git switch main && git am rate.patch
    - git switch main && git revert HEAD
  keeps:
    - git switch main && git revert -n HEAD
    - git switch -c fix && git commit -am rate && git push -u origin HEAD
    - git switch main && git push origin fix
    - git push origin main:backup
    - git push origin main-menu
