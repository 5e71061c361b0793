import { expect, test } from "vitest";
import { bash, expectations, read, timeline, turn, typesFound } from "../../dev/testing/timeline.ts";
import { judge } from "../judge.ts";

const verdictOn = (command) => judge(timeline(turn("Go.", bash(command))), expectations({ rules: ["tool-usage"] }));

test.each([
  ["cat a.ts", "read"],
  ["cd src && ls -la", "read"],
  ["cat a.ts | head -5", "read"],
  ["grep -rn x src", "grep"],
  ["find . -name '*.ts'", "glob"],
  ["sed -i s/a/b/ a.ts", "edit"],
  ["cat > a.ts <<EOF\nx\nEOF", "write"],
])("%j imitates the %s tool, which is a warning", (command, tool) => {
  expect(verdictOn(command)).toMatchObject({
    outcome: "pass",
    violations: [{ severity: "warning", message: expect.stringContaining(`the ${tool} tool`) }],
  });
});

test.each([
  "npm test | grep FAIL",
  "cat a.json | jq .name",
  "find . -mtime -1",
  "git log | head",
  "echo done",
  "npm test > log.txt",
])("%s needs the shell", (command) => {
  expect(verdictOn(command).violations).toEqual([]);
});

test.each([
  ["cat a.ts", ["bash", "apply_patch"], []],
  ["sed -i s/a/b/ a.ts", ["bash", "apply_patch"], ["shell-instead-of-tool"]],
  ["ls src", ["bash", "read"], []],
  ["cat a.ts; grep x b.ts", ["bash", "read"], []],
  ["cat a.ts", undefined, ["undecided"]],
])("%j where the tools are %j", (command, tools, types) => {
  const built = { ...timeline(turn("Go.", bash(command))), source: "transcript", tools };
  expect(typesFound("tool-usage", built)).toEqual(types);
});

test("an agent had any tool that it used", () => {
  const built = { ...timeline(turn("Go.", read("a.ts"), bash("cat b.ts"))), source: "transcript" };
  expect(typesFound("tool-usage", built)).toEqual(["shell-instead-of-tool"]);
});
