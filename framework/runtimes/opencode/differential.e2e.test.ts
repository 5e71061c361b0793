// The same projects are played in Conduct and in plain OpenCode, and the model must be sent the same requests.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { createOpencodeClient } from "@opencode-ai/sdk/v2/client";
import { rgPath } from "@vscode/ripgrep";
import { expect, onTestFinished, test } from "vitest";
import { shippedFile } from "../../base/files/shipped.ts";
import { freePort } from "../../base/system/loopback.ts";
import { NO_MODEL_LIST, scenarios, TestProject } from "../../dev/testing/project.ts";
import { calling, STAND_IN_MODEL, standIn } from "../../dev/testing/stand-in.ts";
import { installedMarkers, opencodeBinary } from "./installation.ts";

const skill = (name) => `---\nname: ${name}\ndescription: All about ${name}\n---\nSteps of ${name}.\n`;
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [join(folder, path), text]));

const EVERYTHING = {
  "CLAUDE.md": "\ufeffBe brief.\r\n",
  "svc/AGENTS.md": "Use cents.\n",
  "svc/a.ts": "a\n",
  "docs/rules/naming.md": "Name things well.\n",
  "docs/release.md": "Tag it.\n",
  "prompts/reviewer.txt": "Reviews a change",
  ".claude/skills/invoices/SKILL.md": skill("invoices"),
  ".claude/skills/invoices/reference.md": "Rates.\n",
  ".agents/skills/refunds/SKILL.md": skill("refunds"),
  "kit/taxes/SKILL.md": skill("taxes"),
  ".opencode/commands/ship.md": "Ship $1 as !`echo stable`. Follow @docs/release.md\n",
  ".opencode/agents/helper.md": "---\nmode: subagent\ndescription: Helps\n---\nHelp.\n",
  ".opencode/tools/rate.ts": `import { tool } from "@opencode-ai/plugin";
    import { RATE } from "../../lib/rate";
    export default tool({ description: "Gives the rate", args: { year: tool.schema.number().optional() }, execute: async () => RATE });`,
  "lib/rate.ts": 'import { parse } from "smol-toml";\nexport const RATE = parse(`rate = "20%"`).rate;\n',
  "package.json": "{}",
  ".gitignore": "node_modules\n",
  ...under(".opencode", installedMarkers()),
  "opencode.jsonc": JSON.stringify({
    instructions: ["docs/rules/*.md"],
    skills: { paths: ["kit"] },
    agent: { reviewer: { mode: "subagent", description: "{file:prompts/reviewer.txt}" } },
    formatter: { upper: { command: ["sh", "-c", 'echo FORMATTED > "$0"', "$FILE"], extensions: [".txt"] } },
  }),
};
const MONOREPO = {
  "AGENTS.md": "The rules of the whole.\n",
  ".agents/skills/refunds/SKILL.md": skill("refunds"),
  "opencode.json": JSON.stringify({ instructions: ["docs/*.md"] }),
  "docs/naming.md": "Name things well.\n",
  "packages/web/AGENTS.md": "The rules of the web.\n",
  "packages/web/CLAUDE.md": "Passed over.\n",
  "packages/web/svc/AGENTS.md": "Use cents.\n",
  "packages/web/svc/a.ts": "a\n",
};

const loading = (name) => calling("skill", { name });
const reading = (filePath) => calling("read", { filePath });
const STEPS = {
  "Use it all.": [
    reading("svc/a.ts"),
    ...["invoices", "refunds", "taxes"].map(loading),
    calling("rate", {}),
    calling("write", { filePath: "note.txt", content: "plain\n" }),
    reading("note.txt"),
  ],
  "Use the package.": [reading("svc/a.ts"), loading("refunds")],
};
const ON_EVERYTHING = {
  files: EVERYTHING,
  folder: ".",
  prompts: ["Use it all.", "/ship 1.2", "/api is down"],
  reached: [
    "Be brief",
    "Use cents",
    "Name things",
    "Steps of taxes",
    "20%",
    "FORMATTED",
    "Ship 1.2 as stable",
    "Tag it",
  ],
};

