import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacksChromium } from "../../dev/testing/browser.ts";
import {
  BAD,
  GOOD,
  isInView,
  MARKUP,
  PHONE,
  press,
  section,
  store,
  texts,
  times,
  usePages,
} from "../../dev/testing/pages.ts";
import { TestProject } from "../../dev/testing/project.ts";
import { bash, edit, read, task, timeline, turn, write } from "../../dev/testing/timeline.ts";
import { DetailPacks } from "./detail-packs.ts";

test("report --html writes one file, in which no foreign text is markup", async () => {
  const project = new TestProject();
  store(project, { [MARKUP]: [timeline(turn(MARKUP, bash(MARKUP)))] });
  expect(await project.conduct("report", "--html", "out/report.html")).toMatchObject({ code: 0, stderr: "" });
  const html = project.read("out/report.html");
  expect(html).toMatch(/<title>0\/1 passed, 1 error, 1 with an undecided rule · Conduct run<\/title>/);
  expect(html).not.toContain("missing.png");
});

describe.skipIf(lacksChromium())("a run's page, in Chromium", () => {
  const { open, openRun } = usePages();

  test("markup stays text everywhere, and the page asks for nothing", async () => {
    const calls = [
      bash(MARKUP, { output: `\u001b[31m${MARKUP}\u001b[0m\u202e` }),
      edit(MARKUP, { diff: `+${MARKUP}`, input: { filePath: MARKUP, [MARKUP]: [MARKUP] } }),
      task(MARKUP, [MARKUP], MARKUP),
    ];
    const problems = [{ file: MARKUP, line: 1, severity: "warning", message: MARKUP }];
    const played = { [MARKUP]: [timeline(turn(MARKUP, ...calls, MARKUP)), MARKUP] };
    const { page, mishaps } = await openRun(played, "", { model: MARKUP, stopped: MARKUP, problems });
    expect(await section(page, "Errors")).toContain(MARKUP);
    await page.locator("a.scenario").click();
    await texts(page, ".speech").toEqual(times(4, MARKUP));
    for (const button of await page.locator(".call button").all()) await button.click();
    await texts(page, "#call-1 pre").toEqual([MARKUP, `${MARKUP}\\u202e`]);
    await texts(page, ".diff").toEqual([`+${MARKUP}`]);
    await page.reload();
    await texts(page, "h1").toEqual([expect.stringContaining(MARKUP)]);
    expect(await page.locator("img").count()).toBe(0);
    expect(mishaps).toEqual([]);

    // Were markup ever to get through, the page's own policy would stop it.
    await page.evaluate((markup) => document.body.insertAdjacentHTML("beforeend", markup), MARKUP);
    await expect.poll(() => mishaps.join("\n")).toMatch(/missing\.png.*Content Security Policy/);
  });

  test("1,000 trials: rates beside the baseline's, cost, and the trend of like runs", async () => {
    const entry = { id: "a", file: "evals/a.yaml", passes: 29, trials: 30, agents: [], fingerprint: "1" };
    const baseline = { version: 1, model: "acme/model", selection: {}, fingerprints: {}, scenarios: [entry] };
    const project = new TestProject({ "evals/baseline.json": JSON.stringify(baseline) });
    store(project, { a: [GOOD, BAD] }, { startedAt: "2020-01-01T00:00:00Z" });
    store(project, { a: [BAD] }, { startedAt: "2020-01-02T00:00:00Z", model: "other/model" });
    store(project, { b: [BAD] }, { startedAt: "2020-01-03T00:00:00Z" });
    writeFileSync(join(store(project, { a: [BAD] }).dir, "run.json"), "{");
    const played = { a: [...times(81, BAD), ...times(182, GOOD), ...times(737, "No answer.")] };
    const run = store(project, played, {}, { inputTokens: 10, outputTokens: 1, cost: 0.01 });
    const { page } = await open(project, run);
    // Newcombe (1998) gives 81/263 the interval 0.2553 to 0.3662, so 182/263 has 0.6338 to 0.7447.
    await texts(page, ".figures").toEqual(["69% 182/263 · 63–74%", "97% 29/30 · 83–99%"]);
    expect(await section(page, "Verdict")).toContain("cost $10.00");
    expect(await section(page, "Failures")).toContain("81 trials");
    expect(await page.locator(".trend svg").getAttribute("aria-label")).toMatch(/: 50%, 69%$/);
    await page.locator(".squares a").nth(999).click();
    await texts(page, ".notice").toEqual(["No answer."]);

    project.write({ "evals/baseline.json": JSON.stringify({ ...baseline, model: "other/model" }) });
    const other = await open(project, store(project, { a: [GOOD] }, {}, { inputTokens: 10, outputTokens: 1, cost: 0 }));
    await texts(other.page, ".figures").toHaveLength(1);
    expect(await other.page.locator("main").innerText()).toMatch(/cost unknown.*It was taken on other\/model/s);
  });

  test("one broken rule does not hide another in the overview", async () => {
    const both = timeline(turn("Go.", write("a.ts"), bash("curl x"), bash("curl y")));
    const { page } = await openRun({ a: [both, both] });
    await texts(page, "a.finding .tag").toEqual(["context-loading", "2 trials", "no-curl", "2 trials"]);
  });

  test("Back and a reload keep what Show more showed, and Back the reader's place", async () => {
    const { page } = await openRun(Object.fromEntries(times(12, BAD).map((bad, index) => [`s${index}`, [bad]])));
    await page.getByRole("button", { name: "Show more" }).press("Enter");
    await texts(page, "a.finding:focus strong").toEqual(["s5"]);
    await page.locator("a.finding").last().click();
    await texts(page, "h1").toEqual([" s11"]);
    await page.goBack();
    await texts(page, "a.finding:focus strong").toEqual(["s11"]);
    expect(await isInView(page, "a.finding:focus")).toBe(true);
    await page.reload();
    await texts(page, "a.finding").toHaveLength(12);
  });

  test("a run that stopped early is not shown as a pass", async () => {
    const { page } = await openRun({ a: [GOOD] }, "", { stopped: "The budget is spent" });
    await texts(page, ".verdict.error .reason").toEqual(["Incomplete: The budget is spent."]);
  });

  test("what is damaged, or has no room, is named and costs nothing else", async () => {
    const project = new TestProject({ "conduct.yaml": "rules: [" });
    const huge = timeline(
      turn("Go.", ...Array.from({ length: 30 }, () => read("a", { output: "x".repeat(30_000) })), write("a.ts")),
    );
    const run = store(project, { good: [GOOD], torn: [BAD], huge: [huge] });
    const torn = join(run.dir, run.trials[1].folder, "timeline.json");
    writeFileSync(torn, readFileSync(torn, "utf8").slice(0, 50));
    const { page } = await open(project, run, "", {}, new DetailPacks(1));
    await texts(page, ".notice").toEqual([
      expect.stringMatching(/^The baseline and the coverage are left out. conduct.yaml:1/),
      expect.stringContaining("timeline.json:1: error: is damaged"),
      "To keep this page light, it leaves out 1 timeline.",
    ]);
    await page.locator(".scenario", { hasText: "good" }).click();
    await texts(page, ".notice").toEqual([expect.stringContaining("no room")]);
    await page.locator(".scenario", { hasText: "huge" }).click();
    await page.locator("#call-1 button").click();
    expect(await page.locator(".call-body").textContent()).toContain("10000 characters are left out");
  });

  test("follows the system's theme, keeps a switch over a reload, and fits a phone", async () => {
    const project = new TestProject();
    const run = store(project, { ["long".repeat(40)]: [BAD, GOOD] });
    const { page } = await open(project, run, "", { colorScheme: "dark", viewport: { width: 360, height: 700 } });
    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    expect(await background()).toBe("rgb(14, 17, 22)");
    await page.getByLabel("Switch between light and dark").click();
    expect(await background()).toBe("rgb(246, 247, 249)");
    await page.reload();
    await page.locator("h1").waitFor();
    expect(await background()).toBe("rgb(246, 247, 249)");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
    await page.keyboard.press("j");
    await page.locator("#call-1 button").click();
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  });

  test("the trend's values are read by keyboard, by touch and by mouse", async () => {
    const project = new TestProject();
    store(project, { a: [BAD] }, { startedAt: "2020-01-01T00:00:00Z" });
    store(project, { a: [GOOD, BAD] }, { startedAt: "2020-01-02T00:00:00Z" });
    const { page } = await open(project, store(project, { a: [GOOD] }), "", PHONE);
    const reads = (text) => texts(page, ".reading").toEqual([expect.stringContaining(text)]);
    await reads("1/1 passed");
    await page.getByRole("region", { name: "Pass rates" }).getByRole("link").focus();
    await press(page, "Tab", "ArrowLeft");
    await reads("1/2 passed (50%");
    await page.locator(".plotted").tap({ position: { x: 5, y: 20 } });
    await reads("0/1 passed");
    await page.locator(".plotted").hover({ position: { x: 240, y: 20 } });
    await reads("1/1 passed");
  });
});
