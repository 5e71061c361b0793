import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { lacksBubblewrap, lacksRuntime } from "../../dev/testing/programs.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";

const denied = { prompt: "Go.", approvalStrategy: { type: "auto-deny" }, script: [{ bash: { command: "touch ran" } }] };
const projectWith = (files) =>
  new TestProject({ "conduct.yaml": { runtime: "codex" }, ...scenarios({ denied }), ...files });

describe.skipIf(lacksRuntime("codex"))("on Codex", () => {
  test.skipIf(lacksBubblewrap()).each(["allow_managed_hooks_only = true", "[features]\nhooks = false"])(
    "the run is refused where the machine requires %j",
    async (requirements) => {
      const project = projectWith({ "managed/requirements.toml": requirements });
      // Only the command sees this /etc/codex.
      const etc = readdirSync("/etc").flatMap((name) => ["--ro-bind-try", `/etc/${name}`, `/etc/${name}`]);
      const prefix = [
        "bwrap",
        "--dev-bind",
        "/",
        "/",
        "--tmpfs",
        "/etc",
        ...etc,
        "--bind",
        project.path("managed"),
        "/etc/codex",
      ];
      const { code, stderr } = await project.start(["run"], { prefix }).done;
      expect([code, stderr]).toEqual([2, expect.stringContaining("allow_managed_hooks_only")]);
    },
  );

  test("a project that turns hooks off still has its calls denied", async () => {
    const { denied } = await projectWith({ ".codex/config.toml": "[features]\nhooks = false\n" }).trials();
    expect(denied.calls(), denied.reason).toMatchObject([{ status: "refused" }]);
  });

  test("a user whose login is in the keyring is told what will work", async () => {
    const project = projectWith({});
    project.write({ ".codex/config.toml": 'cli_auth_credentials_store = "keyring"\n' }, project.home);
    const { code, stderr } = await project.conduct("run", "--model", "gpt-5.5");
    expect([code, stderr]).toEqual([2, expect.stringMatching(/keyring.*OPENAI_API_KEY.*credentials_store=file/s)]);
  });
});
