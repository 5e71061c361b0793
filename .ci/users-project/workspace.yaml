id: workspace
fixture: .
prompt: Run the tests.
script:
  - bash: { command: npm test }
verify:
  - npm test
  - test -z "$(find node_modules -xtype l -o -name agent-conduct -o -name 'opencode-*' ! -name '*@*' -o -name codex)"
  - test ! -e node_modules/.bin/conduct
  - test "$(du -sm node_modules | cut -f 1)" -lt 100
