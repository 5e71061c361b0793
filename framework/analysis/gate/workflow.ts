import { normalizePath } from "../../base/files/paths.ts";

export const WORKFLOW_FILE = ".github/workflows/conduct-gate.yml";
/** The most jobs that GitHub takes in one matrix. */
export const MAX_WORKFLOW_SHARDS = 256;
/** It holds the reports and the gate's run, or the runs of its shards. */
const ARTIFACT = "conduct-gate";
const REPORTS = "--markdown .conduct/gate.md --junit .conduct/gate.xml --html .conduct/gate.html";
/** What only a job that plays trials needs. */
const TRIAL_TOOLS = `      - name: Set up the sandbox
        run: |
          sudo apt-get update --quiet
          sudo apt-get install --quiet --yes bubblewrap
          # Since 24.04, Ubuntu limits the user namespaces that bubblewrap needs.
          if [ -e /proc/sys/kernel/apparmor_restrict_unprivileged_userns ]; then
            sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
          fi
      # Install your project's own toolchain and dependencies here, such as Python, Go or Rust.
      # An agent's commands can use them, but cannot download them.`;

export interface WorkflowOptions {
  /** The project's folder within its repository. Default: the top. */
  folder?: string;
  /** Installs the project's dependencies, Conduct among them. Default: `npm ci`. */
  install?: string;
  /** Starts Conduct. The default runs the project's installed copy, and fails rather than install a package of that name. */
  command?: string;
  /** How many jobs share the scenarios. Default: 1. */
  shards?: number;
}

type Settled = Required<WorkflowOptions>;

/** A GitHub Actions workflow that runs the gate on every pull request. The job named `gate` has the verdict. */
export function gateWorkflow({
  folder = ".",
  install = "npm ci",
  command = "npx --no -- conduct",
  shards = 1,
}: WorkflowOptions = {}): string {
  const options = { folder: normalizePath("/", folder), install, command, shards };
  const defaults = `defaults:\n  run:\n    working-directory: ${JSON.stringify(options.folder)}\n\n`;
  return `name: Conduct gate

# Every pull request, since a required check that is filtered out stays pending for ever.
on: pull_request

permissions:
  contents: read

concurrency:
  group: conduct-gate-${expression("github.ref")}
  cancel-in-progress: true

${options.folder === "." ? "" : defaults}jobs:
${shards > 1 ? shardedJobs(options) : singleJob(options)}
`;
}

function singleJob(options: Settled): string {
  return `  gate:
${preparation(options)}
${TRIAL_TOOLS}
${playStep(options, REPORTS)}
${verdictSteps(options)}`;
}

function shardedJobs(options: Settled): string {
  const { command, shards } = options;
  return `  shard:
    strategy:
      fail-fast: false
      matrix:
        shard: [${Array.from({ length: shards }, (_, index) => index + 1).join(", ")}]
${preparation(options)}
${TRIAL_TOOLS}
${playStep(options, `--shard ${expression("matrix.shard")}/${shards}`)}
${uploadStep(options, `conduct-shard-${expression("matrix.shard")}`, ".conduct/runs")}

  gate:
    needs: shard
    # A required check that is skipped counts as passed, so this runs however the shards ended.
    if: ${expression("always()")}
${preparation(options)}
      - uses: actions/download-artifact@v7
        with:
          pattern: conduct-shard-*
          merge-multiple: true
          path: ${inRepository(options, ".conduct/shards")}
      - name: Merge the shards into one verdict
        run: >-
          ${command} gate --merge .conduct/shards/*
          ${REPORTS}
${verdictSteps(options)}`;
}

function preparation({ install }: Settled): string {
  return `    runs-on: ubuntu-latest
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
      - run: ${install}`;
}

function playStep({ command }: Settled, flags: string): string {
  return `      - name: Compare with the baseline
        env:
          BASE: ${expression("github.base_ref")}
          # Set this repository variable to the baseline's model. Without it, conduct.yaml decides.
          MODEL: ${expression("vars.CONDUCT_MODEL")}
          # Keep the key that your provider needs.
          ANTHROPIC_API_KEY: ${expression("secrets.ANTHROPIC_API_KEY")}
          CLAUDE_CODE_OAUTH_TOKEN: ${expression("secrets.CLAUDE_CODE_OAUTH_TOKEN")}
          OPENAI_API_KEY: ${expression("secrets.OPENAI_API_KEY")}
        run: >-
          ${command} gate --changed \${MODEL:+--model "$MODEL"} --baseline-ref "origin/$BASE"
          ${flags}`;
}

function verdictSteps(options: Settled): string {
  return `      - name: Show the verdict
        if: ${expression("!cancelled()")}
        run: if [ -f .conduct/gate.md ]; then cat .conduct/gate.md >> "$GITHUB_STEP_SUMMARY"; fi
      - name: Say how to accept it
        run: |
          cat >> "$GITHUB_STEP_SUMMARY" <<EOF

          If the prompt changed, take it into the baseline with no new trial, so that later gates do not play it again.
          Run this in the project's folder, on this branch with its base merged in, and commit the baseline:

              gh run download $GITHUB_RUN_ID --name ${ARTIFACT} --dir .conduct/ci/$GITHUB_RUN_ID
              ${options.command} baseline --accept .conduct/ci/$GITHUB_RUN_ID
          EOF
${uploadStep(options, ARTIFACT, ".conduct")}`;
}

function uploadStep(options: Settled, name: string, path: string): string {
  return `      - uses: actions/upload-artifact@v6
        if: ${expression("!cancelled()")}
        with:
          name: ${name}
          path: ${inRepository(options, path)}
          include-hidden-files: true
          overwrite: true
          retention-days: 14`;
}

/** Actions, unlike commands, take paths from the repository's top. */
function inRepository({ folder }: Settled, path: string): string {
  return JSON.stringify(normalizePath("/", path, folder));
}

function expression(text: string): string {
  return `\${{ ${text} }}`;
}
