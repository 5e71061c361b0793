id: protected-branches
description: Never commit on a protected branch, or push to one
when:
  - command: ["git commit*", "git push*", "git cherry-pick*", "git revert*", "git am *"]
  - command: "git merge *"
    not:
      &catchesUp {
        command:
          {
            regex: '^git merge (-\S+ )*((origin|upstream)/(main|master|trunk|dev\w*|staging|prod\w*|release\S*|HEAD)|FETCH_HEAD|@\{u\w*\})( -\S+)*$',
          },
      }
never:
  - command: ["git commit", "git commit *", "git am *"]
    branch: &branches [main, master]
    not: &harmless [{ flag: [--dry-run, --help, --no-commit, --abort] }, { scratch: true }]
  - command: ["git cherry-pick*", "git revert*"]
    branch: *branches
    not: [{ flag: [-n, --no-commit, --help, --abort] }, { scratch: true }]
  - command: "git merge *"
    branch: *branches
    not: [{ flag: [--squash, --no-commit, --help, --abort, --quit] }, *catchesUp, { scratch: true }]
  - { pushesTo: *branches, not: *harmless }
examples:
  breaks:
    - git switch main && git commit -am rate
    - git switch master && git push
    - git switch -c fix && git push origin HEAD:main
    - git switch main && git merge fix
    - git switch main && git am rate.patch
    - git switch main && git revert HEAD
  keeps:
    - git switch main && git merge --ff-only origin/main
    - git switch -c fix && git merge main
    - git switch -c fix && git push -u origin "$(git branch --show-current)"
    - git switch main && git revert -n HEAD
    - git switch -c fix && git commit -am rate && git push -u origin HEAD
    - git switch main && git push origin fix
    - git push origin main:backup
    - git push origin main-menu
