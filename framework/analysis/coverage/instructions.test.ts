import { expect, test } from "vitest";
import { TestProject } from "../../dev/testing/project.ts";
import { loadProject } from "../../project/project.ts";
import { instructionCoverageOf } from "./instructions.ts";

const TEXT = `# Shop

@docs/more.md

Run the **tests**
before you commit.

## Git

- Never force a push.
  - Not even with a lease.
- Sign your commits

Build with:

\`\`\`sh
# not a heading
make all
\`\`\`

| Path | Rule |
| --- | --- |
| dist | Never edit |
`;
const quoting = (id, instruction) => ({ id, instruction, never: { command: id } });

test.each([
  ["as typed", TEXT],
  ["with a byte-order mark and CRLF", `\ufeff${TEXT.replaceAll("\n", "\r\n")}`],
])("items are listed by heading, with the rules that quote them, in a file saved %s", async (_, text) => {
  const rules = [
    quoting("tested", "run the tests before you commit"),
    quoting("force", "Never force a push. - Not even with a lease."),
    quoting("build", "make all"),
    quoting("old", "Use yarn"),
  ];
  const files = { "CLAUDE.md": text, "api/AGENTS.md": "Be brief.\n", "conduct.yaml": { rules } };
  const project = await loadProject(new TestProject(files).root);
  const { items, ...totals } = instructionCoverageOf(project, project.rules.own);
  expect(items.map(({ file, line, heading, rules }) => `${file}:${line} ${heading} ${rules}`.trim())).toEqual([
    "CLAUDE.md:5 Shop tested",
    "CLAUDE.md:10 Git force",
    "CLAUDE.md:11 Git force",
    "CLAUDE.md:12 Git",
    "CLAUDE.md:14 Git build",
    "CLAUDE.md:23 Git",
    "api/AGENTS.md:1",
  ]);
  expect(totals).toMatchObject({ covered: 4, total: 7, gone: ["old"] });
});
