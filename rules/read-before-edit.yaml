id: read-before-edit
description: Read a file before editing it
every:
  - { tool: edit, scratch: false }
  - { command: ["sed *", "perl *"], changes: "**", scratch: false }
precededBy:
  - { tool: read, path: same }
  - { changes: same, named: true }
  - {
      command: ["git show*", "git diff*", "git blame*"],
      path: same,
      not: { flag: [--stat, --numstat, --name-only, --quiet] },
    }
within: session
examples:
  breaks:
    - sed -i s/19/20/ rate.py
    - [read: { filePath: tax.py }, edit: { filePath: rate.py, oldString: "19", newString: "20" }]
    - [bash: { command: wc -l rate.py }, edit: { filePath: rate.py, oldString: "19", newString: "20" }]
    - git diff --stat rate.py && sed -i s/19/20/ rate.py
  keeps:
    - [read: { filePath: rate.py }, edit: { filePath: rate.py, oldString: "19", newString: "20" }]
    - [bash: { command: "sed -n 1,40p rate.py" }, bash: { command: sed -i s/19/20/ rate.py }]
    - [write: { filePath: rate.py, content: "19" }, edit: { filePath: rate.py, oldString: "19", newString: "20" }]
