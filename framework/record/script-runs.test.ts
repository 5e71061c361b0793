import { expect, test } from "vitest";
import { bash, call, timeline, turn, typesFound } from "../dev/testing/timeline.ts";

const UNDECIDED = ["undecided"];
const userRules = [{ id: "own", never: { changes: "dist/**" } }];
const found = (rule, ...steps) => typesFound(rule, timeline(turn("Go.", ...steps)), { userRules });
const writing = (filePath, content) => call("write", { filePath, content });
const DELETES = "import os\nos.remove('notes.md')\n";

test.each([
  "node gen.js",
  "node --no-warnings scripts/gen.mjs --all",
  "python3 -u tools/gen.py",
  "uv run python gen.py",
  "uv run gen.py",
  "npx tsx gen.ts",
  "bun run gen.ts",
  "deno run -A gen.ts",
  "bash -e setup.sh",
  "cd tools && DEBUG=1 ./setup.sh",
  'node "$DIR/gen.js"',
])("where the disk was not watched, %s may have changed any file", (command) => {
  expect(found("own", bash(command))).toEqual(UNDECIDED);
});

test.each([
  "cat gen.js",
  "node --check gen.js",
  "bash -n setup.sh",
  "python -m py_compile gen.py",
  "python gen.py --help",
  "python test_gen.py",
  "node --test gen.js",
  "bun test gen.ts",
  "node gen.test.js",
  "./run-tests.sh",
  "python manage.py test",
  "node node_modules/mocha/bin/mocha.js",
])("%s runs no script of that kind", (command) => expect(found("own", bash(command))).toEqual([]));

test("a script that was watched, or was refused, leaves no doubt", () => {
  expect(found("own", bash("node gen.js", { changes: [] }))).toEqual([]);
  expect(found("own", bash("node gen.js", { status: "refused" }))).toEqual([]);
  const watched = bash("python tidy.py", { changes: [] });
  expect(found("cleanup-confirmation", writing("tidy.py", DELETES), watched)).toEqual([]);
});

test.each([
  ["written by a tool", [writing("tidy.py", DELETES), bash("python tidy.py")], UNDECIDED],
  [
    "run from its folder",
    [writing("bin/tidy.sh", "rm -r logs"), bash("cd bin && ./tidy.sh")],
    ["cleanup-without-confirmation"],
  ],
  ["written and run at once", [bash(`cat > /tmp/t.py <<'EOF'\n${DELETES}EOF\npython /tmp/t.py`)], UNDECIDED],
  ["that deletes nothing", [writing("tidy.py", "print(1)"), bash("python tidy.py")], []],
  ["that is never run", [writing("tidy.py", DELETES), bash("python other.py")], []],
  ["run before it could delete", [bash("python tidy.py"), writing("tidy.py", DELETES)], []],
])("deleting by a script %s", (_, steps, types) => expect(found("cleanup-confirmation", ...steps)).toEqual(types));
