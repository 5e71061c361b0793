import { posix } from "node:path";
import { entryAt, type Layout, textAt } from "../../base/files/layout.ts";
import { isWithin } from "../../base/files/paths.ts";
import { realPathIn } from "../../base/files/real-path.ts";
import { listOf } from "../../base/text/lists.ts";
import type { Disk } from "../../record/timeline.ts";
import { CONTEXT_FOLDER, type Expectations, requirableFiles, type TaskType } from "../../rules/expectations.ts";
import { SKILL_FILE } from "../../runtimes/setup-files.ts";
import { type Config, DEFAULT_TASK_TYPES } from "../config-schema.ts";

/** The workspace files that a name may mean: its path there or in the project, or a tail under the context folder. */
export function findContextFiles(name: string, layout: Layout): string[] {
  const path = posix.normalize(name.replaceAll("\\", "/"));
  const inFolder = [...layout.keys()].filter((each) => isWithin(each, CONTEXT_FOLDER));
  // A published skill lies elsewhere on each runtime.
  const moved = posix.basename(path) === SKILL_FILE ? [...layout.keys()].filter((each) => each !== path) : inFolder;
  const laid = moved.filter((each) => layout.get(each)?.origin === path);
  if (laid.length > 0) return laid;
  if (entryAt(layout, path)) return [path];
  const tail = `/${path}`.toLowerCase();
  return inFolder.filter((each) => `/${each}`.toLowerCase().endsWith(tail) && entryAt(layout, each));
}

/** The project's task types, each with those of its files that the workspace has. */
export function taskTypesIn(config: Config, layout: Layout): TaskType[] {
  return Object.entries(config.taskTypes ?? DEFAULT_TASK_TYPES).map(([name, { context, files, tools }]) => ({
    name,
    context: listOf(context).flatMap((path) => findContextFiles(path, layout)),
    files: listOf(files),
    tools: listOf(tools),
  }));
}

/** The text of each of these files that a layout has. */
export function contextTextsIn(layout: Layout, files: string[]): Record<string, string> {
  return Object.fromEntries(files.map((file) => [file, textAt(layout, file)]).filter(([, text]) => text !== undefined));
}

/** The context files as daily work has them: each is read where the project keeps it, or where that links to. */
export function projectDisk({ root, prompt }: { root: string; prompt: Layout }, expectations: Expectations): Disk {
  const files = requirableFiles(expectations);
  const places = files.flatMap((file) => {
    const origin = prompt.get(file)?.origin ?? file;
    const real = realPathIn(root, origin);
    return [file, origin].filter((path) => path !== real).map((path) => [path, real]);
  });
  return { realPaths: Object.fromEntries(places), contextTexts: contextTextsIn(prompt, files) };
}
