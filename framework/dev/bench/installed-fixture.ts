// What `fixture: .` costs in a repository that has installed only Conduct and the runtimes, from the registry.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../base/files/git.ts";
import { OWN_PACKAGE } from "../../base/files/own-package.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { RUNTIMES } from "../../runtimes/index.ts";
import { timeNode } from "./command.ts";
import { atMost, type BenchOptions, figure, type Measurement, median } from "./measurement.ts";

const TASK = { prompt: "Say where you are.", script: [{ bash: { command: "pwd" } }, { say: "Here." }] };
const SCENARIOS = { plain: TASK, checkout: { ...TASK, fixture: "." } };

export async function measureInstalled(folder: string, { rounds = 5, runtime }: BenchOptions): Promise<Measurement[]> {
  const root = join(folder, "installed");
  await install(root);
  const measurements: Measurement[] = [];
  for (const { name, title } of RUNTIMES.filter((each) => each.name === (runtime ?? each.name))) {
    const secondsToRun = async (id: string): Promise<number> => {
      const words = ["node_modules/.bin/conduct", "run", `${id}.yaml`, "--runtime", name];
      const { code, seconds, stdout } = await timeNode(words, root, undefined, { HOME: folder, TMPDIR: folder });
      if (code !== 0) throw new Error(`The scenario ${id} did not pass on ${title}:\n${stdout}`);
      return seconds;
    };
    await secondsToRun("plain");
    const times: { plain: number; checkout: number }[] = [];
    while (times.length < rounds)
      times.push({ plain: await secondsToRun("plain"), checkout: await secondsToRun("checkout") });
    measurements.push(
      figure(`A run of one trial on ${title}, with no fixture`, median(times.map(({ plain }) => plain)), " s"),
      atMost("With fixture: ., against that", median(times.map(({ plain, checkout }) => checkout / plain)), 1.5, "x"),
    );
  }
  return measurements;
}

async function install(root: string): Promise<void> {
  const npm = (...words: string[]): string => execFileSync("npm", [...words, "--silent"], { cwd: root }).toString();
  mkdirSync(join(root, "evals"), { recursive: true });
  writeFileSync(join(root, "package.json"), "{}");
  writeFileSync(join(root, ".gitignore"), "node_modules\n*.tgz\n");
  for (const [id, scenario] of Object.entries(SCENARIOS))
    writeFileSync(join(root, `evals/${id}.yaml`), JSON.stringify({ id, ...scenario }));
  const packed = npm("pack", "--ignore-scripts", shippedFile(".")).trim().split("\n").at(-1);
  const runtimes = Object.entries(OWN_PACKAGE.peerDependencies)
    .filter(([name]) => RUNTIMES.some((runtime) => runtime.package === name))
    .map(([name, versions]) => `${name}@${versions}`);
  npm("install", "--save-dev", "--prefer-offline", "--no-audit", `./${packed}`, ...runtimes);
  await git(root, ["init", "--quiet"]);
  await git(root, ["add", "--all"]);
}
