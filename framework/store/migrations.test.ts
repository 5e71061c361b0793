// Every reader applies the list of migrations, shown by pretending that each format has two more versions.
import { expect, onTestFinished, test } from "vitest";
import { shippedFile } from "../base/files/shipped.ts";
import { readTextFile } from "../base/input/text-file.ts";
import { toRecord } from "../intent/ledger/record.ts";
import { MIGRATIONS, migrate, VERSIONS } from "../record/formats.ts";
import { readBaseline } from "./baseline.ts";
import { readRun, readTimeline } from "./run-folder.ts";

const root = shippedFile("framework/store/formats/1");
const run = () => readRun(`${root}/run`);
const record = () => JSON.parse(readTextFile(`${root}/.orchestration/agent_trace.jsonl`, 10_000));

function addVersions(format, field) {
  const [version, length] = [VERSIONS[format], MIGRATIONS.length];
  onTestFinished(() => {
    VERSIONS[format] = version;
    MIGRATIONS.length = length;
  });
  for (const mark of ["a", "b"]) {
    const apply = (stored) => ({ ...stored, [field]: `${stored[field]}+${mark}` });
    MIGRATIONS.push({ format, from: VERSIONS[format]++, apply });
  }
}

test.each([
  ["run", "model", run],
  ["trial", "model", () => run().trials[0]],
  ["timeline", "source", () => readTimeline(run(), run().trials[0])],
  ["baseline", "model", () => readBaseline({ root, scenarioFolder: `${root}/evals` })],
  ["ledger", "id", () => toRecord(record(), 1)],
])("a stored %s passes through each of its own migrations", (format, field, read) => {
  const before = read();
  for (const each of Object.keys(VERSIONS)) addVersions(each, field);
  const after = read();
  expect(after[field]).toBe(`${before[field]}+a+b`);
  if (format !== "ledger") expect(after.version).toBe(VERSIONS[format]);
});

test("migrations that a value has had are not repeated, and another tool's ledger record gets none", () => {
  addVersions("ledger", "id");
  expect(migrate("ledger", { id: "x" }, VERSIONS.ledger - 1)).toEqual({ id: "x+b" });
  expect(toRecord({ id: "x" }, 1).id).toBe("x");
});
