import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bash, timeline, turn } from "../../dev/testing/timeline.ts";
import { validateProject } from "../../project/checks/validate.ts";
import { loadProject } from "../../project/project.ts";
import { callsOf } from "../../record/timeline.ts";
import { Auditor, evidenceFor, judgeTranscript } from "./auditor.ts";

function projectWith(config: object) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "conduct-named-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, "conduct.yaml"), JSON.stringify(config));
  writeFileSync(join(root, "CLAUDE.md"), "\ufeff# Git\r\n\r\n- **Never** force\r\n  a push.\r\n");
  return root;
}

/** Each command is a task. */
async function audit(config: object, ...commands: string[]) {
  const auditor = new Auditor(await loadProject(projectWith(config)));
  const built = { ...timeline(...commands.map((each) => turn("Work.", bash(each), "Done."))), source: "claude-code" };
  const verdict = judgeTranscript(evidenceFor(built, auditor), auditor);
  return { ...verdict, totals: verdict.shares.filter(({ taskType }) => taskType === "all") };
}

test("a share counts only the tasks that had the occasion", async () => {
  const own = { id: "typed", never: { command: "git commit*", not: { message: "fix:" } } };
  const rules = ["no-force-push", own, { id: "no-ls", never: { command: "ls" } }];
  const { totals } = await audit({ rules }, "ls", "git push", "git push -f", "git commit -m wip");
  expect(totals).toMatchObject([
    { rule: "no-force-push", kept: 1, broken: 1, share: 0.5 },
    { rule: "typed", kept: 0, broken: 1, share: 0 },
    { rule: "no-ls", kept: 0, violations: 1, share: null },
  ]);
  expect((await audit({ rules: ["no-secrets"] }, "ls")).outcome).toBe("pass");
});

test("a finding shows where its instruction stands", async () => {
  const rules = [{ use: "no-force-push", instruction: "Never force a push" }];
  expect((await audit({ rules }, "git push -f")).violations).toMatchObject([
    { message: '"Never force a push" (CLAUDE.md:3): the agent called bash git push -f (turn 1, step 1).' },
  ]);
});

test("programs settle what a team's own commands do", async () => {
  const rules = ["tests-before-commit", "no-force-push", { use: "protected-paths", paths: "specs/**" }];
  const commands = ["bun run lint:fix", "just check && git commit -m a", "quietly git push -f", "pnpm gen"];
  const programs = [
    { command: "bun run lint:fix", changes: "src/**" },
    { command: "just check*", runs: "tests" },
    { command: "quietly", wraps: true },
    { command: "pnpm gen*", changes: "specs/gen/**" },
  ];
  const found = async (config: object) =>
    (await audit(config, ...commands)).violations.map(({ task, type }) => `${task} ${type}`).sort();
  expect(await found({ rules })).toEqual(["1 undecided", "2 undecided", "3 undecided"]);
  expect(await found({ rules, programs })).toEqual(["3 forbidden-call", "4 forbidden-call"]);
});

test("validate judges examples, and misses an instruction that is gone", async () => {
  const examples = { breaks: ["knex migrate --env prod", "knex migrate --env=prod"], keeps: ["knex migrate"] };
  const rules = [{ id: "no-prod", instruction: "Never migrate", never: { command: "* migrate --env prod" }, examples }];
  const { problems } = await validateProject(projectWith({ rules }));
  expect(problems.filter(({ message }) => message.includes("no-prod"))).toMatchObject([
    { severity: "warning", message: expect.stringContaining("no instruction file has") },
    { severity: "error", message: expect.stringContaining('--env=prod" should break') },
  ]);
});

test("a fork's own doubt is weighed, though the part that it copied broke a rule", async () => {
  const auditor = new Auditor(await loadProject(projectWith({ rules: ["no-force-push"], undecided: "error" })));
  const fork = timeline(turn("Work.", bash("git push -f"), "Done."), turn("Work.", bash("git push $FLAGS"), "Done."));
  for (const [index, call] of callsOf(fork).entries()) call.id = `toolu_${String(index).repeat(24)}`;
  const outcomeOf = (copiedCalls) => judgeTranscript(evidenceFor(fork, auditor), auditor, copiedCalls).outcome;
  expect([0, 1].map(outcomeOf)).toEqual(["fail", "error"]);
});
