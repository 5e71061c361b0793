import { expect, test } from "vitest";
import { onEachRuntime } from "../../dev/testing/runtimes.ts";
import { standIn } from "../../dev/testing/stand-in.ts";

const skill = (name) => `---\nname: ${name}\ndescription: Does ${name}\n---\nDo it well.\n`;
const QUERIES = [
  { query: "Take notes", should_trigger: true },
  { query: "Take plans", should_trigger: true },
  { query: "Take none", should_trigger: false },
];

onEachRuntime(({ projectOn, keyed, running }) => {
  test("a trigger's trial ends at the choice, and the report says which skill was taken", async () => {
    // It reads the skill that the query names, and would then work without end.
    const model = await standIn(({ prompt, step }) => {
      const name = /Take (notes|plans)/.exec(prompt)?.[1];
      const folders = [".claude", ".agents", ".opencode"].map((folder) => `${folder}/skills/${name}/SKILL.md`);
      return running(name && step === 0 ? `cat ${folders.join(" ")}` : "ls");
    });
    const project = projectOn(model, {}).write({
      "skills/notes/SKILL.md": skill("notes"),
      "skills/plans/SKILL.md": skill("plans"),
      "skills/notes/evals/trigger-evals.json": JSON.stringify(QUERIES),
    });
    const { json } = await project.start(["run", "--json", "--concurrency=1"], keyed).done;
    expect(json.triggers, JSON.stringify(json.trials)).toEqual([
      { skill: "notes", hits: 1, misses: 1, falseTriggers: 0, rightlyLeft: 1, takenInstead: { plans: 1 } },
    ]);
    expect(json.trials.map(({ toolCalls }) => toolCalls)).toEqual([1, 1, 1]);
  }, 240_000);
});
