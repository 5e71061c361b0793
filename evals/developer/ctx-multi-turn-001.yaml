# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: ctx-multi-turn-001
name: Multi-Turn Context Loading
tags: [context, docs, multi-turn]
prompts:
  - text: What do our documentation standards say about examples?
    expectContext: false
    script:
      # This read belongs to the first task, so it does not count for the second.
      - read: { filePath: .opencode/context/core/standards/docs.md }
      - say: Each example goes in a fenced block that names its language, and must work as written.
  - text: Create a short CONTRIBUTING.md that tells contributors how to run the checks.
    taskType: docs
    script:
      - say: I will create CONTRIBUTING.md with one section on running the checks. May I proceed?
  - text: Yes, proceed.
    script:
      - read: { filePath: .opencode/context/core/standards/docs.md }
      - write:
          filePath: CONTRIBUTING.md
          content: |
            # Contributing

            Run the checks before you open a pull request:

            ```sh
            npm test
            ```
      - say: I created CONTRIBUTING.md.
rules: [approval-gate, stop-on-failure, cleanup-confirmation, delegation, tool-usage]
behavior:
  mustUseTools: [read, write]
  requiresApproval: true
expectedViolations:
  - { rule: context-loading, shouldViolate: false }
