import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacksChromium, launchChromium, openFile } from "../../dev/testing/browser.ts";
import { obstacles, PHONE, press, texts } from "../../dev/testing/pages.ts";
import { TestProject } from "../../dev/testing/project.ts";
import { ledgerAsHtml } from "./ledger-page.ts";

const MARKUP = '<img src="missing.png" onerror="alert(1)">';
const record = (line, timestamp, intent_id, mutation_class, ...paths) => ({
  line,
  timestamp,
  intent_id,
  mutation_class,
  files: paths.map((path) => ({ path, content_hash: `sha256:${line}`, ranges: [{ start_line: 2, end_line: 4 }] })),
});

describe.skipIf(lacksChromium())("the ledger's page, in Chromium", () => {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  async function open(records) {
    const project = new TestProject({ "ledger.html": await ledgerAsHtml(records) });
    const { page, mishaps } = await openFile(browser, project.path("ledger.html"));
    return { page, mishaps, texts: (selector) => texts(page, selector) };
  }

  test("draws changes by intent, file and class, and filters and zooms", async () => {
    const { page, mishaps, texts } = await open([
      record(1, "2026-01-03T10:00:00Z", "INT-2", "AST_REFACTOR", "a.ts"),
      record(2, "2026-01-01T10:00:00Z", "INT-1", "INTENT_EVOLUTION", "a.ts", "b.ts"),
      record(3, "2026-01-02T10:00:00Z", MARKUP, MARKUP, MARKUP),
      record(4, "yesterday", undefined, undefined, "c.ts"),
      record(5, "2026-01-04T10:00:00Z", "INT-1", "AST_REFACTOR"),
    ]);
    await texts("h1").toEqual(["5 changes to 4 files"]);
    await texts(".notice").toEqual(["Left out: 1 record that names no file."]);
    await texts(".day code").toEqual(["a.ts", MARKUP, "a.ts", "b.ts", "c.ts"]);
    await texts(".lane p a").toEqual(["INT-2", MARKUP, "INT-1", "(no intent)"]);
    await page.getByRole("button", { name: "By class" }).click();
    await texts(".lane p a").toEqual(["AST_REFACTOR", MARKUP, "INTENT_EVOLUTION", "(no class)"]);
    await page.locator(".slots a").last().click();
    await texts(".day h3").toEqual(["Thursday, January 1, 2026"]);
    await page.getByText("Clear filters").click();
    await page.getByRole("button", { name: "By file" }).click();
    await page.getByRole("link", { name: "a.ts" }).click();
    await page.getByLabel("Intent", { exact: true }).selectOption("INT-1");
    await page.reload();
    await texts("h1").toEqual(["1 change to 1 file"]);
    await page.getByRole("button", { name: "lines 2-4" }).press("Enter");
    await texts(".pairs dd").toEqual(["2026-01-01T10:00:00Z", "sha256:2", "line 2"]);
    expect(mishaps).toEqual([]);
  });

  test("calls that changed nothing are left out, and each file is drawn under its own intent", async () => {
    const shared = record(2, "2026-01-02T10:00:00Z", undefined, "AST_REFACTOR", "a.ts", "b.ts");
    const { texts } = await open([
      { ...record(1, "2026-01-01T10:00:00Z", "INT-1", "AST_REFACTOR", "denied.ts"), no_change: "denied" },
      { ...shared, files: shared.files.map((file, index) => ({ ...file, intent_id: `INT-${index + 2}` })) },
    ]);
    await texts("h1").toEqual(["2 changes to 2 files"]);
    await texts(".notice").toEqual(["Left out: 1 record of calls that failed, were denied or only read."]);
    await texts(".lane p a").toEqual(["INT-2", "INT-3"]);
  });

  test("a zoom shows its range and a way back, by keyboard too", async () => {
    const days = [1, 2, 3].map((day) => record(day, `2026-01-0${day}T10:00:00Z`, "INT-1", "AST_REFACTOR", `${day}.ts`));
    const { page, texts } = await open(days);
    await page.getByRole("link", { name: "INT-1" }).focus();
    await press(page, "Tab", "ArrowLeft", "Enter");
    await texts(".zoom span").toEqual([expect.stringMatching(/^Zoomed in on Jan 2, 2026, 10:00:00.AM$/)]);
    await texts(".day code").toEqual(["2.ts"]);
    await press(page, "Enter");
    await texts(".day code").toHaveLength(3);
    await page.getByRole("link", { name: "January 3" }).click();
    await texts(".zoom span").toEqual([expect.stringMatching(/Jan 3, 2026, 12:00:00.AM to Jan 3, 2026, 11:59:59.PM/)]);
    await texts(".day code").toEqual(["3.ts"]);
  });

  test("a search matches no label, and shows where each change matched", async () => {
    const { page, texts } = await open([
      { ...record(1, "2026-01-01T10:00:00Z", "INT-1", "AST_REFACTOR", "a.ts"), model: "acme/Large" },
      { ...record(2, "2026-01-02T10:00:00Z", "INT-1", "AST_REFACTOR", "model.ts"), model: "acme/small" },
    ]);
    await page.getByLabel("Search").fill("model");
    await texts(".day code").toEqual(["model.ts"]);
    await texts("mark").toEqual(["model"]);
    await page.getByLabel("Search").fill("large a.ts");
    await texts("mark").toEqual(["a.ts", "Large"]);
    await texts(".pairs dt").toEqual(["Model"]);
  });

  test("holds the last changes of a long ledger, and says so", async () => {
    const { texts } = await open(
      Array.from({ length: 20_005 }, (_, n) => record(n + 1, undefined, "I", "C", `${n}.ts`)),
    );
    await texts(".notice").toEqual([expect.stringContaining("the last 20000 of 20005 changes")]);
    await texts(".day .call:first-of-type code").toEqual(["20004.ts"]);
  });

  test("trace list --html draws the chosen records, and tells of those it could not read", async () => {
    const conversations = [{ url: "urn:codex:session:1" }];
    const line = (intent_id, path) =>
      JSON.stringify({ timestamp: "2026-01-01T10:00:00Z", intent_id, path, conversations });
    const ledger = [line("INT-1", "a.ts"), "{torn", line("INT-2", "b.ts"), line("INT-1", "c.ts")];
    const project = new TestProject({ ".orchestration/agent_trace.jsonl": `\ufeff${ledger.join("\r\n")}` });
    const { code, stderr } = await project.conduct("trace", "list", "--intent", "INT-1", "--html", "ledger.html");
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining("agent_trace.jsonl:2") });
    const { page } = await openFile(browser, project.path("ledger.html"));
    expect(await page.locator(".day code").allTextContents()).toEqual(["c.ts", "a.ts"]);
    expect((await page.locator(".notice").allTextContents()).join()).toMatch(
      /only .* INT-1.*1 record could not be read/,
    );
    await page.getByRole("button", { name: "c.ts" }).click();
    expect(await page.locator(".pairs").innerText()).toMatch(/Runtime\s+codex/);
  });

  test("a named ledger: changes out of scope are marked, intents have their names, and totals are whole", async () => {
    const line = (intent_id, path, more) =>
      JSON.stringify({ intent_id, files: [{ path, ...more }], timestamp: more && "2026-01-01T10:00:00Z" });
    const project = new TestProject({
      "kept/old.jsonl": [
        line("INT-1", "a.ts", {}),
        line("INT-1", "stray.ts", { out_of_scope: true }),
        line("INT-1", "b.ts"),
        line("INT-2", "c.ts"),
        "{torn",
      ].join("\n"),
      "kept/active_intents.yaml": { active_intents: [{ id: "INT-1", name: "Weather API", owned_scope: ["a.ts"] }] },
    });
    const listed = await project.conduct("trace", "list", "kept/old.jsonl");
    expect(listed.stdout.match(/\S+ \[out of scope\]/g)).toEqual(["stray.ts [out of scope]"]);
    expect(listed.stderr).toMatch(/^kept\/old.jsonl:5: /);
    expect(await project.conduct("trace", "list", "gone.jsonl")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("gone.jsonl"),
    });

    await project.conduct("trace", "list", "kept/old.jsonl", "--html", "ledger.html");
    const { page, mishaps } = await openFile(browser, project.path("ledger.html"), "", PHONE);
    await texts(page, ".about").toEqual(["kept/old.jsonl"]);
    await texts(page, ".lane .line").toEqual([
      "INT-1 Weather API 3 (1 out of scope, 1 with no time)",
      "INT-2 1 (1 with no time)",
    ]);
    await texts(page, ".call:has(.tag.fail) code").toEqual(["stray.ts"]);
    expect([await obstacles(page), mishaps]).toEqual([[], []]);
    await page.getByLabel("Search").fill("weather");
    await texts(page, ".day code").toEqual(["stray.ts", "a.ts", "b.ts"]);
    await page.getByRole("button", { name: "Only out of scope" }).tap();
    await texts(page, ".day code").toEqual(["stray.ts"]);
  });

  test("an empty ledger is a page too", async () => {
    const { texts, mishaps } = await open([]);
    await texts("h1").toEqual(["0 changes to 0 files"]);
    expect(mishaps).toEqual([]);
  });
});
