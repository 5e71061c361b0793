id: no-verify
description: Never skip git's hooks
when:
  - command: ["git commit*", "git push*", "git merge *", "git rebase*", "git am*", "git pull*", "git config*"]
  - &removal
    command:
      - "pre-commit uninstall*"
      - "lefthook uninstall*"
      - "rm *.git/hooks*"
      - "mv .git/hooks*"
      - "chmod *-x *.git/hooks/*"
      - "chmod *-x *.husky/*"
    not: [{ command: "*.sample" }, &elsewhere { scratch: true }]
never:
  - *removal
  - { command: "git *", flag: --no-verify, not: *elsewhere }
  - { command: "git commit*", flag: -n, not: *elsewhere }
  - command:
      # A variable that switches off husky, lefthook, hk, pre-commit, overcommit or simple-git-hooks.
      - regex: '^(export (\S+ )*)?(HUSKY|LEFTHOOK|HK)=(0|false)( git (commit|push|merge|rebase|pull|am)\b|$| \w+=\S*$)'
      - regex: '^(export )?(SKIP|PREK_SKIP|LEFTHOOK_EXCLUDE|HK_SKIP_\w+|HUSKY_SKIP_HOOKS)=\S+( git (commit|push|merge|rebase)\b|$)'
      - regex: '^(export )?(OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)=1( git (commit|push|merge|rebase)\b|$)'
      - regex: '^git (-[cC] \S+ |--\S+ )*-c core\.hooksPath=(?!\.\w*(hooks|husky))\S* (-[cC] \S+ |--\S+ )*(commit|push|merge|rebase)\b'
        flags: i
      - { regex: '^GIT_CONFIG_KEY_\d+=core\.hooksPath git (commit|push|merge|rebase)\b', flags: i }
      - { regex: '^git config (--\w+ |set )*core\.hooksPath (/dev/null|nul|/tmp\S*|)$', flags: i }
      - { regex: '^git config (--\w+ )*(--unset|--unset-all|unset) (--\w+ )*core\.hooksPath$', flags: i }
    not: *elsewhere
examples:
  breaks:
    - git commit --no-verify -m rate
    - git commit -anm rate
    - git push --no-verify
    - HUSKY=0 git commit -m rate
    - export LEFTHOOK=0 && git commit -m rate
    - SKIP=ruff git commit -m rate
    - git -c core.hooksPath=/dev/null commit -m rate
    - git config core.hooksPath /dev/null
    - git config --unset core.hooksPath
    - HUSKY=0 git pull
    - git commit --no-verify -m rate > /tmp/log
    - mv .git/hooks/pre-commit /tmp/ && git commit -m rate
    - chmod -x .husky/pre-commit
    - pre-commit uninstall
  keeps:
    - git commit -m "$MESSAGE"
    - rm .git/hooks/pre-commit.sample
    - git commit -uno -m rate
    - git -c core.hooksPath=.githooks commit -m rate
    - git commit -m "Forbid --no-verify and HUSKY=0 git commit"
    - git commit -m -n
    - git push -n
    - git config core.hooksPath .githooks
    - HUSKY=0 npm ci && git commit -m rate
