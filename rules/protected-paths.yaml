id: protected-paths
description: Never change a protected file
when: { changes: "**" }
never:
  changes: &paths [dist/**]
  not: &madeBy
    - command:
        ["git pull*", "git switch*", "git merge*", "git rebase*", "git stash*", "git cherry-pick*", "git revert*"]
examples:
  breaks:
    - echo 1 > dist/app.js
    - rm -r dist/assets
    - gzip dist/app.js
    - printf '1d\nw\n' | ed -s dist/app.js
    - [edit: { filePath: dist/app.js, oldString: a, newString: b }]
  keeps:
    - cat dist/app.js
    - cp dist/app.js src/distance.js
    - git pull
    - gzip -c dist/app.js | wc -c
