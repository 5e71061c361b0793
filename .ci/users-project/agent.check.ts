import { evaluate } from "agent-conduct";
import { TraceLogger } from "agent-conduct/intent";
import { describeScenarios } from "agent-conduct/vitest";
import { expect, test } from "vitest";

await describeScenarios("intent.yaml", {
  check(timeline) {
    expect(timeline).toLoadContextBefore("code.md");
    expect(timeline).toTraceIntent("INT-1", "src/one.js");
    expect(evaluate(timeline).outcome).toBe("pass");
  },
});

test("a project without a ledger has no traces", async () => {
  expect(await new TraceLogger(process.cwd()).getTracesByIntent("INT-1")).toEqual([]);
});
