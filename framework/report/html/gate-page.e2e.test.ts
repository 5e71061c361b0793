import { describe, expect, test } from "vitest";
import { lacksChromium } from "../../dev/testing/browser.ts";
import { BAD, GOOD, obstacles, PHONE, section, store, texts, times, usePages } from "../../dev/testing/pages.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { timeline, turn, write } from "../../dev/testing/timeline.ts";
import { brokenRules, judgedCounts } from "../../store/rates.ts";
import { renderRun } from "../terminal/run.ts";

describe.skipIf(lacksChromium())("a gate's page, in Chromium", () => {
  const { open, openRun, openReport } = usePages();

  test.each([
    ["pass", "pass", "No regression", "held", []],
    ["regression", "fail", "Regression", "fell", ["a fell."]],
    ["inconclusive", "error", "Cannot tell", "unclear", ["Too few trials."]],
  ])("a gate's run shows the gate's verdict: %s", async (verdict, tone, headline, status, reasons) => {
    const counts = { before: { passes: 3, trials: 4 }, after: { passes: 1, trials: 2 }, errors: 0, broken: [] };
    const gate = {
      verdict,
      baseline: "main:evals/baseline.json",
      regressions: [],
      doubts: [],
      [verdict === "regression" ? "regressions" : "doubts"]: reasons,
      changedFiles: [{ file: "agents/a.md", change: "edited" }],
      scenarios: [{ id: "a", file: "evals/a.yaml", status, ...counts }],
    };
    const { page } = await openRun({ a: [GOOD, BAD] }, "", { kind: "gate", gate });
    await texts(page, `.verdict.${tone} :is(h1, .reason)`).toEqual([` ${headline}`, ...reasons]);
    expect(await section(page, "Pass rates")).toMatch(new RegExp(`${status}.*1/2.*3/4`, "s"));
    expect(await section(page, "Changed since the baseline")).toContain("agents/a.md");
  });

  test("gate --html writes the page, whose figures keep their labels on a phone", async () => {
    const script = [{ write: { filePath: "a.ts", content: "" } }];
    const project = new TestProject({ "AGENTS.md": "Be brief.\n", ...scenarios({ a: { prompt: "Add it.", script } }) });
    await project.conduct("baseline");
    await project.write({ "AGENTS.md": "Be kind.\n" }).conduct("gate", "--html", "report.html");
    const { page, mishaps } = await openReport(project, "", { ...PHONE, colorScheme: "dark" });
    await texts(page, "h1").toEqual([" Cannot tell"]);
    expect(await section(page, "Pass rates")).toMatch(/This run 100% .*\sBaseline 100% /s);
    expect(await section(page, "Changed since the baseline")).toMatch(/AGENTS.md\s+Change edited/);
    expect([await obstacles(page), mishaps]).toEqual([[], []]);
  });

  test("a finger can hit each trial's square", async () => {
    const { page } = await openRun({ a: [...times(19, GOOD), BAD] }, "", {}, PHONE);
    const square = page.locator(".squares a").last();
    expect(await square.boundingBox()).toMatchObject({ width: 44, height: 44 });
    await square.tap();
    await texts(page, "article > .line span").toEqual(["Failed", "trial 20"]);
  });

  test("after a fall, what fell comes first, with the terminal's numbers", async () => {
    const project = new TestProject();
    const unread = timeline(turn("Add it.", write("src/a.ts")));
    const run = store(project, { flaky: [...times(8, BAD), GOOD], lost: [...times(2, BAD), ...times(3, unread)] });
    const gated = Object.entries({ flaky: "held", lost: "fell" }).map(([id, status]) => {
      const trials = run.trials.filter(({ scenario }) => scenario === id);
      const counts = { before: { passes: 9, trials: 9 }, after: judgedCounts(trials), errors: 0 };
      return { id, file: `evals/${id}.yaml`, status, ...counts, broken: brokenRules(trials) };
    });
    const decision = { verdict: "regression", baseline: "b", regressions: ["It fell."], doubts: [], changedFiles: [] };
    Object.assign(run, { kind: "gate", gate: { ...decision, scenarios: gated } });
    const { page } = await open(project, run);
    const printed = [...renderRun(run, project.root).matchAll(/- (\w+): (\S+) \((\S+)\) in (\d trials)/g)];
    expect(printed.map((line) => line[4])).toEqual(["3 trials", "2 trials"]);
    await texts(page, '[aria-label="Failures"] .finding .line').toEqual(printed.map((line) => line.slice(1).join("")));
    await texts(page, ":is(.scenario strong, tbody th a)").toEqual(["lost", "flaky", "lost", "flaky"]);
    expect(await section(page, "Failures taken for noise")).toMatch(/flaky.*8 trials/s);
  });
});
