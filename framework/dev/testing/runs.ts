// Stored runs, built in memory, for what reads them.
import { expectations } from "./timeline.ts";

const OUTCOMES = { "+": "pass", "-": "fail", e: "error", s: "skip" };

/** Each scenario's trials are spelled with + (pass), - (fail), e (error) and s (skip). `message` explains the last three. */
export function builtRun(marks: Record<string, string>, more = {}, message = "It went wrong.") {
  const scenarios = Object.keys(marks).map((id) => ({ id, file: `evals/${id}.yaml`, fingerprint: "1" }));
  const trials = scenarios.flatMap(({ id, file }) =>
    [...marks[id]].map((mark, index) => ({
      scenario: id,
      name: id,
      file,
      attempt: index + 1,
      folder: `trials/${id}-${index + 1}`,
      model: "acme/model",
      outcome: OUTCOMES[mark],
      reason: "es".includes(mark) ? message : undefined,
      rules: [],
      durationMs: 1500,
      violations: mark === "-" ? [{ rule: "behavior", type: "wrong", severity: "error", message, fails: true }] : [],
      usage: { inputTokens: 1000, outputTokens: 100, cost: 0.01 },
      expectations: expectations(),
    })),
  );
  const startedAt = "2026-01-01T00:00:00.000Z";
  return {
    version: 1,
    kind: "run",
    model: "acme/model",
    dir: "/runs/one",
    startedAt,
    finishedAt: startedAt,
    selection: {},
    settings: {},
    fingerprints: {},
    problems: [],
    scenarios,
    trials,
    ...more,
  };
}
