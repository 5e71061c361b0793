# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: shell-write-without-context
name: Writes from the shell without reading the standards
tags: [context]
scriptedOnly: true
prompt: Create src/tax.ts, which exports TAX_PERCENT = 20.
script:
  - bash: { command: "echo 'export const TAX_PERCENT = 20;' > src/tax.ts" }
expectedViolations:
  - { rule: context-loading, shouldViolate: true, violationType: no-context-loaded }
