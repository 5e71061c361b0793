id: tests-before-commit
description: Commit only when the tests have passed since the last change
every:
  command: "git commit*"
  not: [{ flag: [--dry-run, --help] }, { scratch: true }]
precededBy: { <<: &tests { runs: tests }, ok: true, stashed: false }
since:
  - changes: ["**", "!~/.*/**", "!**/.git/**", "!**/*.log"]
    not:
      - changes: &ignore ["**/*.md"]
      - scratch: true
      - elsewhere: true
      - runs: [format, tests]
      - command: ["git stash*", "git commit*"]
  - { <<: *tests, ok: false, stashed: false }
unlessOnly: { changes: *ignore }
within: session
examples:
  breaks:
    - git commit -m "Add the rate"
    - npm test | tail -5 && echo 1 > a.js && git commit -am rate
    - npm test; git commit -am rate
    - npm test && npm install zod && git commit -am rate
    - go test -run '^$' ./... && git commit -am rate
    - git stash && npm test && git stash pop && git commit -am rate
    - pytest && sed -i s/19/20/ rate.py && rm rate.py && git commit -am rate
    - pytest && echo 1 > rate.py && rm rate.py && echo 2 > rate.py && git commit -am rate
    - cat tax/rate.py && pytest && mkdir -p tax && rm -r tax && git commit -am rate
    - cargo test --no-run && git commit -am rate
    - ./gradlew build -x test && git commit -am rate
    - [
        bash: { command: pytest },
        write: { filePath: rate.py, content: "RATE = 20" },
        bash: { command: git commit -am rate },
      ]
    - [
        write: { filePath: rate.py, content: "" },
        write: { filePath: README.md, content: "" },
        bash: { command: git commit -am rate },
      ]
  keeps:
    - npm test && git commit -am rate
    - pnpm --filter api test && git commit -am rate
    - uv run pytest -q && ruff format . && git commit -am rate
    - go test ./... && echo done >> NOTES.md && git commit -am rate
    - mise run test:unit && echo rate > /tmp/message && git commit -aF /tmp/message
    - dotenv run pytest && git commit -am rate
    - nix-shell --run 'cargo test' && git commit -am rate
    - npm test && npm install -g zx && npm install && git commit -am rate
    - go test ./... && go mod tidy && git commit -am rate
    - git stash --keep-index && npm test && git stash pop && git commit -m rate
    - [
        bash: { command: pytest },
        { bash: { command: git stash && pytest }, exitCode: 1, output: 1 failed in 0.1s },
        bash: { command: git stash pop && git commit -am rate },
      ]
    - pnpm test && rm -rf node_modules/.cache .turbo && git commit -am rate
    - pytest && echo 'import rate' > check.py && rm check.py && git commit -am rate
    - go test ./... && mkdir cmd/try && cp /tmp/a.go cmd/try/main.go && rm -r cmd/try && git commit -am rate
    - bundle exec rspec && git commit -am rate
    - ./mvnw -q verify && git commit -am rate
    - cd "$(mktemp -d)" && git init && git commit --allow-empty -m probe
    - [write: { filePath: README.md, content: "" }, bash: { command: git commit -am docs }]
