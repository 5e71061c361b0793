import { describe, expect, test } from "vitest";
import { git } from "../../base/files/git.ts";
import { lacksChromium } from "../../dev/testing/browser.ts";
import { isInView, obstacles, PHONE, press, section, texts, usePages } from "../../dev/testing/pages.ts";
import { TestProject } from "../../dev/testing/project.ts";
import { datedSession } from "../../dev/testing/sessions.ts";

const line = (type, content, uuid = type) =>
  JSON.stringify({ type, cwd: "/repo", sessionId: "s", uuid, message: { id: uuid, role: type, content } });
const transcript = (file_path) =>
  [
    line("user", "Add it."),
    line("assistant", [{ type: "tool_use", id: "1", name: "Write", input: { file_path, content: "" } }]),
  ].join("\n");

describe.skipIf(lacksChromium())("an audit's page, in Chromium", () => {
  const { openReport } = usePages();

  test("an audit shows the share of tasks that kept each rule, and each cause once", async () => {
    const project = TestProject.withAgents({
      "logs/a.jsonl": transcript("/repo/a.ts"),
      "logs/b.jsonl": transcript("/repo/b.md"),
    });
    await project.conduct("audit", "logs");
    await project.conduct("report", "--html", "report.html");
    const { page } = await openReport(project);
    expect(await section(page, "Failures")).toContain("2 transcripts");
    expect(await section(page, "Rules")).toMatch(/context-loading.*0% 0\/2/s);
    expect(await section(page, "By task type")).toMatch(/code tasks\s+0% 0\/1/s);
    await page.getByRole("row", { name: "docs tasks" }).getByRole("link").click();
    await texts(page, ".scenario strong").toEqual(["b"]);
  });

  test("it opens on the rules, draws their weeks, and leads from a rule to a violation and its cause", async () => {
    const failure = `FAIL cart.test.js\nTests: 1 failed, 1 total\n${"wrapping up\n".repeat(100)}`;
    const project = new TestProject({
      "CLAUDE.md": "Test before you commit.\n",
      "conduct.yaml": { rules: [{ use: "tests-before-commit", instruction: "Test before you commit" }] },
      "logs/bad.jsonl": datedSession("bad", "/repo", [
        { at: "2026-02-03T10:00Z", run: [["npx jest 2>&1 | tail -200", failure], "git commit -am a"] },
        {
          at: "2026-02-03T11:00Z",
          text: `${"More. ".repeat(20)}Kumquat.`,
          run: ["npm test | tail", "git commit -am b"],
        },
      ]),
      "logs/good.jsonl": datedSession("good", "/repo", [
        { at: "2026-02-18T10:00Z", run: ["npm test && git commit -am c"] },
      ]),
    });
    const env = { ...process.env, GIT_COMMITTER_DATE: "2026-02-10T10:00Z" };
    for (const args of ["init -q", "add CLAUDE.md", "-c user.name=t -c user.email=t@example.com commit -qm Insist"])
      await git(project.root, args.split(" "), env);
    await project.conduct("audit", "logs");
    await project.conduct("report", "--html", "report.html");
    const { page } = await openReport(project);
    const phone = await openReport(project, "", PHONE);
    expect(await obstacles(phone.page)).toEqual([]);
    expect(await section(phone.page, "Rules")).toMatch(/Kept\s+1\s+Broken\s+1\s+Undecided\s+1/);
    await page.getByRole("slider").press("ArrowLeft");
    await texts(page, ".reading").toEqual([expect.stringMatching(/^Week of 2026-02-02: 0\/1 kept/)]);
    expect(await page.locator("main section").first().innerText()).toMatch(/^Rules.*CLAUDE\.md:1.*50% 1\/2/s);
    expect(await section(page, "By week")).toContain("Insist (CLAUDE.md)");
    expect([await page.locator(".weeks .range").count(), await page.locator(".weeks .changed").count()]).toEqual([
      2, 1,
    ]);

    await page.getByRole("link", { name: "1 undecided", exact: true }).click();
    await texts(page, ".scenario strong").toEqual(["bad"]);
    await page.getByRole("link", { name: "tests-before-commit", exact: true }).click();
    await texts(page, '.call[aria-current="true"] button code').toEqual(["git commit -am a"]);
    expect(await page.locator(".facts").innerText()).toMatch(/Date\s+.*2026/);
    await page.locator("#call-2").getByRole("link", { name: "Its cause" }).click();
    await texts(page, "#call-1 .tag").toEqual([expect.stringContaining("failed")]);
    await texts(page, ".error-line").toEqual(["FAIL cart.test.js\n"]);
    expect(await isInView(page, ".error-line")).toBe(true);

    await page.getByRole("link", { name: "Clear filters" }).click();
    await page.getByRole("searchbox").fill("kumquat");
    await texts(page, ".scenario strong").toEqual(["bad"]);
  });

  test("a failed command keeps the end of its output, and a damaged file is told of in an audit's words", async () => {
    const lines = [
      line("user", "Run the tests."),
      '{"torn',
      line("assistant", [{ type: "tool_use", id: "1", name: "Bash", input: { command: "npm test" } }]),
      line(
        "user",
        [
          {
            type: "tool_result",
            tool_use_id: "1",
            is_error: true,
            content: `Exit code 1\n${"ok\n".repeat(9000)}TypeError: at last`,
          },
        ],
        "result",
      ),
    ];
    const project = new TestProject({ "conduct.yaml": { rules: ["tool-usage"] }, "logs/a.jsonl": lines.join("\n") });
    const { stdout } = await project.conduct("audit", "logs");
    await project.conduct("report", "--html", "report.html");
    const { page } = await openReport(project);
    expect(await section(page, "Verdict")).toMatch(/Runtime\s+Claude Code/);
    expect(await section(page, "Errors")).toContain("could not be judged in full");
    for (const text of [stdout, await section(page, "Rules")]) expect(text).toContain("The figures count tasks");
    expect(await page.locator("main").innerText()).not.toMatch(/trial|this run|every rate/i);

    await press(page, "j");
    await page.locator("#call-1 button").click();
    await texts(page, ".output").toEqual([
      expect.stringMatching(/^Exit code 1.*more characters.*TypeError: at last$/s),
    ]);
    expect(await page.locator(".facts").innerText()).toMatch(/Runtime\s+Claude Code/);
  });
});
