import { expect, test } from "vitest";
import { TestProject } from "../dev/testing/project.ts";
import { readBaseline, writeBaseline } from "./baseline.ts";

const entry = (id) => ({ id, file: `evals/${id}.yaml`, passes: 29, trials: 30, agents: ["dev"], fingerprint: "1e10" });
const BASELINE = {
  version: 2,
  runtime: "opencode",
  conductVersion: "0.2.0",
  model: "acme/model",
  selection: { tags: ["no"] },
  fingerprints: { "agents/dev.md": "0123" },
  scenarios: [entry('a: "#\n 😀'), entry("b")],
};

function saved(change = (text: string) => text) {
  const project = new TestProject();
  const place = { root: project.root, scenarioFolder: project.path("evals") };
  writeBaseline(place, { ...BASELINE, scenarios: BASELINE.scenarios.toReversed() });
  const text = project.read("evals/baseline.json");
  project.write({ "evals/baseline.json": change(text) });
  return { text, read: () => readBaseline(place) };
}

test("it is JSON with one line a scenario, in order of file", () => {
  const { text } = saved();
  expect(JSON.parse(text)).toEqual(BASELINE);
  expect(text.split("\n").filter((line) => /"id".*"passes".*"fingerprint"/.test(line))).toHaveLength(2);
});

test.each([
  ["as written", (text) => text],
  ["with a byte-order mark and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["reformatted with tabs", (text) => JSON.stringify(JSON.parse(text), null, "\t")],
])("it is read %s", (_, change) => {
  expect(saved(change).read()).toEqual(BASELINE);
});

test.each([
  [(text) => text.replace('"version": 2', '"version": 3, "more": 1'), /baseline\.json:2: .*newer Conduct/],
  [(text) => text.replace('"passes": 29', '"passes": 31'), /:15: .*more passes than trials/s],
  [(text) => text.replace('"trials": 30', '"trials": 0'), /:15: .*trials must be >= 1/],
  [(text) => text.replace(/ {4}\{ "id": "b".*/, "$&,\n$&"), /:17: .*listed twice/],
  [(text) => text.replace('  "model"', '<<<<<<< HEAD\n  "model"'), /:5: .*merge conflict/],
  [(text) => text.slice(0, -20), /is not valid JSON/],
  [() => "", /needs the key "version"/],
])("a damaged one is refused: %#", (change, message) => {
  expect(saved(change).read).toThrow(message);
});
