import { describe, expect, test } from "vitest";
import { lacksChromium } from "../../dev/testing/browser.ts";
import { BAD, GOOD, isInView, PHONE, press, section, store, texts, times, usePages } from "../../dev/testing/pages.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { bash, timeline, turn } from "../../dev/testing/timeline.ts";

describe.skipIf(lacksChromium())("the list of trials, in Chromium", () => {
  const { open, openRun } = usePages();

  test("filters by outcome, rule, task type and text, and keeps them in the address", async () => {
    const { page } = await openRun({ good: [GOOD], bad: [BAD], mixed: [GOOD, BAD], down: ["No answer."] });
    const listed = () => texts(page, ".scenario strong");
    await listed().toEqual(["bad", "mixed", "down", "good"]);
    await page.getByRole("button", { name: "Passed" }).click();
    await listed().toEqual(["good", "mixed"]);
    await page.getByLabel("Search").fill("MIX");
    await page.reload();
    await listed().toEqual(["mixed"]);
    await page.getByText("Clear filters").click();
    await page.getByLabel("Rule", { exact: true }).selectOption("broke context-loading");
    await listed().toEqual(["bad", "mixed"]);
    await page.getByLabel("Task type", { exact: true }).selectOption("code");
    await texts(page, "[role=status]").toEqual(["0 of 5 trials"]);
    await page.getByLabel("Rule", { exact: true }).selectOption("");
    await listed().toEqual(["good", "mixed"]);
  });

  test("is used by keyboard alone", async () => {
    const { page } = await openRun({ good: [GOOD], bad: [BAD] });
    await press(page, "Tab", "Enter");
    await texts(page, "#call-1 code:not(.finding *)").toEqual(["docs/a.md"]);
    await press(page, "Tab", "Tab", "Tab", "Enter");
    await texts(page, "#call-1 button:focus[aria-expanded=true] strong").toEqual(["write"]);
    await press(page, "Space");
    await texts(page, ".call-body").toEqual([]);
    await press(page, "j");
    await texts(page, "h1").toEqual([" good"]);
    await press(page, "k");
    await texts(page, "h1").toEqual([" bad"]);
    await press(page, "/", "j", "k");
    expect(await page.getByLabel("Search").inputValue()).toBe("jk");
    await press(page, "Escape", "Escape");
    await texts(page, "h1").toEqual([" 1/2 passed, 1 failed"]);
  });

  test("a search finds undecided rules, warnings and every violation", async () => {
    const userRules = [
      { id: "no-curl", never: { command: "curl *" } },
      { id: "no-sleep", never: { command: "sleep *" }, severity: "warning" },
    ];
    const running = (...commands) => [timeline(turn("Go.", ...commands.map((command) => bash(command))))];
    const played = {
      good: [GOOD],
      unsure: running("$TOOL x"),
      slow: running("sleep 9"),
      bad: running("curl a", "curl kumquat"),
    };
    const problems = [{ file: "evals/good.yaml", severity: "warning", message: "the Stop hook crashed" }];
    const project = new TestProject();
    const run = store(project, played, { problems }, undefined, { rules: ["no-curl", "no-sleep"], userRules });
    const { page } = await open(project, run);
    expect(await section(page, "Warnings")).toMatch(/slow\s+no-sleep/);
    for (const [words, found] of Object.entries({
      "undecided $tool": "unsure",
      "sleep 9": "slow",
      kumquat: "bad",
      crashed: "good",
    })) {
      await page.getByLabel("Search").fill(words);
      await texts(page, ".scenario strong").toEqual([found]);
    }
  });

  test("Esc clears a search: the box and the filter", async () => {
    const { page } = await openRun({ good: [GOOD], bad: [BAD] });
    await press(page, "/", "g", "o");
    await texts(page, ".scenario strong").toEqual(["good"]);
    await press(page, "Escape");
    await texts(page, ".scenario strong").toEqual(["bad", "good"]);
    expect(await page.getByLabel("Search").inputValue()).toBe("");
    expect(page.url()).not.toContain("q=");
  });

  test("links from the overview keep the reader's filters, and a phone shows them", async () => {
    const played = { good: [GOOD], bad: [BAD], mixed: [GOOD, BAD] };
    const { page } = await openRun(played, "#outcome=fail", {}, PHONE);
    const shown = () => texts(page, ".filtered:visible :is(span, a)");
    await page.getByRole("region", { name: "Pass rates" }).getByRole("link", { name: "bad" }).click();
    await page.getByRole("region", { name: "Pass rates" }).getByRole("link", { name: "mixed" }).click();
    await shown().toEqual(["The list shows 1 of 4 trials", "Failed ×", "mixed ×"]);
    await page.locator("a.finding", { hasText: "mixed" }).click();
    await texts(page, "h1").toEqual([" mixed"]);
    expect(await isInView(page, ".filtered")).toBe(true);
    await page.locator(".filtered").getByText("Failed").click();
    await shown().toEqual(["The list shows 2 of 4 trials", "mixed ×"]);
    await texts(page, "h1").toEqual([" mixed"]);
  });

  test("each count in the coverage tables lists that many trials", async () => {
    const project = TestProject.withAgents(
      scenarios({
        code: { prompt: "Go.", taskType: "code" },
        loose: { prompt: "Go." },
        docs: { prompt: "Go.", taskType: "docs" },
      }),
    );
    // What a scenario covers is not always what its trials did.
    const run = store(project, {
      code: [GOOD, BAD, BAD, "No answer."],
      loose: [GOOD, GOOD, BAD],
      docs: times(2, "No answer."),
    });
    const { page } = await open(project, run);
    for (const [name, filter, amount] of [
      ["1/3 passed", "cover code", 3],
      ["only errors", "cover docs", 2],
      ["failed 3 trials", "failed by context-loading", 3],
    ]) {
      await page.getByRole("link", { name }).click();
      await texts(page, ".trials .listed .tag").toEqual([expect.stringContaining(filter)]);
      await texts(page, "[role=status]").toEqual([`${amount} of 9 trials`]);
    }
  });

  test("trials with an undecided rule are counted, explained and listed", async () => {
    const unsure = timeline(turn("Go.", bash("$TOOL x")));
    const { page } = await openRun({ good: [GOOD], unsure: [unsure, unsure] });
    expect(await section(page, "Verdict")).toMatch(/With an undecided rule\s+2/);
    expect(await section(page, "Undecided")).toMatch(/unsure\s+no-curl\s+2 trials/);
    expect(await section(page, "Pass rates")).toContain("2 undecided");
    await page.getByRole("button", { name: "Undecided" }).click();
    await texts(page, ".scenario strong").toEqual(["unsure"]);
  });
});
