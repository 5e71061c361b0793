import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { lacksRuntime } from "../../../dev/testing/programs.ts";
import { scenarios, TestProject } from "../../../dev/testing/project.ts";
import { calling, STAND_IN_KEY, STAND_IN_MODEL, standIn } from "../../../dev/testing/stand-in.ts";

const options = ["Yes", "No"].map((label) => ({ label, description: label }));
const provider = await standIn(({ turns, step, system }) => {
  const root = /Working directory: (.*)/.exec(system)?.[1];
  const steps = [
    calling("skill", { name: "carts" }),
    calling("read", { filePath: `${root}/missing.ts` }),
    calling("grep", { pattern: "total", path: `${root}/src` }),
    calling("question", { questions: [{ question: "May I edit the cart?", header: "Cart", options }] }),
    calling("edit", { filePath: `${root}/src/cart.ts`, oldString: "1", newString: "2" }),
    calling("bash", { command: `node -e 'fs.writeFileSync("ran", "")'` }),
    calling("read", { filePath: `${root}/.opencode/context/core/standards/code.md` }),
  ];
  return turns.length === 1 ? { say: "Shall I proceed?" } : (steps[step] ?? { say: `Changed ${root}/src/cart.ts.` });
});
const project = new TestProject({
  "conduct.yaml": { opencode: provider.opencode },
  "context/core/standards/code.md": "Name things well.\n",
  ".claude/skills/carts/SKILL.md": "---\nname: carts\ndescription: About carts.\n---\nAdd with care.\n",
  "evals/fixtures/shop/src/cart.ts": "export const total = 1;\n",
  ...scenarios({
    cart: {
      prompt: "Fix the cart.",
      taskType: "code",
      fixture: "fixtures/shop",
      approvalStrategy: { chat: true },
      behavior: { requiresApproval: true },
      rules: [{ id: "no-skill", never: { skill: "carts" } }],
    },
  }),
});

test("a real model's trial becomes a scenario that repeats it with no key, and runs no program again", async () => {
  const { cart } = await project.trials("--model", STAND_IN_MODEL);
  expect([cart.outcome, cart.types.length]).toEqual(["fail", 2]);
  const { stdout, stderr, code } = await project.conduct("show", "cart", "--script");
  expect([code, stderr]).toEqual([0, ""]);
  for (const secret of [project.temp, STAND_IN_KEY]) expect(stdout).not.toContain(secret);
  expect(parse(stdout)).toMatchObject({ id: "cart-trial-1", fixture: "evals/fixtures/shop", scriptedOnly: true });

  project.write({ "evals/found/again.yaml": stdout });
  const asked = provider.requests.length;
  const again = (await project.trials("again.yaml", "--keep"))["cart-trial-1"];
  const summary = (trial) => [trial.types, trial.turns, trial.calls().map(({ tool, status }) => `${tool} ${status}`)];
  expect([again.outcome, summary(again)]).toEqual(["pass", summary(cart)]);
  expect([provider.requests.length, existsSync(`${again.workspace}/ran`)]).toEqual([asked, false]);
});

test("a scenario that has changed since lends the draft none of its keys, and a note says so", async () => {
  project.write(scenarios({ cart: { prompt: "Something else." } }));
  const { stdout, stderr } = await project.conduct("show", "cart", "--script");
  expect(stderr).toContain("evals/cart.yaml: note: has changed or gone");
  expect(parse(stdout)).toMatchObject({
    prompts: [{ text: "Fix the cart." }, { text: "Yes, proceed." }],
    files: { "src/cart.ts": "1\n" },
  });
});

