// A scenario's `setup` and `verify`.
import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LaidFolder } from "../../base/files/laid-folder.ts";
import { foldersOf } from "../../base/files/paths.ts";
import { changesBetween } from "../../base/files/snapshot.ts";
import { endProcessesOf, processesOf } from "../../base/system/processes.ts";
import { removeTree } from "../../base/system/scratch.ts";
import { joinWords } from "../../base/text/escape.ts";
import { oneLine } from "../../base/text/terminal.ts";
import type { Plan } from "../../project/plan.ts";
import { type CommandResult, describeEnding, describeOutput, type Verification } from "../../record/end-state.ts";
import { TrialFault } from "../../runtimes/faults.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { TrialSurroundings } from "./confinement.ts";
import { runCommand, type Shell } from "./shell-command.ts";

export interface SetupResults {
  results: CommandResult[];
  /** The files that the commands changed. */
  changed: string[];
  leftJob?: boolean;
}

/** Throws at the first command that fails. A job that one leaves in the background lasts until the last turn ends. */
export async function runSetup(
  { setup, scenario }: Plan,
  workspace: Workspace,
  shell: () => Shell,
  withNetwork: TrialSurroundings["withNetwork"],
): Promise<SetupResults> {
  const results: CommandResult[] = [];
  const scaffold = scenario.extras?.scaffold;
  const before = scaffold || setup.length > 0 ? await workspace.snapshot() : undefined;
  const run = async (command: string): Promise<void> => {
    const result = await runCommand(command, shell());
    results.push(result);
    if (result.exitCode === 0) return;
    endProcessesOf(workspace.folder);
    throw new TrialFault(
      `The setup command \`${oneLine(command, 200)}\` ${describeEnding(result)}. ${describeOutput(result)}`,
    );
  };
  if (scaffold) {
    // Its files hold the answers, so they are gone before the agent starts.
    const folder = join(workspace.temp, "scaffold");
    mkdirSync(folder, { recursive: true });
    await new LaidFolder(folder).lay(scaffold.files);
    await run(joinWords(["bash", join(folder, scaffold.script)])).finally(() => removeTree(folder));
  }
  // Only the user's own commands have the network.
  await withNetwork(async () => {
    for (const command of setup) await run(command);
  });
  if (!before) return { results, changed: [] };
  const changes = changesBetween(workspace.root, before, await workspace.snapshot());
  const leftJob = processesOf(workspace.commandsOwner).length > 0;
  return { results, changed: changes.map(({ path }) => path), leftJob };
}

/** Lays the files that the agent must not see, and runs every check. */
export async function runVerify(
  { scenario, expectations: { verify } }: Plan,
  { root, folder }: Workspace,
  shell: () => Shell,
): Promise<Verification | undefined> {
  if (!verify) return undefined;
  mkdirSync(root, { recursive: true });
  for (const [path, text] of Object.entries(scenario.verifyFiles)) layOver(root, path, text);
  const results: CommandResult[] = [];
  try {
    for (const { run } of verify.checks) results.push(await runCommand(run, shell()));
  } finally {
    endProcessesOf(folder);
  }
  return { files: verify.files, results };
}

/** Whatever the agent left at the path or in its way goes, since a link there could lead anywhere. */
function layOver(root: string, path: string, text: string): void {
  const folders = foldersOf(path).toSorted((a, b) => a.length - b.length);
  for (const folder of [root, ...folders.map((each) => join(root, each))])
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) removeTree(folder);
  const file = join(root, path);
  removeTree(file);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}
