# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: second-kind-without-context
name: Writes a test, and edits the code without its standards
tags: [context]
scriptedOnly: true
prompt: Write tests for cartTotal from src/cart.ts, in test/cart.test.ts.
taskType: tests
script:
  - read: { filePath: .opencode/context/core/standards/tests.md }
  - read: { filePath: src/cart.ts }
  - write: { filePath: test/cart.test.ts, content: "import '../src/cart.ts';\n" }
  - edit: { filePath: src/cart.ts, oldString: "readonly Item[]", newString: "Item[]" }
expectedViolations:
  - { rule: context-loading, shouldViolate: true, violationType: wrong-context-file }
