// `conduct init --intents`: the files that turn the gatekeeper on.

import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { InputError } from "../../base/input/problem.ts";
import { joinWords } from "../../base/text/escape.ts";
import { INTENTS_FILE, LEDGER_FILE, ORCHESTRATION } from "../../intent/folder.ts";
import { Repository } from "../../intent/git/repository.ts";
import { readIntents } from "../../intent/intents-file.ts";
import type { IntentOptions } from "../../intent/options.ts";
import type { Project } from "../../project/project.ts";
import type { ChosenRuntime } from "../../project/runtime-choice.ts";
import { type Addition, Additions } from "./additions.ts";
import { PACKAGE, packagePlace, runtimesToSetUp, settingsOfEach } from "./hooks.ts";

const BUILD_OUTPUT = ["dist", "build", "out", "target", "coverage", ".next"];
const MAX_FOLDERS = 12;
const VERIFY = "trace verify --staged";

export interface IntentSetup {
  additions: Addition[];
  runtimes: ChosenRuntime[];
  /** The path from the project to Conduct's package. */
  installedAt: string;
}

/** Sets up `runtime`, or else every runtime that the project has. It overwrites nothing. */
export async function initIntents(
  project: Project,
  { runtime, gitHook }: { runtime?: string; gitHook?: boolean },
): Promise<IntentSetup> {
  const { root } = project;
  const repository = new Repository(root);
  if (gitHook && !repository.gitFolder) throw new InputError("--git-hook needs a git repository. Run git init first.");
  if (existsSync(join(root, INTENTS_FILE))) readIntents(root);
  const runtimes = runtimesToSetUp(project, runtime);
  const installedAt = packagePlace(root) ?? PACKAGE;
  const output = await repository.ignored(BUILD_OUTPUT.map((folder) => `${folder}/`));
  const options: IntentOptions = {
    looking: "free",
    ...(output.size > 0 && { alwaysAllow: [...output].map((folder) => `${folder}**`) }),
  };

  const additions = new Additions(root);
  const settings = settingsOfEach(runtimes, ({ intents }) =>
    intents.settings({ read: (file) => additions.read(file), options, installedAt }),
  ).flat();
  additions.create(INTENTS_FILE, firstIntents(await sourceFolders(repository)));
  for (const { file, text, adds } of settings) additions.extend(file, text, `has ${adds}`);
  additions.addLine(
    ".gitattributes",
    `${LEDGER_FILE} merge=union`,
    /^[^#\n]*agent_trace\.jsonl.*\smerge=/m,
    "merges the ledger by union",
  );
  if (gitHook) await addGitHook(repository, additions, installedAt);
  return { additions: additions.made, runtimes, installedAt };
}

async function sourceFolders(repository: Repository): Promise<string[]> {
  const folders = readdirSync(repository.root, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() && /^\w[\w.-]*$/.test(entry.name) && entry.name !== "node_modules" ? `${entry.name}/` : [],
  );
  const ignored = await repository.ignored(folders);
  return folders.filter((folder) => !ignored.has(folder));
}

function firstIntents(folders: string[]): string {
  const scope = folders.length > MAX_FOLDERS ? [""] : folders.length > 0 ? folders : ["src/"];
  return `# An agent selects one of these before it changes anything, and may then change only its owned_scope.
active_intents:
  - id: INT-001
    name: First piece of work
    status: IN_PROGRESS
    # Files, folders or globs. One that starts with ! takes away, and needs quotes: "!src/keys"
    owned_scope:
${scope.map((folder) => `      - "${folder}**"\n`).join("")}    constraints: []
    acceptance_criteria: []
`;
}

async function addGitHook(repository: Repository, additions: Additions, installedAt: string): Promise<void> {
  const { root, prefix } = repository;
  const path = (await repository.run(["rev-parse", "--git-path", "hooks/pre-commit"])).trim();
  const file = posix.isAbsolute(path) ? posix.relative(root, path) : path;
  const present = additions.read(file);
  const folder = joinWords([`./${prefix}`]);
  if (present !== undefined) {
    const line = `(cd ${folder} && npx --no conduct ${VERIFY}) || exit 1`;
    additions.made.push({
      file,
      action: "kept",
      note: present.includes(VERIFY) ? undefined : `add this line to it: ${line}`,
    });
    return;
  }
  additions.create(
    file,
    `#!/bin/sh
# Stops a commit that holds a change which the ledger lacks, or an agent's change out of scope.
conduct=${joinWords([posix.join(prefix, installedAt, "dist/cli/main.js")])}
# A linked worktree may have no packages of its own.
if [ -f "$conduct" ]; then top=$PWD; else top=$(cd "$(git rev-parse --git-common-dir)/.." && pwd); fi
[ -d ${folder}${ORCHESTRATION} ] || exit 0
cd ${folder} && exec node "$top/$conduct" ${VERIFY}
`,
  );
  chmodSync(join(root, file), 0o755);
}
