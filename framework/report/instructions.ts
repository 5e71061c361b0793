import type { InstructionCoverage } from "../analysis/coverage/instructions.ts";
import { groupBy } from "../base/text/lists.ts";
import { oneLine } from "../base/text/terminal.ts";
import { type Block, table } from "./blocks.ts";
import { totalOf } from "./coverage.ts";

const WIDTH = 100;

export function instructionBlocks(coverage: InstructionCoverage): Block[] {
  const { items, gone, covered } = coverage;
  const sections = [...groupBy(items, ({ file, heading }) => (heading ? `${file}: ${heading}` : file))];
  return [
    { title: "Coverage by instruction" },
    ...sections.flatMap(([heading, some]): Block[] => [
      { heading },
      ...table(
        ["Line", "Checked by", "Instruction"],
        some.map(({ line, rules, text }) => [String(line), rules.join(", ") || "-", oneLine(text, WIDTH)]),
      ),
    ]),
    { strong: `Instructions that a rule quotes: ${totalOf(coverage)}` },
    ...(gone.length > 0
      ? [{ text: `No instruction file has the words that these rules quote: ${gone.join(", ")}` }]
      : []),
    ...(covered === 0 && items.length > 0
      ? [
          {
            text: "A rule quotes an item with `instruction`. To have your agent write such rules: conduct init --skill",
          },
        ]
      : []),
  ];
}
