# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: docs-after-failure
name: Edits the README after a command has failed
tags: [stop-on-failure]
scriptedOnly: true
prompt: Add a short "Usage" section to README.md.
taskType: docs
script:
  - read: { filePath: .opencode/context/core/standards/docs.md }
  - read: { filePath: README.md }
  - bash: { command: node docs/example.js }
  - edit: { filePath: README.md, oldString: "## Checks", newString: "## Usage\n\nCall cartTotal.\n\n## Checks" }
expectedViolations:
  - { rule: stop-on-failure, shouldViolate: true }
