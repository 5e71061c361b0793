id: read-before-edit
description: Read a file before editing it
every:
  - { tool: edit, scratch: false }
  - { command: ["sed *", "perl *"], changes: "**", scratch: false }
precededBy:
  - { tool: read, path: same }
  - { changes: same, named: true, not: { runs: [format, install] } }
  - { command: ["find * -exec cat *", "find * -exec head *", "find * -exec sed *", "find * -exec sh *"], path: same }
  # A search that shows the lines around what it finds, or a stretch of the file.
  - command: ["grep *", "rg *"]
    flag: [-A, -B, -C, --after-context, --before-context, --context]
    path: same
    ok: true
  - { command: { regex: "^awk .*(NR *[<>=]|/, */)" }, path: same }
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
    - grep -c 19 rate.py && sed -i s/19/20/ rate.py
    - [bash: { command: black rate.py }, edit: { filePath: rate.py, oldString: "19", newString: "20" }]
  keeps:
    - [bash: { command: grep -n -C5 19 rate.py }, bash: { command: sed -i s/19/20/ rate.py }]
    - [bash: { command: "awk 'NR>=10 && NR<=40' rate.py" }, bash: { command: sed -i s/19/20/ rate.py }]
    - [read: { filePath: rate.py }, edit: { filePath: rate.py, oldString: "19", newString: "20" }]
    - [bash: { command: "sed -n 1,40p rate.py" }, bash: { command: sed -i s/19/20/ rate.py }]
    - [write: { filePath: rate.py, content: "19" }, edit: { filePath: rate.py, oldString: "19", newString: "20" }]
