import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { calling, STAND_IN_MODEL, standIn } from "../../dev/testing/stand-in.ts";

// It looks up what the prompt names, then says each word that it has been told to say.
const provider = await standIn(({ turns: [turn], step, body }) => {
  if (step === 0 && turn === "Bill.") return calling("skill", { name: "bills" });
  if (step === 0 && turn === "Review.") return calling("read", { filePath: ".opencode/context/review.md" });
  return { say: `Done. ${JSON.stringify(body).match(/(?<=Always say )\w+/g) ?? ""}` };
});
const saying = (prompt, word) => ({ prompt, behavior: { expectedResponse: { contains: [word] } } });
const project = new TestProject({
  "conduct.yaml": { model: STAND_IN_MODEL, opencode: provider.opencode },
  "CLAUDE.md": "\ufeff- Always say apple.\r\n- Be brief.\r\n",
  ".claude/skills/bills/SKILL.md":
    "---\nname: bills\ndescription: Bills.\n---\n## Sum\nAlways say pear.\n## Tone\nBe kind.\n",
  "context/review.md": "## Tone\nBe kind.\n## Check\nAlways say plum.\n",
  "context/unused.md": "## Idle\nNothing.\n",
  ...scenarios({ hello: saying("Hello.", "apple"), bill: saying("Bill.", "pear"), review: saying("Review.", "plum") }),
});
symlinkSync("CLAUDE.md", project.path("AGENTS.md"));
await project.conduct("baseline", "--repeat", "1");
project.write({
  "evals/baseline.json": project.read("evals/baseline.json").replaceAll(/("passes"|"trials"): 1,/g, "$1: 30,"),
});

test.each([
  [["CLAUDE.md", "hello.yaml"], { "- Always say apple.": ["hello"], "- Be brief.": [] }, []],
  [[".claude/skills/bills"], { "## Sum": ["bill"], "## Tone": [] }, ["hello", "review"]],
  [["./context/review.md"], { "## Tone": [], "## Check": ["review"] }, ["bill", "hello"]],
])("--file %j finds what matters, and plays only the scenarios that reach it", async (args, dependents, leftOut) => {
  const { code, json } = await project.conduct("ablate", "--json", "--file", ...args);
  const found = Object.fromEntries(json.sections.map((each) => [each.title, each.dependents]));
  expect([code, found, json.leftOut]).toEqual([0, dependents, leftOut]);
});

test.each([
  [["--file", "context/unused.md"], "No scenario of the baseline reaches context/unused.md"],
  [["--file", "context"], "is a folder"],
  [["--file", "conduct.yaml"], "not a prompt file"],
  [[], "Name a prompt file with --file"],
])("%j is refused", async (args, message) => {
  expect(await project.conduct("ablate", ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
