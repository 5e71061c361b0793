// On the real packages of this checkout, as npm hoists them. .ci/installed tries whole installs, by pnpm and yarn too.
import { existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { git } from "../base/files/git.ts";
import { shippedFile } from "../base/files/shipped.ts";
import { TestProject } from "../dev/testing/project.ts";
import { readInstalled } from "./installed.ts";

const CONDUCTS = ["agent-conduct", "opencode-ai", "@opencode-ai/sdk", "ajv", "fast-uri", "jiti", "picomatch", "yaml"];
const OTHERS = ["preact", "ajv-formats"];
const DEVELOPMENT = { "agent-conduct": "*", "opencode-ai": "*" };

/** The packages and programs that a workspace gets. A link out of the repository is read as a copy. */
async function laid(manifest, files = {}, others = []) {
  const project = new TestProject({
    "package.json": JSON.stringify({ ...manifest, devDependencies: { ...DEVELOPMENT, ...manifest.devDependencies } }),
    ...files,
  });
  await git(project.root, ["init", "--quiet"]);
  await git(project.root, ["add", "--all"]);
  const link = (target, path) => {
    mkdirSync(dirname(project.path(`node_modules/${path}`)), { recursive: true });
    symlinkSync(target, project.path(`node_modules/${path}`));
  };
  for (const name of ["package.json", "schemas"]) link(shippedFile(name), `agent-conduct/${name}`);
  for (const name of [...CONDUCTS.slice(1), ...others]) link(shippedFile(`node_modules/${name}`), name);
  for (const name of readdirSync(shippedFile("node_modules/.bin"))) {
    const target = readlinkSync(shippedFile(`node_modules/.bin/${name}`));
    if (existsSync(join(project.path("node_modules"), target.slice(3)))) link(target, `.bin/${name}`);
  }
  const paths = [...(await readInstalled(project.root)).layout.keys()];
  const isLaid = (name) => paths.some((path) => path.startsWith(`node_modules/${name}/`));
  const programs = paths.flatMap((path) => /^node_modules\/(\.bin\/.*)/.exec(path)?.[1] ?? []);
  return [...[...CONDUCTS, ...OTHERS].filter(isLaid), ...programs];
}

test.each([
  ["nothing else", {}, {}, [], []],
  ["a package of its own", { devDependencies: { preact: "*" } }, {}, ["preact"], ["preact"]],
  ["one of Conduct's packages", { devDependencies: { yaml: "*" } }, {}, [], ["yaml", ".bin/yaml"]],
  ["one under another name", { dependencies: { yml: "npm:yaml@2" } }, {}, [], ["yaml", ".bin/yaml"]],
  ["one through an unlisted package", {}, {}, ["ajv-formats"], ["ajv", "fast-uri", "ajv-formats"]],
  ["a runtime at run time", { dependencies: { "opencode-ai": "*" } }, {}, [], ["opencode-ai", ".bin/opencode"]],
  ["one in a workspace", {}, { "web/package.json": '{ "dependencies": { "picomatch": "*" } }' }, [], ["picomatch"]],
  ["one that it only imports", {}, { "a.ts": "import { a } from '@opencode-ai/sdk/v2';" }, [], ["@opencode-ai/sdk"]],
  ["one that it only speaks of", {}, { "a.ts": 'const format = "yaml";', "a.md": 'require("yaml")' }, [], []],
])("a project that uses %s", async (_, manifest, files, others, expected) => {
  expect(await laid(manifest, files, others)).toEqual(expected);
});

test("a project that imports Conduct has it, without the runtime", async () => {
  const packages = await laid({}, { "agent.test.ts": 'import "agent-conduct/vitest";' });
  expect(CONDUCTS.filter((name) => !packages.includes(name))).toEqual(["opencode-ai"]);
});
