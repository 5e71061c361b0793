import { describe, expect, test } from "vitest";
import { TestProject } from "../../dev/testing/project.ts";
import { loadProject } from "../../project/project.ts";
import { promptFingerprints } from "../../project/prompt/prompt-files.ts";
import { withoutDailyKeys } from "../../project/rule-entries.ts";
import { RUNTIMES } from "../../runtimes/index.ts";

const THEIRS = '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"say done"}]}]},\r\n\t"env": {}}';
const SETTINGS = {
  ".claude/settings.json": `\ufeff${THEIRS}`,
  ".codex/hooks.json": THEIRS,
  "opencode.json": '{ // Ours\n  "plugin": ["./theirs.js"], }',
};

describe.each(RUNTIMES)("$name", ({ name: runtime, intents }) => {
  const reading = (project) => (file) => {
    try {
      return project.read(file);
    } catch {
      return undefined;
    }
  };
  const apply = (project, changes) =>
    project.write(Object.fromEntries(changes.flatMap(({ file, text }) => (text ? [[file, text]] : []))));
  const addGuard = (project) => apply(project, intents.guardSettings(reading(project)));
  const addIntents = (project) =>
    apply(
      project,
      intents.settings({ read: reading(project), options: {}, installedAt: "node_modules/agent-conduct" }),
    );
  const prompt = async (project) => promptFingerprints((await loadProject(project.root)).prompt);

  test.each([
    ["no settings", {}, false],
    ["settings of its own", SETTINGS, false],
    ["the gatekeeper", SETTINGS, true],
  ])("in a project with %s, the guard is added once, and is no change to the prompt", async (_, files, hasIntents) => {
    const project = new TestProject({ "conduct.yaml": { runtime, plugins: hasIntents }, ...files });
    if (hasIntents) addIntents(project);
    const before = await prompt(project);
    expect(intents.guardSettings(reading(project))[0].text).toContain("guard");
    expect(await prompt(addGuard(project))).toEqual(before);
    expect(intents.guardSettings(reading(project)).filter(({ text }) => text)).toEqual([]);
  });

  test.skipIf(runtime === "opencode")("it shares one hook with the gatekeeper, whichever came first", () => {
    const [{ file }] = intents.guardSettings(() => undefined);
    const orders = [addIntents(addGuard(new TestProject())), addGuard(addIntents(new TestProject()))];
    const [first, second] = orders.map((project) => JSON.parse(project.read(file)).hooks);
    expect(first).toEqual(second);
    const hook = {
      type: "command",
      command: expect.stringMatching(new RegExp(`${runtime} --guard$`)),
      onFailure: "block",
    };
    expect(first.PreToolUse).toEqual([{ matcher: ".*", hooks: [hook] }]);
  });
});

test("guard, instruction and examples are no change to conduct.yaml's fingerprint", () => {
  const own = { id: "no-curl", never: { command: "curl*" } };
  const daily = { guard: "block", instruction: "Do so", examples: { keeps: ["ls"] } };
  const guarded = [{ use: "no-verify" }, { use: "context-loading" }, own].map((rule) => ({ ...rule, ...daily }));
  expect(withoutDailyKeys({ rules: guarded })).toEqual({ rules: ["no-verify", own] });
});
