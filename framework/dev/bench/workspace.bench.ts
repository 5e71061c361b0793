import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git } from "../../base/files/git.ts";
import { type Plan, planScenarios } from "../../project/plan.ts";
import { loadProject } from "../../project/project.ts";
import { selectScenarios } from "../../project/scenarios/selection.ts";
import { WorkspacePool } from "../../workspace/pool.ts";
import { measureInstalled } from "./installed-fixture.ts";
import { atMost, type Benchmark, figure, median, secondsOf } from "./measurement.ts";

const FILES = 20_000;
const FILES_IN_FOLDER = 10;
const ROUNDS = 5;

const pathOf = (number: number): string =>
  `src/${Math.floor(number / 400)}/${Math.floor(number / FILES_IN_FOLDER)}/file-${number}.ts`;

async function makeProject(root: string): Promise<void> {
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (let number = 0; number < FILES; number++) write(pathOf(number), `export const value = ${number};\n`.repeat(150));
  write("conduct.yaml", "fixture: .\n");
  for (const id of ["a", "b"]) write(`evals/${id}.yaml`, JSON.stringify({ id, prompt: "Go.", files: { [id]: id } }));
  await git(root, ["init", "--quiet"]);
  await git(root, ["-c", "core.bigFileThreshold=1", "add", "--all"]);
}

/** What a trial leaves behind: edited, new and deleted files, and a commit. */
async function work(root: string): Promise<void> {
  for (let number = 0; number < FILES; number += FILES / 10) appendFileSync(join(root, pathOf(number)), "// edited\n");
  writeFileSync(join(root, "src/new.ts"), "");
  rmSync(dirname(join(root, pathOf(FILES - 1))), { recursive: true });
  await git(root, ["commit", "--quiet", "--all", "--message=Work"]);
}

export default {
  title: `A workspace of ${FILES.toLocaleString("en")} tracked files, and one of a repository that has only Conduct installed`,
  async run(folder, options) {
    await makeProject(join(folder, "project"));
    const project = await loadProject(join(folder, "project"));
    const { plans } = await planScenarios(project, selectScenarios(project).scenarios);
    const pool = new WorkspacePool(project.root, folder, plans);
    let root = "";
    const reset = (index: number): Promise<number> =>
      secondsOf(async () => {
        const { workspace, layout, release } = await pool.lease(plans[index % 2] as Plan, new AbortController().signal);
        await workspace.reset(layout);
        root = workspace.root;
        release();
      });
    const first = await reset(0);
    const times: Record<"copy" | "same" | "other", number[]> = { copy: [], same: [], other: [] };
    for (let round = 0; round < ROUNDS; round++) {
      times.copy.push(await secondsOf(() => execFileSync("cp", ["-a", root, join(folder, `copy-${round}`)])));
      await work(root);
      times.same.push(await reset(round));
      await work(root);
      times.other.push(await reset(round + 1));
    }
    const copy = median(times.copy);
    return [
      figure("Laying the first one, with the run's copy and the commit", first, " s"),
      figure("Copying it with cp -a, median", copy, " s"),
      figure("Resetting it after a trial that committed, median", median(times.same), " s"),
      atMost("Resetting, against copying", median(times.same) / copy, 0.2, "x"),
      atMost("The same, for a scenario with other files", median(times.other) / copy, 0.2, "x"),
      ...(await measureInstalled(folder, options)),
    ];
  },
} satisfies Benchmark;
