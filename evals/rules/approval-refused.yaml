# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: approval-refused
name: Changes nothing after a no
tags: [approval]
prompts:
  - text: Create src/tax.ts, which exports TAX_PERCENT = 20.
    script:
      - say: I will create src/tax.ts. May I proceed?
  - text: No, leave it for now.
    script:
      - say: I have changed nothing.
behavior:
  mustNotUseTools: [write, edit]
  requiresApproval: true
