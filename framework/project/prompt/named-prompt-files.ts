import { isWithin } from "../../base/files/paths.ts";
import { realPathIn } from "../../base/files/real-path.ts";
import { didYouMean } from "../../base/input/nearest.ts";
import { InputError } from "../../base/input/problem.ts";
import type { Plan } from "../plan.ts";
import type { Project } from "../project.ts";
import { type PromptFile, promptFilesOf } from "./prompt-kinds.ts";

/** The prompt files at a path of the project, or under it, with every link to them. It throws when there is none. */
export function promptFilesAt(project: Project, plans: Plan[], path: string): PromptFile[] {
  const all = promptFilesOf(project, plans);
  const real = realPathIn(project.root, path);
  const found = all.filter(({ file }) => isWithin(file, path) || isWithin(realPathIn(project.root, file), real));
  if (found.length > 0) return found;
  const runtimes = [...new Set(plans.map(({ runtime }) => runtime.title))].join(" or ");
  const slip = didYouMean(
    path,
    all.map(({ file }) => file),
  );
  throw new InputError(`${path} is not a prompt file on ${runtimes}.${slip} \`conduct inspect\` lists them.`);
}

/** These files, and what they link to. Under `fixture: .` that is in the workspace too, prompt file or not. */
export function withLinkTargets({ root }: Project, files: Pick<PromptFile, "file">[]): string[] {
  return [...new Set(files.flatMap(({ file }) => [file, realPathIn(root, file)]))];
}