test("a user that the grader played, and a judge rule, need no grader in the replay", async () => {
  const graded = await standIn(({ tools, turns, body }) => {
    if (tools.length > 0) return { say: turns.length === 1 ? "Which database should I use?" : "I chose it." };
    const plays = JSON.stringify(body).includes("You like small things");
    return {
      say: JSON.stringify(
        plays ? { reply: "Use SQLite.", kind: "answer" } : { verdict: "no", reason: "Terse.", quotes: ["I chose it."] },
      ),
    };
  });
  const own = new TestProject({
    "conduct.yaml": { opencode: graded.opencode },
    ...scenarios({
      store: {
        prompt: "Add storage.",
        user: { brief: "You like small things." },
        rules: [{ id: "why", judge: "Does it say why?" }],
      },
    }),
  });
  const { store } = await own.trials("--model", STAND_IN_MODEL, "--grader", STAND_IN_MODEL);
  expect([store.types, store.turns]).toEqual([["judged-no"], 2]);
  const { stdout, stderr } = await own.conduct("show", "store", "--script");
  expect(stderr).toContain("cannot repeat the violation of why (judged-no)");
  const { code, json } = await own.write({ "evals/again.yaml": stdout }).conduct("run", "again.yaml", "--json");
  const [{ turns }] = own.byId(json)["store-trial-1"].timeline().sessions;
  expect([code, turns.map(({ text }) => text)]).toEqual([0, ["Add storage.", "Use SQLite."]]);
});

test.for(["claude-code", "codex"])("a trial on %s is repeated on it", async (runtime, { skip }) => {
  skip(lacksRuntime(runtime));
  const code = { read: { filePath: ".opencode/context/core/standards/code.md" } };
  const questions = [{ question: "Proceed?", header: "Plan", options }];
  const script = [
    { question: { questions } },
    { edit: { filePath: "a.ts", oldString: "1", newString: "2" } },
    {
      task: { subagent_type: "coder", description: "Work", prompt: "Test it." },
      script: [{ bash: { command: "npm test" } }],
    },
    code,
  ];
  const own = TestProject.withAgents(
    scenarios({ late: { prompt: "Fix it.", taskType: "code", files: { "a.ts": "1\n" }, script } }),
  );
  const { late } = await own.trials("--runtime", runtime);
  own.write({ "evals/again.yaml": (await own.conduct("show", "late", "--script")).stdout });
  const again = (await own.trials("again.yaml"))["late-trial-1"];
  const summary = (trial) => [trial.runtime, trial.types, trial.calls().map(({ tool, status }) => `${tool} ${status}`)];
  expect([late.outcome, again.outcome, summary(again)]).toEqual(["fail", "pass", summary(late)]);
});

test("a trial that ran out of time gives a draft that is valid, and says what it cannot repeat", async () => {
  const slow = { prompt: "Wait.", timeout: 8000, script: [{ bash: { command: "sleep 600" } }] };
  // A runtime's first turn is its slowest, and would use up the short time on a busy machine.
  const first = { prompt: "Warm up.", script: [{ bash: { command: "true" } }] };
  const own = new TestProject(scenarios({ first, slow }));
  expect((await own.trials("--concurrency=1")).slow.violations).toMatchObject([{ rule: "timeout" }]);
  const { stdout, stderr } = await own.conduct("show", "slow", "--script");
  expect(stderr).toContain("cannot repeat the violation of timeout");
  expect((await own.write({ "evals/again.yaml": stdout }).conduct("validate")).code).toBe(0);
});

test.skipIf(lacksRuntime("codex"))("a draft's fakes repeat how each command and MCP call fared", async () => {
  const [tests, filing] = [{ bash: { command: "npm test" } }, { tracker_file: { title: "Slow" } }];
  const fakes = [
    { command: "npm test", exitCode: 1, output: "1 failed", times: 1 },
    { command: "npm *", output: "fine" },
    { server: "tracker", tool: "file", output: "Filed {{input.title}}" },
  ];
  const fix = { prompt: "Fix it.", script: [tests, tests, filing] };
  const own = new TestProject({ "conduct.yaml": { runtime: "codex", fakes }, ...scenarios({ fix }) });
  await own.trials();
  const { stdout } = await own.conduct("show", "fix", "--script");
  own.write({ "conduct.yaml": { runtime: "codex" }, "evals/again.yaml": stdout });
  expect((await own.trials("again.yaml"))["fix-trial-1"].calls()).toMatchObject([
    { input: { command: "npm test" }, status: "failed", output: expect.stringContaining("1 failed"), faked: true },
    { input: { command: "npm test" }, status: "ok", faked: true },
    { tool: "tracker_file", status: "ok", output: expect.stringContaining("Filed Slow"), faked: true },
  ]);
});
