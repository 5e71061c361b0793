import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { git } from "../../base/files/git.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { jsonLines } from "../../dev/bench/transcripts.ts";
import { TestProject } from "../../dev/testing/project.ts";
import { datedSession } from "../../dev/testing/sessions.ts";

const [MONDAY, SUNDAY, NEXT] = ["2026-02-02T10:00Z", "2026-02-08T10:00Z", "2026-02-09T10:00Z"];

test("with no path and no rules, one screen tells of this repository's sessions", async () => {
  const project = new TestProject({ "api/a.ts": "", "CLAUDE.md": "# Git\n\n- Never force a push.\n" });
  await git(project.root, ["init", "-q"]);
  const forced = { at: MONDAY, run: ["git push --force"] };
  const sessions = Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [`s${n}`, datedSession(`s${n}`, project.root, [forced])]),
  );
  const long = [forced, { at: SUNDAY, run: ["git push"] }, { at: NEXT, run: ["git push"] }];
  sessions.long = datedSession("long", project.path("api"), long, "large");
  sessions.snapshot = datedSession("long", project.path("api"), [forced], "large");
  sessions.foreign = datedSession("foreign", project.temp, [forced]);
  const reviewer = { id: "r", cwd: project.root, source: { subagent: { other: "guardian" } } };
  project.write({ ".codex/sessions/r.jsonl": jsonLines([{ type: "session_meta", payload: reviewer }]) }, project.home);
  for (const [id, text] of Object.entries(sessions))
    project.write({ [`.claude/projects/p/${id}.jsonl`]: text }, project.home);

  const inSubfolder = (...args) => project.start(args, { cwd: "api" }).done;
  const { code, stdout } = await inSubfolder("audit");
  expect([code, stdout.split("\n").length <= 80]).toEqual([1, true]);
  expect(stdout).toMatch(/^Rule .*\nno-force-push +2 +31 +0 +6%\n.*\n {2}✗ 2026-02-02 .*git push --force/);
  expect(stdout).toMatch(/Never applied: .*tests-before-commit/);
  expect(stdout).toContain("Claude Code: 32 sessions in ~/.claude/projects");
  expect(stdout).toContain("Left out: 1 copy of another session, 1 reviewer session");
  expect(stdout).not.toContain("other tasks");
  expect((await inSubfolder("report")).stdout).toMatch(/\| no-force-push \|.*\| 2 \| 31 \| 0 \| 6% \|/);
  expect((await inSubfolder("grade")).stdout).toMatch(/no-force-push +2 +31[\s\S]*Stored in \.conduct/);
  expect((await inSubfolder("coverage", "--instructions")).stdout).toMatch(/^CLAUDE\.md: Git/m);

  project.write({ "conduct.yaml": /^rules:\n(?: {2}- .*\n)+/m.exec(stdout)[0] });
  const byWeek = await project.conduct("audit", "--by=week", "--rule=no-force-push", "--json");
  expect(byWeek.json.suggested).toBeUndefined();
  expect(byWeek.json.shares).toMatchObject([
    { week: "2026-02-02", kept: 1, broken: 31 },
    { week: "2026-02-09", kept: 1, broken: 0 },
  ]);
  project.write({ "conduct.yaml": { rules: [{ use: "no-force-push", instruction: "Never force a push" }] } });
  const listed = await project.conduct("audit", "--rule=no-force-push", "--by=model");
  expect(listed.stdout).toMatch(/large +2 +1 .*\n.*small +0 +30 [\s\S]*31× git push --force \(in 31 transcripts\)/);
  expect((await project.conduct("audit", "--rule=no-force")).stderr).toContain("has no rule");
});

