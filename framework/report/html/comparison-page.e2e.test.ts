import { describe, expect, test } from "vitest";
import { weigh } from "../../analysis/compare/decide.ts";
import { comparisonOf, trialsByScenario } from "../../analysis/compare/results.ts";
import { countedIn } from "../../analysis/gate/counting.ts";
import { lacksChromium } from "../../dev/testing/browser.ts";
import {
  BAD,
  GOOD,
  MARKUP,
  obstacles,
  PHONE,
  press,
  section,
  store,
  texts,
  times,
  usePages,
} from "../../dev/testing/pages.ts";
import { TestProject } from "../../dev/testing/project.ts";
import { bash, timeline, turn } from "../../dev/testing/timeline.ts";
import { comparisonAsHtml } from "./comparison-page.ts";

const passing = (passes, of = 10) => [...times(passes, GOOD), ...times(of - passes, BAD)];

function written(label = "working tree") {
  return compared({
    main: { steady: passing(10), mended: passing(1), noisy: [...passing(6, 9), "The provider is down."] },
    [label]: { steady: passing(10), mended: passing(10), noisy: passing(8) },
  });
}

function compared(sides) {
  const project = new TestProject();
  const usage = { inputTokens: 12_000, cachedTokens: 9000, outputTokens: 300, cost: 0.02 };
  const runs = Object.entries(sides).map(([side, played]) => store(project, played, { kind: "compare", side }, usage));
  const counts = trialsByScenario(runs).map((sides) => sides.map(countedIn));
  const plan = { scripted: false, leftOut: [], notes: [], settings: {} };
  return project.write({ "report.html": comparisonAsHtml(comparisonOf(plan, runs, weigh(counts, 0.05))) });
}

describe.skipIf(lacksChromium())("a comparison's page, in Chromium", () => {
  const { openReport } = usePages();
  const listed = (page) => texts(page, "nav [role=status]");

  test("it leads with the verdict and the scenario that differs, and a label stays text", async () => {
    const { page, mishaps } = await openReport(written(MARKUP));
    await texts(page, ".verdict.pass h1").toEqual([` "${MARKUP}" is better than "main"`]);
    await texts(page, ".compared th").toEqual(["All scenarios", "mended", "noisy", "steady"]);
    await texts(page, ".difference .tag").toEqual(["B: better", "B: better", "B: unclear", "B: unclear"]);
    expect(await section(page, "One trial")).toMatch(/mended on A\s+12,000 \(9,000 cached\) \/ 300 tokens\s+\$0.0200/);
    expect(mishaps).toEqual([]);
  });

  test("the overall rates leave out a scenario that only one side finished", async () => {
    const old = { steady: passing(5), lost: times(10, "The provider is down.") };
    const { page } = await openReport(compared({ old, new: { steady: passing(5), lost: passing(10) } }));
    const overall = await page.locator(".compared", { hasText: "All scenarios" }).innerText();
    expect(overall.match(/\d+\/\d+/g)).toEqual(["5/10", "5/10"]);
  });

  test("a difference is drawn on the side of zero that its verdict says", async () => {
    const { page } = await openReport(written());
    const crossesZero = await page.locator(".difference .scale").evaluateAll((scales) =>
      scales.map((scale) => {
        const [whole, bar] = [scale, scale.querySelector("i")].map((each) => each.getBoundingClientRect());
        return bar.left < whole.left + whole.width / 2;
      }),
    );
    expect(crossesZero).toEqual([false, false, true, true]);
  });

  test("by keyboard, each bar and each count leads to the trials that it counts", async () => {
    const { page } = await openReport(written());
    await press(page, "Tab", "Enter");
    await listed(page).toEqual(["30 of 60 trials"]);
    await texts(page, ".scenario strong").toEqual(["mended on A", "noisy on A", "steady on A"]);
    await press(page, "Tab", "Tab", "Tab", "Enter");
    await texts(page, ".scenario strong").toEqual(["mended on B"]);
    await press(page, "j");
    await texts(page, "article .facts dd >> nth=0").toEqual(["B: working tree"]);
    await press(page, "Escape");
    await page.getByRole("link", { name: "9/10 on A" }).click();
    await listed(page).toEqual(["9 of 60 trials"]);
  });

  test("each reason for leaving trials out has its count, each side its colour, and lost trials make no rule differ", async () => {
    const unsure = timeline(turn("Go.", bash("$TOOL x")));
    const whole = { a: passing(7), b: passing(10) };
    const lossy = { a: [...passing(1, 4), ...times(3, "Overloaded."), unsure, unsure, "No key."], b: passing(10) };
    const curling = { ...whole, b: times(10, timeline(turn("Go.", bash("curl x")))) };
    const others = Object.fromEntries([..."DEFGH"].map((label) => [label, { a: passing(0, 3), b: passing(1, 1) }]));
    const { page } = await openReport(compared({ whole, lossy, curling, ...others }));
    await texts(page, ".reason:has-text('leave out')").toEqual([
      expect.stringMatching(/"lossy".* 3 trials \(a\) that ended in errors: Overloaded/),
      expect.stringMatching(/"lossy".* 2 trials \(a\) that left .*no-curl undecided/),
      expect.stringMatching(/"lossy".* 1 trial \(a\) that ended in errors: No key/),
    ]);
    const colours = (selector) =>
      page.locator(selector).evaluateAll((all) => all.map((each) => getComputedStyle(each).backgroundColor));
    expect(new Set(await colours(".sides .swatch")).size).toBe(8);
    expect(await colours(".compared:first-child .rate .interval b")).toEqual(await colours(".sides .swatch"));
    await texts(page, '[aria-label="Rules that differ"] tbody th').toEqual(["no-curl", "no-curl"]);
  });

  test("on a phone in the dark, it fits, and a tap on a bar shows that side's trials", async () => {
    const { page } = await openReport(written(), "", { ...PHONE, colorScheme: "dark" });
    expect(await obstacles(page)).toEqual([]);
    await page.getByRole("link", { name: "noisy on B: 8/10" }).locator(".scale").tap();
    await listed(page).toEqual(["10 of 60 trials"]);
  });
});
