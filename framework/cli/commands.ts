import type { Command } from "commander";

/** Each file's default export adds the command to the program. They are spelled out for the build, which bundles them. */
const COMMANDS: Record<string, () => Promise<{ default(program: Command): void }>> = {
  run: () => import("./run.ts"),
  validate: () => import("./validate.ts"),
  rules: () => import("./rules.ts"),
  inspect: () => import("./inspect.ts"),
  show: () => import("./show.ts"),
  grade: () => import("./grade.ts"),
  baseline: () => import("./baseline.ts"),
  gate: () => import("./gate.ts"),
  compare: () => import("./compare.ts"),
  ablate: () => import("./ablate.ts"),
  coverage: () => import("./coverage.ts"),
  audit: () => import("./audit.ts"),
  report: () => import("./report.ts"),
  intents: () => import("./intents.ts"),
  trace: () => import("./trace.ts"),
  init: () => import("./init.ts"),
};

/** Loads only the command that is asked for, since loading them all would slow every start. */
export async function addCommands(program: Command, asked: string = ""): Promise<void> {
  for (const [name, load] of Object.entries(COMMANDS))
    if (name === asked || !Object.hasOwn(COMMANDS, asked)) (await load()).default(program);
}
