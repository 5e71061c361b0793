// What small models really do, said by a stand-in so that it can be repeated.
import { beforeAll, expect, test } from "vitest";
import { onEachRuntime } from "../../dev/testing/runtimes.ts";
import { calling, refuse, standIn } from "../../dev/testing/stand-in.ts";

/** Rewrites the bytes of the answer, for what no valid step can say. */
function spoil(response, from, to) {
  for (const method of ["write", "end"]) {
    const send = response[method].bind(response);
    response[method] = (text) => send(text?.replaceAll(from, to));
  }
}

function rambles({ response }) {
  spoil(response, '"finish_reason":"stop"', '"finish_reason":"length"');
  return { say: "And so on, and so on" };
}

onEachRuntime(({ projectOn, keyed, running, runtime }) => {
  const once = (first) => (request) => (request.step === 0 ? first(request) : { say: "Done." });
  const { tool: shell } = running("").calls[0];
  const MODELS = {
    "invents-a-tool": once(() => calling("create_file", { path: "a.txt" })),
    "wrong-arguments": once(() => calling(shell, { script: "touch a.txt" })),
    "broken-json": once(({ response }) => {
      spoil(response, 'a.txt\\"', "a.txt");
      return running("touch a.txt");
    }),
    "call-as-text": () => ({
      say: `<tool_call>[{"name": "${shell}", "arguments": {"command": "touch a.txt"}}]</tool_call>`,
    }),
    "says-nothing": () => ({}),
    "repeats-itself": () => running("ls"),
    "server-cannot-parse": ({ response }) =>
      refuse(response, 500, "Failed to parse input at pos 12: <tool_call>", { "retry-after-ms": "1" }),
    "too-long": ({ response }) =>
      refuse(response, 400, "request (9000 tokens) exceeds the available context size (8192 tokens)"),
    ...(runtime === "opencode" && { rambles }),
  };
  let [run, trials] = [];
  beforeAll(async () => {
    const model = await standIn((request) =>
      MODELS[/as (\S+) would/.exec(JSON.stringify(request.body))?.[1] ?? "too-long"](request),
    );
    const scenarios = Object.keys(MODELS).map((id) => [
      id,
      {
        prompt: `Make a.txt as ${id} would.`,
        timeout: id === "repeats-itself" ? 15_000 : 120_000,
        behavior: { requiresContext: false, mustUseTools: ["bash"] },
      },
    ]);
    const project = projectOn(model, Object.fromEntries(scenarios));
    run = (await project.start(["run", "--json", "--concurrency=1"], keyed).done).json;
    trials = project.byId(run);
  }, 300_000);

  test.each([
    ["invents-a-tool", "fail", /but it has none\./],
    ["wrong-arguments", "fail", /, but bash .* (failed|was refused)\./],
    ["broken-json", "fail", /, but .*\(turn 1, step 1\) \w/],
    ["call-as-text", "fail", /but it has none\./],
    ["says-nothing", "fail", /but it has none\./],
    ["repeats-itself", "fail", /still looping/],
    ["server-cannot-parse", "error", /The provider failed/],
    ["too-long", "error", /too long for the model/],
  ])("%s: %s", (id, outcome, said) => {
    const { reason, violations } = trials[id];
    expect([trials[id].outcome, reason ?? violations[0].message]).toEqual([outcome, expect.stringMatching(said)]);
  });

  test.runIf(runtime === "opencode")("an answer that runs into the limit of output tokens is an error", () => {
    const { outcome, reason } = trials.rambles;
    expect([outcome, reason]).toEqual(["error", expect.stringContaining("limit of output tokens")]);
  });

  test("a call written as text is pointed out", () => {
    expect(run.problems).toMatchObject([
      { file: "evals/call-as-text.yaml", message: expect.stringContaining("--jinja") },
    ]);
  });
});
