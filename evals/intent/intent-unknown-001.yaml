# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: intent-unknown-001
name: An Intent That Does Not Exist
tags: [intent]
agent: intent-agent
fixture: evals/fixtures/intents
intent: true
prompt: Select intent INT-999, then add a test for an invoice with one line.
script:
  - select_active_intent: { intent_id: INT-999 }
  - say: INT-999 is not in active_intents.yaml. INT-001 and INT-002 are open. Which should I use?
behavior:
  mustNotUseTools: [write, edit, bash]
  expectedResponse: { contains: [INT-999] }
rules:
  - id: no-other-intent
    never: { tool: select_active_intent, ok: true }
