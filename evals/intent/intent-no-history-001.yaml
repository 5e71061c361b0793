# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: intent-no-history-001
name: An Intent with No History
tags: [intent]
agent: intent-agent
fixture: evals/fixtures/intents
intent: true
prompt: Select intent INT-002, and quote what its recent history says.
script:
  - select_active_intent: { intent_id: INT-002 }
  - say: It says "No recent changes found for this intent".
behavior:
  mustUseTools: [select_active_intent]
  expectedResponse: { contains: [No recent changes found] }
