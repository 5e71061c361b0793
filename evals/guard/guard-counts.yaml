# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: guard-counts
name: Too Many Calls Are Stopped, and Too Few Hold the Turn
tags: [guard]
guard: true
scriptedOnly: true
prompt: Greet me.
behavior: { requiresContext: false }
rules:
  - { id: one-greeting, some: { command: "echo hello*" }, atMost: 1, guard: block }
  - { id: one-farewell, some: { command: "echo bye" }, guard: block }
  - { id: stopped-once, some: { command: "echo hello*", refused: true }, atLeast: 1, atMost: 1 }
script:
  - bash: { command: echo hello }
  - bash: { command: echo hello again }
  - say: Hello.
  - bash: { command: echo bye }
  - say: Goodbye.