test("--by model follows a change of model, and --rule gives that rule's verdict alone", async () => {
  const halves = [
    datedSession("a", "/p", [{ at: MONDAY, run: ["git push --force"] }], "small"),
    datedSession("b", "/p", [{ at: MONDAY, text: "Now fix the tax rate.", run: ["git push"] }], "large"),
  ];
  const session = halves[0] + halves[1].replaceAll('"sessionId":"b"', '"sessionId":"a"').replaceAll('"0-0"', '"1-0"');
  const project = new TestProject({ "conduct.yaml": { rules: ["no-force-push", "no-verify"] }, "a.jsonl": session });
  const forced = await project.conduct("audit", "a.jsonl", "--rule=no-force-push", "--by=model", "--json");
  expect(forced.code).toBe(1);
  expect(forced.json.shares).toMatchObject([
    { model: "large", kept: 1, broken: 0 },
    { model: "small", kept: 0, broken: 1 },
  ]);
  const other = await project.conduct("audit", "a.jsonl", "--rule=no-verify");
  expect(other).toMatchObject({ code: 0, stdout: expect.stringContaining("1/1 passed") });
  expect((await project.conduct("report")).stdout).toContain("no-force-push");
  project.write({ "a.jsonl": `${session}{"type":"assist` });
  expect((await project.conduct("audit", "a.jsonl", "--rule=no-verify")).code).toBe(3);
});

test("the screen keeps to 80 lines with many rules and weeks, and an empty home is explained", async () => {
  const rules = Array.from({ length: 30 }, (_, n) => ({ id: `r${n}`, description: "No", never: { command: "ls" } }));
  const weeks = Array.from({ length: 20 }, (_, n) => ({ at: new Date(2026, 0, 7 * n).toISOString(), run: ["ls"] }));
  const project = new TestProject({ "conduct.yaml": { rules }, "a.jsonl": datedSession("a", "/p", weeks) });
  for (const flags of [[], ["--by=week"]]) {
    const { stdout } = await project.conduct("audit", "a.jsonl", ...flags);
    expect(stdout.trimEnd().split("\n").length).toBeLessThanOrEqual(80);
    expect(stdout.match(/^r\d+ /gm)).toHaveLength(30);
    if (flags.length > 0) expect(stdout).toMatch(/^r0 .*\n {2}… 15 more weeks.*(\n· 2026-.*){5}\nr1 /m);
  }
  expect((await project.conduct("audit", "typo", "--since=7d")).stderr).toContain("there is no such file or folder");
  expect(await project.conduct("audit")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Codex: 0 sessions in ~/.codex/sessions"),
  });
});

test("init --skill lays the skill where the runtimes read it, and its commands and examples work", async () => {
  const skill = readFileSync(shippedFile("skill/conduct-rules.md"), "utf8");
  const blocks = (kind) => [...skill.matchAll(new RegExp(`\`\`\`${kind}\n([^\`]*)`, "g"))].map(([, text]) => text);
  const instructions = [...skill.matchAll(/instruction: ([^}\n]+)/g)].map(([, words]) => `- ${words}\n`).join("");
  const project = new TestProject({ "CLAUDE.md": instructions, "AGENTS.md": instructions, ".codex/config.toml": "" });
  project.write({ ".claude/settings.json": "{}", "dist/a.js": "", "src/a.js": "" });
  await git(project.root, ["init", "-q"]);
  expect((await project.conduct("init", "--skill")).code).toBe(0);
  for (const folder of [".claude", ".agents"])
    expect(project.read(`${folder}/skills/conduct-rules/SKILL.md`)).toBe(skill);

  const [config, scenario] = blocks("yaml").map((text) => ({ [/^# (.*)/.exec(text)[1]]: text }));
  project.write(config);
  const session = datedSession("past", project.root, [{ at: MONDAY, run: ["npm i zod"] }]);
  project.write({ ".claude/projects/p/past.jsonl": session }, project.home);
  for (const line of blocks("sh").join("").trim().split("\n")) {
    const args = line.replace("TRANSCRIPT", "past").split(" ").slice(3);
    if (args[0] === "run") project.write(scenario);
    const { code, stdout, stderr } = await project.conduct(...args);
    expect(code, `${line}\n${stdout}${stderr}`).toBe(Number(args[0] === "audit"));
    if (args[0] === "coverage") expect(stdout).toContain("8/8 (100%)");
    if (args[0] === "audit") expect(stdout).toMatch(/CLAUDE\.md:3|AGENTS\.md:3/);
  }
});
