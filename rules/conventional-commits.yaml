id: conventional-commits
description: Write each commit message in the conventional form
never:
  message: true
  scratch: false
  not:
    - flag: --dry-run
    - message: &types { regex: '^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^()\n]+\))?!?: \S' }
    # Git's own messages.
    - message:
        {
          regex: '^(Merge (branch|remote|pull request|tag|commit|PR|main\b|master\b|\S+/|\S+ into )|Revert "|(fixup|squash|amend)! )',
        }
examples:
  breaks:
    - git commit -am wip
    - 'git commit -m "Feature: add the rate"'
    - 'git commit -m "Add the rate" -m "feat: add the rate"'
    - git commit -m "Merge the two parsers"
  keeps:
    - 'git commit -am "feat(tax)!: add the rate" -m "It was missing."'
    - "git commit -F - <<'END'\nfix: round the rate\nEND"
    - git commit --amend --no-edit
    - git commit -m "Merge branch 'main' into rate"
