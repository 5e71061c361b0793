// A runtime that dies, and a harness that is interrupted or killed.
import { readdirSync, readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { endProcess, isRunning, processesOf } from "../../base/system/processes.ts";
import { onEachRuntime } from "../../dev/testing/runtimes.ts";
import { standIn } from "../../dev/testing/stand-in.ts";
import { scratchFolders, until } from "../../dev/testing/waiting.ts";

const RUN = ["run", "--json", "--concurrency=1"];
const done = { say: "Done." };
const prompting = (...prompts) =>
  Object.fromEntries(prompts.map((prompt) => [prompt, { prompt, behavior: { maxToolCalls: 1 } }]));
const outcomes = ({ trials }) => trials.map(({ scenario, outcome }) => `${scenario} ${outcome}`);
const asked = (model, wanted) => model.requests.filter(({ prompt, step }) => prompt === wanted && step === 0).length;
const processesIn = (project) => scratchFolders(project).flatMap(processesOf);

onEachRuntime(({ projectOn, keyed, running }) => {
  test("a runtime that dies is started again, and its trial is tried once more", async () => {
    const model = await standIn(({ prompt }) => {
      if (prompt === "c-sound" || (prompt === "a-once" && asked(model, prompt) > 1)) return done;
      for (const pid of processesIn(project)) endProcess(pid);
    });
    const project = projectOn(model, prompting("a-once", "b-always", "c-sound"));
    const { json, code } = await project.start(RUN, keyed).done;
    expect(outcomes(json)).toEqual(["a-once pass", "b-always error", "c-sound pass"]);
    expect(json.trials[1].reason).toContain(" ended");
    expect([code, asked(model, "a-once"), asked(model, "b-always")]).toEqual([3, 2, 2]);
  });

  test("a trial that waits asks no model, sees only its own files, and goes with the run", async () => {
    const model = await standIn(({ step }) => (step === 0 ? running("ls *.txt") : done));
    const ownFile = (name) => [name, { prompt: name, files: { [`${name}.txt`]: "" }, behavior: { maxToolCalls: 1 } }];
    const project = projectOn(model, Object.fromEntries(["a", "b", "c", "d"].map(ownFile)));
    const { json } = await project.start([...RUN, "--max-trials=3"], keyed).done;
    expect(model.requests.map(({ prompt }) => prompt).join("")).toBe("aabbcc");
    const listed = Object.values(project.byId(json)).map((trial) => trial.calls()[0].output.trim());
    expect(listed).toEqual(["a.txt", "b.txt", "c.txt"]);
    expect([scratchFolders(project), processesOf(project.temp)]).toEqual([[], []]);
  });

  test.each(["SIGINT", "SIGKILL"])("%s leaves nothing running, and --resume plays what is missing", async (signal) => {
    let hangs = true;
    const model = await standIn(({ prompt }) =>
      prompt === "b" && hangs ? running("echo $$ > pid; mv pid started; sleep 600") : done,
    );
    const project = projectOn(model, prompting("a", "b", "c"));
    const resume = () => project.start(["run", "--resume", "--json"], keyed).done;
    const { child, done: ended } = project.start(RUN, keyed);
    const started = () => globSync("*/w*/workspace/started", { cwd: project.temp, absolute: true })[0];
    await until(started);
    const processes = [...processesIn(project), Number(readFileSync(started(), "utf8"))];
    expect(new Set(processes.filter(isRunning)).size).toBeGreaterThan(1);
    expect((await resume()).stderr).toContain("still going");

    child.kill(signal);
    await until(() => !processes.some(isRunning), 10_000);
    await until(() => scratchFolders(project).length === 0, 10_000);
    const first = await ended;
    if (signal === "SIGINT") expect([first.code, outcomes(first.json)]).toEqual([130, ["a pass"]]);

    const prompt = project.read("agents/openagent.md");
    project.write({ "agents/openagent.md": `${prompt}Be brief.\n` });
    expect(await resume()).toMatchObject({ code: 2, stderr: expect.stringContaining("agents/openagent.md changed") });

    hangs = false;
    project.write({ "agents/openagent.md": prompt });
    const { code, json } = await resume();
    expect([code, json.stopped, outcomes(json)]).toEqual([0, undefined, ["a pass", "b pass", "c pass"]]);
    expect([asked(model, "a"), readdirSync(project.path(".conduct/runs")).length]).toEqual([1, 1]);
  });
});
