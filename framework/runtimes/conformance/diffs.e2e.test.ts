// On every runtime, each change to a file can be read afterwards as a diff.
import { expect, test } from "vitest";
import { lacksRuntime } from "../../dev/testing/programs.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { outlineOf } from "../../record/outliner.ts";
import { diffsOf } from "../../report/file-diffs.ts";
import { RUNTIMES } from "../index.ts";

const scenario = {
  prompt: "Do the work.",
  files: { "a.txt": "one\ntwo\n", "old.txt": "gone\n" },
  setup: ["echo laid > set.txt"],
  script: [
    { write: { filePath: "new.txt", content: "fresh\n" } },
    { read: { filePath: "a.txt" } },
    { edit: { filePath: "a.txt", oldString: "one", newString: "uno" } },
    { bash: { command: "sed -i s/two/dos/ a.txt; echo more >> set.txt; rm old.txt; printf 'a\\0' > blob; false" } },
    { write: { filePath: "new.txt", content: "fresh\nagain\n" } },
  ],
};

for (const { name } of RUNTIMES)
  test.skipIf(lacksRuntime(name))(`${name}: a write, an edit and a command each have their diffs`, async () => {
    const { changes } = await new TestProject(scenarios({ changes: scenario })).trials("--runtime", name);
    const timeline = changes.timeline();
    const [written, , edited, commanded, rewritten] = outlineOf(timeline).actions.map((action) =>
      Object.fromEntries(diffsOf(action, timeline.root).map(({ path, lines }) => [path, lines?.match(/^[+-].*/gm)])),
    );
    expect([written, edited, commanded]).toStrictEqual([
      { "new.txt": ["+fresh"] },
      { "a.txt": ["-one", "+uno"] },
      { "a.txt": ["-two", "+dos"], "set.txt": ["+more"], "old.txt": ["-gone"], blob: undefined },
    ]);
    expect(rewritten).toEqual({ "new.txt": ["+again"] });
  });
