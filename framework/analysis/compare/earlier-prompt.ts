import { mkdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { commitOf, copyCommit } from "../../base/files/commit.ts";
import { listFiles, repositoryOf } from "../../base/files/git.ts";
import type { Layout, LayoutEntry } from "../../base/files/layout.ts";
import { isWithin } from "../../base/files/paths.ts";
import { makeScratch } from "../../base/system/scratch.ts";
import type { Plan } from "../../project/plan.ts";
import type { Project } from "../../project/project.ts";
import { readPromptFiles } from "../../project/prompt/prompt-files.ts";
import { promptFilesOf } from "../../project/prompt/prompt-kinds.ts";
import type { Revision } from "../../project/prompt/revision.ts";

/** The prompt files of some plans as a commit has them. They are found as today's are, by today's conduct.yaml. */
export async function promptAt(project: Project, plans: Plan[], ref: string): Promise<Revision> {
  const commit = await commitOf(project.root, ref);
  const top = repositoryOf(project.root) ?? project.root;
  const ignored = await listFiles(top, ["--others", "--ignored", "--exclude-standard", "--directory"]);
  // No commit has a file that git ignores, so it stays as it is.
  const isIgnored = (file: string): boolean =>
    ignored.some((path) => isWithin(resolve(project.root, file), resolve(top, path)));
  const scratch = makeScratch();
  try {
    const copy = join(scratch.folder, "commit");
    await copyCommit(top, commit, copy);
    const root = join(copy, relative(top, project.root));
    const prompts = new Map<string, Layout>();
    const earlier = plans.map(({ runtime: today, prompt: now, scenario }) => {
      mkdirSync(join(root, scenario.fixture ?? "."), { recursive: true });
      const runtime = { ...today, project: { ...today.project, root } };
      const prompt =
        prompts.get(runtime.name) ??
        new Map([
          ...[...now].filter(([path, { origin = path }]) => isIgnored(origin)),
          ...readPromptFiles(project.config, runtime),
        ]);
      prompts.set(runtime.name, prompt);
      return { runtime, prompt, scenario };
    });
    const today = new Map(promptFilesOf(project, plans).map(({ file, fingerprint }) => [file, fingerprint]));
    const edits = new Map<string, LayoutEntry | undefined>();
    for (const file of today.keys()) if (!isIgnored(file)) edits.set(file, undefined);
    for (const { file, fingerprint, entry } of promptFilesOf(project, earlier)) {
      if (today.get(file) === fingerprint) edits.delete(file);
      else edits.set(file, entry);
    }
    return { edits, prompts };
  } finally {
    scratch.remove();
  }
}
