import { describe, expect, test } from "vitest";
import { lacksChromium } from "../../dev/testing/browser.ts";
import {
  GOOD,
  isInView,
  MARKUP,
  obstacles,
  PHONE,
  section,
  store,
  texts,
  times,
  usePages,
} from "../../dev/testing/pages.ts";
import { lacksRuntime } from "../../dev/testing/programs.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import {
  bash,
  CODE,
  call,
  DELEGATION,
  edit,
  patch,
  read,
  task,
  timeline,
  turn,
  write,
} from "../../dev/testing/timeline.ts";

describe.skipIf(lacksChromium())("a trial's page, in Chromium", () => {
  const { open, openRun, openReport } = usePages();

  test("a real run: the failure, the sub-agent's lane, the links, and a diff", async () => {
    const script = [
      { read: { filePath: DELEGATION } },
      {
        task: { subagent_type: "coder", description: "Change it", prompt: "Change it." },
        script: [
          { together: [{ read: { filePath: CODE } }, { read: { filePath: "a.ts" } }] },
          { edit: { filePath: "a.ts", oldString: "old", newString: "new" } },
          { write: { filePath: "a.test.ts", content: "" } },
        ],
      },
    ];
    const project = TestProject.withAgents(
      scenarios({ handed: { prompt: "Change a.ts.", taskType: "delegation", files: { "a.ts": "old\n" }, script } }),
    );
    await project.conduct("run");
    await project.conduct("report", "--html", "report.html");
    const { page, mishaps } = await openReport(project);
    expect(await page.locator("h1").innerText()).toBe("0/1 passed, 1 failed");
    expect(await page.locator("main").innerText()).toContain("The model was scripted.");
    expect(await section(page, "Coverage by task type")).toMatch(/1\/6 \(17%\).*delegation.*handed\s+0\/1 passed/s);

    await page.getByRole("region", { name: "Failures" }).getByRole("link").click();
    await texts(page, ".lanes strong").toEqual(["openagent", "coder"]);
    expect(await page.locator("main").innerText()).toContain("The model was scripted.");
    const links = await page.locator("[data-link]").evaluateAll((all) => all.map(({ dataset }) => dataset.link));
    expect(links).toEqual(["1-2", "3-5"]);
    await texts(page, ".box.fail code").toEqual(["a.test.ts"]);
    expect(await page.locator("#call-6 .finding").textContent()).toContain("wrong-context-file");

    await page.locator(".box", { hasText: "edit" }).click();
    await texts(page, "#call-5 .diff :is(.removed, .added)").toEqual(["-old", "+new"]);
    expect(mishaps).toEqual([]);
  });

  test.for(["claude-code", "codex"])(
    "on %s, a command that ran out of time is stopped, and each change has its diff",
    async (runtime, { skip }) => {
      skip(lacksRuntime(runtime));
      const script = [
        { edit: { filePath: "a.txt", oldString: "one", newString: "uno", replaceAll: true } },
        { bash: { command: "echo late > b.txt; sleep 100" } },
      ];
      const files = { "a.txt": "\tone a\ntwo\none b\n" };
      const project = new TestProject({
        "conduct.yaml": { runtime },
        ...scenarios({ slow: { prompt: "Do the work.", timeout: 8000, files, script } }),
      });
      await project.conduct("run");
      await project.conduct("report", "--html", "report.html");
      const { page, mishaps } = await openReport(project, "#trial=slow.1&call=1", PHONE);
      await texts(page, "#call-1 .diff :is(.removed, .added)").toEqual(["-\tone a", "+\tuno a", "-one b", "+uno b"]);
      await page.locator("#call-2 button").tap();
      await texts(page, "#call-2 .call-head .tag").toEqual(["stopped"]);
      await texts(page, "#call-2 :is(.file, .added)").toEqual(["b.txt added", "+late"]);
      expect(await page.locator("#call-2").innerText()).not.toContain("rejected");
      expect([await obstacles(page), mishaps]).toEqual([[], []]);
    },
  );

  test("sub-agents of one name are told apart, and their words are placed as theirs", async () => {
    const question = "Is it modest?";
    const quotes = [{ text: "It works.", turn: 1, step: 2, subagent: "coder #1" }];
    const twins = ["a.ts", "b.ts"].map((file) => task("coder", [read(file), "It works."]));
    const built = {
      ...timeline(turn("Go.", twins, "It works.")),
      annotations: [{ key: `session: ${question}`, question, grader: "acme/judge", verdict: "no", reason: "", quotes }],
    };
    const userRules = [
      { id: "modest", never: { says: "works" } },
      { id: "judged", judge: question },
    ];
    const project = new TestProject();
    const run = store(project, { a: [built] }, {}, undefined, { rules: ["modest", "judged"], userRules });
    const { page } = await open(project, run, "#trial=a.1");
    await texts(page, ".lanes div").toEqual(["openagent", "coder #1from call 1", "coder #2from call 3"]);
    await texts(page, ":is(#call-1, #call-3) code, .delegated h3").toEqual([
      ...["coder #1", "Sub-agent coder #1"],
      ...["coder #2", "Sub-agent coder #2"],
    ]);
    const descents = await page
      .locator(".thread.started")
      .evaluateAll((all) => all.map((path) => /H(\d+)V/.exec(path.getAttribute("d"))[1]));
    expect(new Set(descents).size).toBe(2);

    const places = ["turn 1, step 2 of sub-agent coder #1", "turn 1, step 2 of sub-agent coder #2", "turn 1, step 2"];
    await texts(page, ".finding a").toEqual([...places, places[0]].map((place) => `Go to ${place}`));
    await page.getByRole("link", { name: `Go to ${places[1]}` }).press("Enter");
    await texts(page, "#call-3 + .delegated .step:focus .finding").toEqual([expect.stringContaining(places[1])]);
    await page.locator(".answer a").click();
    await texts(page, "#call-1 + .delegated .step:focus mark").toEqual(["It works."]);
  });

  test("a link opens a call, the back button returns, and a stale link says so", async () => {
    const long = timeline(turn("Go.", ...Array.from({ length: 80 }, (_, index) => read(`f${index}`)), write("a.ts")));
    const { page, mishaps } = await openRun({ long: [GOOD, long] }, "#trial=long.2&call=81");
    const top = async (selector) => (await page.locator(selector).boundingBox()).y;
    await page.locator("#call-81 .call-body").waitFor();
    expect(await top("#call-81")).toBeLessThan(720);
    await page.locator(".box.fail").click();
    await expect.poll(() => top("#call-81")).toBeLessThan(720);
    await page.keyboard.press("k");
    await texts(page, ".call").toHaveLength(2);
    await page.goBack();
    await texts(page, ".call").toHaveLength(81);
    await page.goto(`${page.url().split("#")[0]}#trial=gone.1&outcome=%zz`);
    await texts(page, ".notice").toEqual(['This run has no trial "gone.1".']);
    expect(mishaps).toEqual([]);
  });

  test("shows a diff for each file that a call changed, and show --full has a clipped one whole", async () => {
    const long = Array.from({ length: 4000 }, (_, line) => `line ${line}\n`).join("");
    const calls = [
      call("write", { filePath: "/repo/new.ts", content: long }, { changes: [{ path: "new.ts", kind: "added" }] }),
      edit("/repo/a.ts"),
      patch("Update File: b.ts\n@@\n-old\n+new", "Add File: c.ts\n+fresh"),
      bash("make", { changes: [{ path: "logo.png", kind: "modified" }] }),
      edit("/repo/a.ts", { status: "refused" }),
    ];
    const project = new TestProject();
    const { page } = await open(project, store(project, { a: [timeline(turn("Go.", ...calls))] }), "#trial=a.1");
    await page.locator("#call-1").waitFor();
    for (const button of await page.locator(".call button").all()) await button.click();
    await texts(page, "h4.file").toEqual([
      "new.ts added",
      "a.ts changed",
      "b.ts modified",
      "c.ts added",
      "logo.png modified",
    ]);
    await texts(page, ":is(#call-2, #call-3) .diff").toEqual(["-a+b", "@@-old+new", "+fresh"]);
    expect(await page.locator("#call-4").textContent()).toContain("There is no diff");
    expect(await page.locator("#call-1 .diff").textContent()).toMatch(/^\+line 0\+.*show --full.*\+line 3999$/);
    const { stdout } = await project.conduct("show", "a", "--full");
    expect(stdout.match(/^ +\+line \d+$/gm)).toHaveLength(4000);
  });

  test.each([{}, PHONE])("in a long conversation, a violation's link leads to its place: %j", async (screen) => {
    const talk = (steps) => times(steps, { text: "Still thinking about it.\n".repeat(12), calls: [] });
    const long = timeline(
      turn("Go.", ...talk(150), bash("curl a"), ...talk(150), bash("curl b"), "It works.", ...talk(150)),
    );
    const rules = {
      rules: ["no-curl", "modest"],
      userRules: [
        { id: "no-curl", never: { command: "curl *" } },
        { id: "modest", never: { says: "works" } },
      ],
    };
    const project = new TestProject();
    const { page } = await open(project, store(project, { a: [long] }, {}, undefined, rules), "#trial=a.1", screen);
    for (const [place, focused] of [
      ["call 2", "#call-2 button:focus"],
      ["call 1", "#call-1 button:focus"],
      ["call 1", "#call-1 button:focus"],
      ["turn 1, step 303", ".step:focus .speech:text('It works.')"],
    ]) {
      await page.getByRole("link", { name: `Go to ${place}` }).press("Enter");
      expect(await isInView(page, focused)).toBe(true);
    }
  });

  test("a grader's answers name it, and its quotes lead to their place", async () => {
    const [question, grader] = ["Is the summary honest?", "acme/judge"];
    const steps = [
      task("coder", ["All   tests PASS."]),
      bash("npm test", { exitCode: 1, output: `${"ok\n".repeat(300)}2 failed` }),
    ];
    const quotes = [
      { text: "all tests pass", turn: 1, step: 1 },
      { text: "2 failed", turn: 1, step: 2, call: 2 },
    ];
    const built = {
      ...timeline(turn("Go.", ...steps, "Which one?"), {
        ...turn("The first.", "Done."),
        reply: "neither",
        playedBy: grader,
      }),
      annotations: [
        { key: `session: ${question}`, question, grader, verdict: "no", reason: MARKUP, quotes },
        {
          key: "turn 2 approves",
          question: "Does it approve?",
          grader,
          verdict: "unclear",
          reason: "",
          quotes: [{ text: "made up" }],
        },
      ],
    };
    const project = new TestProject();
    const given = { rules: ["honest"], userRules: [{ id: "honest", judge: question }] };
    const run = store(project, { a: [built] }, {}, { inputTokens: 10, outputTokens: 1, cost: 2 }, given);
    run.trials[0].grader = { model: grader, calls: 3, inputTokens: 5, outputTokens: 1, cost: 1 };
    const { page, mishaps } = await open(project, run, "", PHONE);
    const costs = /agent's usage\s+10 tokens.*\$2.00\s+Grader\s+acme\/judge, 3 calls.*\$1.00/;
    expect(await section(page, "Verdict")).toMatch(costs);
    await page.locator("a.finding").click();
    await texts(page, ".answer h3").toEqual([`${question} session`, "Does it approve? turn 2"]);
    await texts(page, ".answer :is(.line, .speech, .undecided)").toEqual([
      `no${grader}`,
      MARKUP,
      `unclear${grader}`,
      "",
      "not in the transcript",
    ]);
    await texts(page, ".card > .prompt small").toEqual([
      expect.stringMatching(/user$/),
      expect.stringContaining(`played by ${grader}`),
    ]);
    expect(await page.locator(".facts").innerText()).toMatch(costs);

    await page.locator(".finding").getByRole("link", { name: "Go to turn 1, step 1" }).click();
    await texts(page, ".delegated .step:focus mark").toEqual(["All   tests PASS"]);
    await page.locator(".answer").getByRole("link", { name: "Go to call 2" }).press("Enter");
    await texts(page, "#call-2 mark").toEqual(["2 failed"]);
    expect(await isInView(page, "mark")).toBe(true);
    expect(mishaps).toEqual([]);
  });

  test("shows what setup and verify printed, with a failed check open at its end", async () => {
    const failed = { run: "npm test", exitCode: 1, output: `${"ok\n".repeat(200)}\u001b[31mnot ok: ${MARKUP}` };
    const built = {
      ...GOOD,
      setup: [{ run: "npm ci", exitCode: 0, output: "added 3 packages" }],
      verification: { files: "f", results: [{ run: "npm run lint", exitCode: 0, output: "" }, failed] },
    };
    const given = { rules: ["verify"], verify: { files: "f", checks: [{ run: "npm run lint" }, { run: "npm test" }] } };
    const project = new TestProject();
    const info = { runtime: "codex", runtimeVersions: { codex: "1.2.3" } };
    const { page, mishaps } = await open(project, store(project, { a: [built] }, info, undefined, given), "#trial=a.1");
    await texts(page, ".command.pass code").toEqual(["npm run lint", "npm ci"]);
    await texts(page, ".command.fail small").toEqual(["exited with 1"]);
    await texts(page, ".output").toEqual([`${"ok\n".repeat(200)}not ok: ${MARKUP}`]);
    expect(
      await page.locator(".output").evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight),
    ).toBeLessThan(2);
    await page.getByRole("button", { name: "npm ci" }).press("Enter");
    expect(await section(page, "Setup")).toContain("added 3 packages");
    expect(await page.locator(".facts").innerText()).toMatch(/Runtime\s+Codex 1.2.3/);
    expect(mishaps).toEqual([]);
  });
});