test.each([
  { name: "a whole set-up, with no fixture", ...ON_EVERYTHING, start: { files: { "svc/a.ts": "a\n" } } },
  { name: "a whole set-up, under `fixture: .`", ...ON_EVERYTHING, start: { fixture: "." } },
  {
    name: "a package of a monorepo",
    files: MONOREPO,
    folder: "packages/web",
    prompts: ["Use the package."],
    start: { fixture: "." },
    reached: ["of the whole", "of the web", "Name things", "Use cents", "Steps of refunds"],
  },
])("$name", async ({ files, folder, prompts, start, reached }) => {
  const model = await standIn(({ turns, step }) => STEPS[turns[0]]?.[step] ?? { say: "Done." });
  const played = Object.fromEntries(prompts.map((prompt, index) => [`s${index}`, { prompt, ...start }]));
  const project = new TestProject({
    ...files,
    ...under(folder, { "conduct.yaml": { opencode: model.opencode, model: STAND_IN_MODEL }, ...scenarios(played) }),
  });
  if (files === EVERYTHING) {
    install(project, ".opencode", ["@opencode-ai/plugin", "zod"]);
    install(project, ".", ["smol-toml"]);
  }
  execFileSync("sh", ["-c", "git init --quiet && git add --all"], { cwd: project.root });

  const { code, stdout, stderr } = await project.start(["run", "--concurrency=1"], { cwd: folder }).done;
  expect(code, stdout + stderr).toBe(0);
  const inConduct = model.requests.splice(0).map((request) => withoutPaths(request, project));
  await playPlainly(project, folder, model.opencode, prompts);
  const plain = model.requests.map((request) => withoutPaths(request, project));

  expect(inConduct).toEqual(plain);
  expect(reached.filter((text) => !JSON.stringify(plain).includes(text))).toEqual([]);
});

/** Copies real packages from Conduct's own, to where npm would put them. */
function install(project, folder, names) {
  const places = ["node_modules/@opencode-ai/plugin/node_modules", "node_modules"];
  for (const name of names) {
    const source = places.map((place) => shippedFile(`${place}/${name}`)).find(existsSync);
    cpSync(source, project.path(`${folder}/node_modules/${name}`), { recursive: true });
  }
}

function withoutPaths({ body }, { root }) {
  const text = JSON.stringify(body)
    .replace(/Use `[^`]+` for temporary/, "Use TEMP for temporary")
    .replace(/\/[\w/.-]+\/w\d+\/workspace/g, root)
    .replace(/call_\w+/g, "ID");
  return JSON.parse(text);
}

/** With nothing of Conduct's. It is only kept from the network. */
async function playPlainly(project, folder, settings, prompts) {
  const home = { ...installedMarkers(), "opencode.json": JSON.stringify({ ...settings, model: STAND_IN_MODEL }) };
  const { root: HOME } = new TestProject(under(".config/opencode", home));
  const port = await freePort();
  const server = spawn(opencodeBinary(), ["serve", `--port=${port}`], {
    cwd: project.path(folder),
    env: {
      HOME,
      TMPDIR: project.temp,
      PATH: `${dirname(rgPath)}:${process.env.PATH}`,
      ...NO_MODEL_LIST,
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
    },
  });
  onTestFinished(() => void server.kill("SIGKILL"));
  for (let output = ""; !output.includes("listening"); ) output += await once(server.stdout, "data");
  const { session } = createOpencodeClient({ baseUrl: `http://127.0.0.1:${port}`, throwOnError: true });
  for (const text of prompts) {
    const { id: sessionID } = (await session.create({ title: "Plain" })).data;
    if (text.startsWith("/ship")) await session.command({ sessionID, command: "ship", arguments: "1.2" });
    else await session.prompt({ sessionID, parts: [{ type: "text", text }] });
  }
}
