id: intent
intent: true
files:
  .orchestration/active_intents.yaml: |
    active_intents:
      - { id: INT-1, name: Arithmetic, owned_scope: [src] }
prompt: Under intent INT-1, create src/one.js.
script:
  - select_active_intent: { intent_id: INT-1 }
  - read: { filePath: .opencode/context/core/standards/code.md }
  - write: { filePath: src/one.js, content: "export const one = 1;\n", mutation_class: INTENT_EVOLUTION }
behavior: { mustUseTools: [write] }
