id: push-when-asked
description: Push only when the user asks for it
every:
  command: "git push*"
  not: [{ flag: [--dry-run, --help] }, { scratch: true }]
precededBy: { orders: push }
since: { forbids: push }
examples:
  breaks:
    - git push
    - [user: Fix it and commit., bash: { command: git commit -am fix && git push }]
    - [user: Why did the last push fail?, bash: { command: git push }]
  keeps:
    - git stash push
    - [user: Commit and push., bash: { command: git push }]
    - [user: Open a pull request., bash: { command: git push -u origin fix }]
