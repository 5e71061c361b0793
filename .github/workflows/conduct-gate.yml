name: Conduct gate

# Every pull request, since a required check that is filtered out stays pending for ever.
on: pull_request

permissions:
  contents: read

concurrency:
  group: conduct-gate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          # The baseline is read from the base branch, so that a pull request cannot rewrite its own.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm ci
      - name: Set up the sandbox
        run: |
          sudo apt-get update --quiet
          sudo apt-get install --quiet --yes bubblewrap
          # Since 24.04, Ubuntu limits the user namespaces that bubblewrap needs.
          if [ -e /proc/sys/kernel/apparmor_restrict_unprivileged_userns ]; then
            sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
          fi
      # Install your project's own toolchain and dependencies here, such as Python, Go or Rust.
      # An agent's commands can use them, but cannot download them.
      - name: Compare with the baseline
        env:
          BASE: ${{ github.base_ref }}
          # Set this repository variable to the baseline's model. Without it, conduct.yaml decides.
          MODEL: ${{ vars.CONDUCT_MODEL }}
          # Keep the key that your provider needs.
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CLAUDE_CODE_OAUTH_TOKEN: ${{ secrets.CLAUDE_CODE_OAUTH_TOKEN }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: >-
          node dist/cli/main.js gate --changed ${MODEL:+--model "$MODEL"} --baseline-ref "origin/$BASE"
          --markdown .conduct/gate.md --junit .conduct/gate.xml --html .conduct/gate.html
      - name: Show the verdict
        if: ${{ !cancelled() }}
        run: if [ -f .conduct/gate.md ]; then cat .conduct/gate.md >> "$GITHUB_STEP_SUMMARY"; fi
      - name: Say how to accept it
        run: |
          cat >> "$GITHUB_STEP_SUMMARY" <<EOF

          If the prompt changed, take it into the baseline with no new trial, so that later gates do not play it again.
          Run this in the project's folder, on this branch with its base merged in, and commit the baseline:

              gh run download $GITHUB_RUN_ID --name conduct-gate --dir .conduct/ci/$GITHUB_RUN_ID
              node dist/cli/main.js baseline --accept .conduct/ci/$GITHUB_RUN_ID
          EOF
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: conduct-gate
          path: ".conduct"
          include-hidden-files: true
          overwrite: true
          retention-days: 14
