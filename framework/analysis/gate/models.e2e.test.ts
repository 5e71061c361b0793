import { expect, test } from "vitest";
import { onEachRuntime } from "../../dev/testing/runtimes.ts";
import { standIn } from "../../dev/testing/stand-in.ts";

onEachRuntime(({ runtime, projectOn, keyed }) => {
  test("a baseline keeps the model that answered, and a gate stops when another does", async () => {
    let answering = "first-0101";
    const provider = await standIn(({ body, response }) => {
      body.model = answering;
      response.setHeader("openai-model", answering);
      if (runtime !== "opencode") return { say: "Hello." };
      const chunk = { model: answering, choices: [{ index: 0, delta: { content: "Hello." }, finish_reason: "stop" }] };
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
    });
    const project = projectOn(provider, { hello: { prompt: "Hello." } });
    const conduct = async (...args) =>
      (await project.start([...args, "--json", "--concurrency", "1"], keyed).done).json;
    const { baseline } = await conduct("baseline", "--repeat", "1");
    expect(baseline.scenarios[0].answeredBy).toEqual([expect.stringMatching(/first-0101$/)]);
    const stored = project.read(baseline.file).replaceAll(/("passes"|"trials"): 1,/g, "$1: 30,");

    answering = "second-0202";
    project.write({ [baseline.file]: stored });
    const { gate, trials } = await conduct("gate");
    expect([gate.verdict, trials.length]).toEqual(["inconclusive", 1]);
    expect(gate.doubts).toEqual([expect.stringMatching(/second-0202.*first-0101/)]);

    project.write({ [baseline.file]: stored.replace(/"answeredBy": \[.*?\],/, "") });
    const older = await conduct("gate", "--max-trials", "1");
    expect(older.gate.notes).toEqual([expect.stringMatching(/does not say which model answered.*second-0202/)]);
  }, 180_000);
});
