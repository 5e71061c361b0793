import fc from "fast-check";
import { expect, test } from "vitest";
import { sectionsOf, without } from "./sections.ts";

const outline = (prompt: string) =>
  sectionsOf(prompt).map(({ title, firstLine, lastLine, depth }) => `${depth} ${title} ${firstLine}-${lastLine}`);

const MIXED = `---
# a YAML comment
mode: primary
---
# Agent
Follow <rules> and \`<style>\`.
<rules priority="a > b">
  <rule id="1">Read <b>first</b>.</rule>
  <rule id="2">
    Ask. See <rule> above.
  </rule>
    # Inside
    text
</rules>
## Style
\`\`\`sh
# a shell comment
<fake>
</fake>
\`\`\`
<!--
# hidden
-->
<br>

Last
====
#hashtag
`;

test.each(["\n", "\r\n"])("headings and elements nest in each other, with %j", (lineEnd) => {
  expect(outline(MIXED.replaceAll("\n", lineEnd))).toEqual([
    "0 # Agent 5-25",
    '1 <rules priority="a > b"> 7-14',
    '2 <rule id="1"> 8-8',
    '2 <rule id="2"> 9-11',
    "2 # Inside 12-13",
    "1 ## Style 15-25",
    "0 Last 26-28",
  ]);
});

test("a cut takes out one section and nothing else, even where two have one title", () => {
  const prompt = "---\nmode: all\n---\n## A\none\n## A\ntwo";
  expect(sectionsOf(prompt).map((section) => without(prompt, section))).toEqual([
    "---\nmode: all\n---\n## A\ntwo",
    "---\nmode: all\n---\n## A\none\n",
  ]);
});

test("sections never cross, and each cut is as large as it says", () => {
  const line = fc.constantFrom(
    "# A",
    "## B",
    "<a>",
    "</a>",
    "<b>",
    "</b>",
    "<a>x</a>",
    "```",
    "text",
    "",
    "---",
    "</a><b>",
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 30, size: "max" }), (lines) => {
      const prompt = lines.join("\n");
      const sections = sectionsOf(prompt);
      for (const [index, section] of sections.entries()) {
        expect(prompt.length - without(prompt, section).length).toBe(section.characters);
        for (const later of sections.slice(index + 1))
          expect(later.firstLine > section.lastLine || later.lastLine <= section.lastLine).toBe(true);
      }
    }),
  );
});

test.each([
  ["- a\n  - inner\n- b\n\nRun:\n```\nx\n\ny\n```\n", ["- a 1-2", "- b 3-4", "Run: 5-10"]],
  ["---\nname: a\n---\n# Rules\n1. One\n2. Two\n", ["# Rules 4-6", "1. One 5-5", "2. Two 6-6"]],
  ["Rules\n=====\nOne\nline.\n\nTwo.\n", ["Rules 1-6", "One 3-5", "Two. 6-6"]],
])("a prompt that its headings do not divide, %j, is cut by paragraph and list item", (prompt, expected) => {
  expect(sectionsOf(prompt).map(({ title, firstLine, lastLine }) => `${title} ${firstLine}-${lastLine}`)).toEqual(
    expected,
  );
});
