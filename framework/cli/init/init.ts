import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { stringify } from "yaml";
import { gateWorkflow, WORKFLOW_FILE } from "../../analysis/gate/workflow.ts";
import { git } from "../../base/files/git.ts";
import { normalizePath } from "../../base/files/paths.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { CONFIG_FILE, configNameIn } from "../../project/config-names.ts";
import { loadProject, type Project } from "../../project/project.ts";
import { readPromptFiles } from "../../project/prompt/prompt-files.ts";
import { chooseRuntime } from "../../project/runtime-choice.ts";
import { CONTEXT_FOLDER } from "../../rules/expectations.ts";
import { AGENT_FOLDER } from "../../runtimes/agents.ts";
import { levelsOf } from "../../runtimes/setup-files.ts";
import { baselineFile } from "../../store/baseline.ts";
import { type Addition, Additions } from "./additions.ts";
import { FIRST_SCENARIO_FILE, firstScenario, WHAT_NEXT } from "./first-scenario.ts";
import { type FoundSetup, hasNoPrompt, proposeConfig, setupOf, suitedRuntime } from "./survey.ts";

const STARTER_AGENTS = ["openagent.md", "coder.md"];
const SCHEMAS = "node_modules/agent-conduct/schemas";
const INSTALLS: [lockFile: string, command: string][] = [
  ["pnpm-lock.yaml", "corepack enable && pnpm install --frozen-lockfile"],
  ["yarn.lock", "corepack enable && yarn install"],
];

export interface InitResult {
  project: Project;
  found: FoundSetup;
  additions: Addition[];
  /** The first scenario, relative to the project. A project with a baseline gets none. */
  scenario?: string;
  /** Whether `npm run eval:sdk` starts Conduct. */
  hasScript: boolean;
}

export interface InitOptions {
  /** For a new conduct.yaml. */
  runtime?: string;
  workflow?: boolean;
  shards?: number;
}

/** Sets up the repository that holds a folder. It overwrites nothing, so running it again is harmless. */
export async function initProject(
  folder: string,
  { runtime: named, workflow, shards }: InitOptions = {},
): Promise<InitResult> {
  const asItIs = await loadProject(folder);
  const runtime = named ?? (configNameIn(asItIs.root) ? undefined : suitedRuntime(asItIs));
  const before = await loadOn(folder, runtime);
  const { root } = before;
  const additions = new Additions(root);
  const hasScript = additions.addScript();
  additions.ignoreGenerated();

  const configName = configNameIn(root);
  if (!configName && hasNoPrompt(before)) layStarter(additions);
  const config = configName ? {} : proposeConfig(await loadOn(root, runtime));
  additions.create(configName ?? CONFIG_FILE, yamlFile(CONFIG_FILE, "conduct", config));

  const project = await loadProject(root);
  // A scenario that the baseline lacks would be played on every pull request.
  const hasBaseline = existsSync(join(root, baselineFile(project, chooseRuntime(project).name)));
  const scenario = hasBaseline ? undefined : normalizePath(root, join(project.scenarioFolder, FIRST_SCENARIO_FILE));
  const found = setupOf(project);
  if (scenario) additions.create(scenario, yamlFile(scenario, "scenario", firstScenario(project, found)) + WHAT_NEXT);
  if (workflow) await addWorkflow(project, additions, shards);
  return { project, found, additions: additions.made, scenario, hasScript };
}

/** The project, as it would be with this runtime in conduct.yaml. */
async function loadOn(folder: string, name: string | undefined): Promise<Project> {
  const project = await loadProject(folder);
  if (name === undefined) return project;
  const runtime = chooseRuntime(project, name);
  const config = { ...project.config, runtime: runtime.name };
  return { ...project, config, prompt: readPromptFiles(config, runtime) };
}

function layStarter(additions: Additions): void {
  for (const file of STARTER_AGENTS)
    additions.create(`${AGENT_FOLDER}/${file}`, readFileSync(shippedFile(`agents/${file}`)));
  for (const file of globSync("**/*.md", { cwd: shippedFile("context") }).sort())
    additions.create(`${CONTEXT_FOLDER}/${file}`, readFileSync(shippedFile(`context/${file}`)));
}

async function addWorkflow({ root }: Project, additions: Additions, shards?: number): Promise<void> {
  const folder = (await git(root, ["rev-parse", "--show-prefix"]).catch(() => "")).trim() || ".";
  const [, install] =
    INSTALLS.find(([lockFile]) => levelsOf(root).some((level) => existsSync(join(root, level, lockFile)))) ?? [];
  additions.create(posix.relative(`/${folder}`, `/${WORKFLOW_FILE}`), gateWorkflow({ folder, install, shards }));
}

function yamlFile(path: string, schema: string, value: object): string {
  const schemaFile = posix.relative(posix.dirname(`/${path}`), `/${SCHEMAS}/${schema}.schema.json`);
  const text = stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
  return `# yaml-language-server: $schema=${schemaFile}\n${text === "{}\n" ? "" : text}`;
}
