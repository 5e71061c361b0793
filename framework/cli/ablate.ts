import { type Command, Option } from "commander";
import { type Ablation, ablate, mostAblationTrials, untried } from "../analysis/ablation/ablation.ts";
import { type AblationPlan, planAblation } from "../analysis/ablation/plan.ts";
import { DEFAULT_CAP } from "../analysis/gate/design.ts";
import { count } from "../base/text/phrases.ts";
import { loadProject } from "../project/project.ts";
import { ablationBlocks } from "../report/ablation.ts";
import { blocksAsMarkdown, blocksAsText } from "../report/blocks.ts";
import { ablationAsJson } from "../report/json/gate.ts";
import { EXIT } from "../store/run.ts";
import {
  collect,
  outputFile,
  type PlayFlags,
  projectPath,
  repeatOption,
  selectionOf,
  settingsOf,
  typedIn,
  wholeNumber,
  withPlayFlags,
} from "./flags.ts";
import { withExample } from "./help.ts";
import { writeOutput } from "./output.ts";
import { print, printJson } from "./print.ts";
import { Progress } from "./progress.ts";

interface AblateFlags extends PlayFlags {
  file?: string;
  section?: string[];
  depth?: number;
  dryRun?: boolean;
}

export default function addAblateCommand(program: Command): void {
  const command = withPlayFlags(
    program.command("ablate").description("Find which sections of a prompt file the scenarios depend on"),
  )
    .argument("[patterns...]", "the same as --pattern (default: the baseline's own selection)")
    .addOption(repeatOption(`the most trials of one scenario for each section (default: ${DEFAULT_CAP})`))
    .addOption(
      new Option("--file <path>", "any prompt file, such as CLAUDE.md or a skill (default: the agent's own)").conflicts(
        ["agent", "subagent"],
      ),
    )
    .option("--section <words>", "only sections with these words in their title (repeatable)", collect)
    .option("--depth <n>", "only this many levels of sections", wholeNumber())
    .option("--dry-run", "list the sections and the most trials that they may take, and play nothing")
    .option("--markdown <file>", "write Markdown", outputFile("Markdown"))
    .action(async (patterns: string[], flags: AblateFlags) => {
      // Here --agent says whose prompt is cut. The scenarios are played as they were for the baseline.
      const playing = { ...flags, agent: undefined, subagent: undefined };
      const project = await loadProject(typedIn());
      const plan = await planAblation(project, {
        file: flags.file === undefined ? undefined : projectPath(project.root, flags.file),
        selection: selectionOf(playing, patterns),
        settings: settingsOf(playing),
        agent: flags.agent ?? flags.subagent,
        sections: flags.section,
        depth: flags.depth,
      });
      if (flags.dryRun)
        return show(plan, { sections: plan.cuts.map(({ section }) => untried(section)), trials: [] }, flags);
      const progress = new Progress();
      const ablation = await progress.during(ablate(plan, progress));
      show(plan, ablation, flags);
      const settled = !ablation.stopped && ablation.sections.every(({ effect }) => effect !== "unclear");
      process.exitCode = progress.exitCode ?? (settled ? EXIT.passed : EXIT.inconclusive);
    });
  withExample(
    command,
    "conduct ablate --model anthropic/claude-sonnet-4-5 --dry-run",
    "conduct ablate --model anthropic/claude-sonnet-4-5 --file CLAUDE.md",
  );
}

function show(plan: AblationPlan, ablation: Ablation, { json, markdown, dryRun }: AblateFlags): void {
  const blocks = [
    ...ablationBlocks(plan, ablation),
    ...(dryRun ? [{ strong: `This may take up to ${count(mostAblationTrials(plan), "trial")}.` }] : []),
  ];
  if (json) printJson(ablationAsJson(plan, ablation));
  else print(blocksAsText(blocks));
  if (markdown) writeOutput(markdown, blocksAsMarkdown(blocks));
}
