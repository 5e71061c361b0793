// Runs of built timelines, and their pages in Chromium.
import { writeFileSync } from "node:fs";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { runAsHtml } from "../../report/html/run-page.ts";
import { judge, withoutVerdict } from "../../rules/judge.ts";
import { countsOf } from "../../store/run.ts";
import { createRun, saveRunInfo, saveTrial, trialFolder } from "../../store/run-folder.ts";
import { launchChromium, openFile } from "./browser.ts";
import { TestProject } from "./project.ts";
import { CODE, DOCS, expectations, read, timeline, turn, write } from "./timeline.ts";

export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true };
export const MARKUP = `</script><img src="missing.png" onerror="alert(1)"><!-- "&amp;' #a=%zz`;
export const GOOD = timeline(turn("Add it.", read(CODE), write("src/a.ts"), "Done."));
export const BAD = timeline(turn("Document it.", write("docs/a.md"), read(DOCS)));
export const times = (amount, each) => Array(amount).fill(each);

/** Stores a run of built timelines, judged by the real rules. A text in place of a timeline is an error's reason. */
export function store(project, played, info = {}, usage = undefined, given = {}) {
  const run = createRun(project.root, {
    kind: "run",
    runtime: "opencode",
    model: "acme/model",
    selection: {},
    settings: {},
    scenarios: Object.keys(played).map((id) => ({ id, file: `evals/${id}.yaml`, fingerprint: "1" })),
    fingerprints: {},
    problems: [],
    finishedAt: new Date().toISOString(),
    ...info,
  });
  const expected = expectations({
    rules: ["context-loading", "no-curl"],
    userRules: [{ id: "no-curl", never: { command: "curl *" } }],
    ...given,
  });
  for (const { id, file } of run.scenarios) {
    for (const [index, each] of played[id].entries()) {
      const built = typeof each === "string" ? undefined : each;
      const trial = {
        version: 1,
        scenario: id,
        name: id,
        file,
        attempt: index + 1,
        model: run.model,
        durationMs: 5,
        events: 1,
        ...(built ? judge(built, expected) : withoutVerdict("error", each)),
        ...countsOf(built, expected),
        ...(usage && { usage }),
        expectations: expected,
      };
      saveTrial(run, { ...trial, folder: trialFolder(trial) }, built);
    }
  }
  saveRunInfo(run);
  return run;
}

/** Ways to open a page, in one browser that lasts as long as the suite that calls this. */
export function usePages() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(() => browser?.close());

  const openReport = (project, hash = "", options = {}) =>
    openFile(browser, project.path("report.html"), hash, options);
  async function open(project, run, hash = "", options = {}, details = undefined) {
    writeFileSync(project.path("report.html"), await runAsHtml(run, project.root, details));
    return openReport(project, hash, options);
  }
  function openRun(played, hash = "", info = {}, options = {}) {
    const project = new TestProject();
    return open(project, store(project, played, info), hash, options);
  }
  return { open, openRun, openReport };
}

export const texts = (page, selector) =>
  expect.poll(() => page.locator(selector).allTextContents(), { timeout: 10_000 });
export const section = (page, name) => page.getByRole("region", { name, exact: true }).innerText();

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Whether all of an element's first line is on the screen, below the masthead, once the page has stopped moving. */
export function isInView(page, selector) {
  return page.locator(selector).evaluate(async (element) => {
    for (let frame = 0; frame < 6; frame++) await new Promise(requestAnimationFrame);
    const { top } = element.getBoundingClientRect();
    return top >= 48 && top + 20 <= innerHeight;
  });
}

/** What a finger would stumble on: a page that is wider than the screen, and targets under 24 pixels. */
export function obstacles(page) {
  return page.evaluate(() => {
    const small = [...document.querySelectorAll("a, button, summary, select, input")].filter((control) => {
      const { width, height } = control.getBoundingClientRect();
      return width > 0 && Math.min(width, height) < 23.9;
    });
    const wide = document.documentElement.scrollWidth > innerWidth ? ["the page is too wide"] : [];
    return [...wide, ...small.map(({ outerHTML }) => outerHTML)];
  });
}
