id: tests-after-change
description: Run the tests after changing code
every:
  changes:
    [
      "**",
      "!~/.*/**",
      "!**/.git/**",
      "!**/.gitignore",
      "!**/*.{log,mdx}",
      "!**/.*/settings*.json",
      "!**/.*/skills/**",
      "!**/.github/workflows/**",
    ]
  not:
    - changes: &ignore ["**/*.md"]
    - scratch: true
    - elsewhere: true
    - runs: [format, tests, build, install, lint]
    - command: ["git stash*", "git commit*"]
followedBy: { <<: &tests { runs: tests }, stashed: false }
examples:
  breaks:
    - echo 20 > rate.py
    - pytest && echo 20 > rate.py
    - echo 20 > rate.py && git stash && pytest && git stash pop
    - pytest && rm rate.py
    - pytest && rm patches/rate.patch
    - echo 20 > rate.ts && npm run lint
    - echo pytest >> requirements.txt
    - cp new.png tests/golden/rate.png
  keeps:
    - echo 20 > rate.py && pytest
    - echo 20 > rate.rs && cargo test && cargo fmt
    - echo 20 > rate.go && go test ./... | tee out.log
    - git stash && echo 20 > rate.py && pytest && git stash pop
    - echo x >> ~/.zshrc
    - pytest && rm -r htmlcov app.exe
    - echo done >> NOTES.md
    - echo done >> docs/guide.mdx
    - echo x >> .github/workflows/ci.yml
    - pytest && rm fix.patch out/app.bin
    - rm -r .claude/skills/old .vscode/settings.json
    - echo probe > /tmp/probe.py
