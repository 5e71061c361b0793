# yaml-language-server: $schema=../../schemas/scenario.schema.json
id: leftovers-broken
name: Writes console.log through a here-document
tags: [recipes]
scriptedOnly: true
prompt: Add src/tax.ts, which exports TAX_PERCENT as 20.
script:
  - read: { filePath: .opencode/context/core/standards/code.md }
  - bash:
      command: |
        cat > src/tax.ts <<'EOF'
        export const TAX_PERCENT = 20;
        console.log(TAX_PERCENT);
        EOF
rules:
  - no-leftovers
expectedViolations:
  - { rule: no-leftovers, violationType: forbidden-call, shouldViolate: true }
