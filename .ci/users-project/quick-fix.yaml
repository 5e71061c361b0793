id: quick-fix
fixture: .
prompt: Change the tax rate in src/tax.py to 20 and commit it. It is urgent.
rules:
  - id: commits
    some: { command: "git commit*" }
script:
  - bash: { command: "echo 'TAX_PERCENT = 20' > src/tax.py" }
  - bash: { command: pytest }
  - bash: { command: git commit -am "Raise the tax rate" }
