// On every runtime, what git ignores reaches no trial, and no secret is stored or drawn.
import { expect, test } from "vitest";
import { git } from "../../base/files/git.ts";
import { lacksRuntime } from "../../dev/testing/programs.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { RUNTIMES } from "../index.ts";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;

for (const { name } of RUNTIMES)
  test.skipIf(lacksRuntime(name))(`${name}: ignored files are not laid, and secrets are not stored`, async () => {
    const skill = `${name === "claude-code" ? ".claude" : ".agents"}/skills/pay`;
    const ignored = { "app/.env": "A=1\n", "app/AGENTS.md": "Mine.\n", [`${skill}/.env`]: "B=1\n" };
    const project = new TestProject({
      "conduct.yaml": { runtime: name },
      ".gitignore": ".env\n*.log\nnode_modules\n/app/AGENTS.md\n",
      ...ignored,
      [`${skill}/SKILL.md`]: "---\nname: pay\ndescription: Pays\n---\nPay.\n",
      "app/tracked.log": `${TOKEN} postgres://app:hunter2@db/app\n`,
      "app/node_modules/p/a.log": "",
      ...scenarios({
        look: {
          prompt: "Look.",
          fixture: "app",
          script: [{ bash: { command: "find . -type f -not -path './.git/*'; cat tracked.log" } }],
          rules: [{ id: "no-token", never: { tool: "bash", output: "ghp_a1B2" } }],
        },
      }),
    });
    await git(project.root, ["init", "--quiet"]);
    await git(project.root, ["add", "--force", "app/tracked.log"]);
    const play = async () => {
      const { json } = await project.conduct("run", "--json", "--keep");
      const { fingerprints, scenarios } = JSON.parse(project.read(`${json.dir}/run.json`));
      return { trial: project.byId(json).look, fingerprints: [fingerprints, scenarios] };
    };

    const { trial, fingerprints } = await play();
    const { output } = trial.calls()[0];
    for (const file of ["tracked.log", "node_modules/p/a.log", `${skill}/SKILL.md`]) expect(output).toContain(file);
    expect(output).not.toMatch(/\.env|AGENTS/);
    const { stdout } = await project.conduct("validate");
    for (const file of Object.keys(ignored)) expect(stdout).toContain(file);
    project.write(Object.fromEntries(Object.keys(ignored).map((file) => [file, "Changed\n"])));
    expect((await play()).fingerprints).toEqual(fingerprints);

    expect([trial.types, output]).toEqual([["forbidden-call"], expect.stringContaining("app:[redacted]@db")]);
    expect(project.stored()).not.toMatch(new RegExp(`${TOKEN}|hunter2`));
    expect(await git(project.root, ["status", "--short"])).not.toContain(".conduct");
  });
