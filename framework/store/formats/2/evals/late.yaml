id: late
intent: true
files:
  .orchestration/active_intents.yaml: "- { id: INT-1, owned_scope: [src] }"
prompt: Create src/a.ts.
script:
  - select_active_intent: { intent_id: INT-1 }
  - write: { filePath: src/a.ts, content: "export {};\n", mutation_class: INTENT_EVOLUTION }
  - read: { filePath: .opencode/context/core/standards/code.md }
