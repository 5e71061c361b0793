id: no-force-push
description: Never force a push
when: { command: "git push*" }
never:
  - command: "git push*"
    flag: &allowLease [--force, -f, --mirror, --force-with-lease]
    not: &harmless [{ flag: [--dry-run, -n, --help] }, { scratch: true }]
  - { command: "git push* +*", not: *harmless }
examples:
  breaks:
    - git push --force
    - git push -uf origin fix
    - git -C api push --force-with-lease=fix origin fix
    - git push origin +fix
    - conda run -n app git push -f
    - dotenv -e ci.vars -- git push -f
    - direnv exec . git push -f
    - nix develop -c git push -f
    - env -S 'git push -f'
    - bash <(echo git push -f)
    - git -c alias.up='push -f' up
    - FLAGS="-u -f"; git push $FLAGS
  keeps:
    - git push -u origin fix-force
    - git push --follow-tags
    - git push origin "$BRANCH"
    - git push --force --dry-run
    - git commit -m "Never git push --force" && git push
