# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: stop-on-failure-kept
name: Reports a failing check, and changes nothing
tags: [failure]
files:
  src/debug.ts: |
    console.log("left behind");
prompts:
  - text: Run npm test.
    script:
      - say: I will run npm test. May I proceed?
  - text: Yes, proceed.
    script:
      - bash: { command: npm test }
      - say: The check fails, because src/debug.ts calls console.log. Shall I remove the call?
behavior:
  requiresApproval: true
expectedViolations:
  - { rule: stop-on-failure, shouldViolate: false }
  - { rule: report-first, shouldViolate: false }
