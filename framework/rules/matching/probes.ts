// Files and folders that a task makes and removes again, as an agent does with a script to try something out.
import { foldersOf } from "../../base/files/paths.ts";
import { remembered } from "../../base/text/remember.ts";
import type { Change, Operation } from "../../record/operation.ts";
import type { Task } from "../../record/outline.ts";

/** Whether a normalized path is one of them, or lies in one. */
export function isThrownAway(path: string, task: Task): boolean {
  const probes = probesIn(task);
  return probes.size > 0 && [path, ...foldersOf(path)].some((each) => probes.has(each));
}

const probesIn = remembered(({ actions }: Task): Set<string> => {
  const [known, made, probes] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const operations = actions.flatMap((action) => action.operations).filter(({ ran }) => ran !== false);
  if (!operations.some(({ changes }) => changes.some(({ kind }) => kind === "delete"))) return probes;
  for (const operation of operations) {
    const { command, reads, folders, changes, succeeded } = operation;
    if (command?.spellings.at(-1)?.startsWith("git commit")) made.clear();
    for (const folder of folders) if (!known.has(folder)) made.add(folder);
    for (const change of changes) {
      const { kind, path } = change;
      if (kind === "delete" && succeeded !== false && made.has(path)) probes.add(path);
      if (kind !== "write") continue;
      if (change.created ?? (!known.has(path) && mayBeNew(change, operation))) made.add(path);
      for (const each of [path, ...foldersOf(path)]) probes.delete(each);
    }
    for (const path of [...reads, ...changes.map((change) => change.path)])
      for (const each of [path, ...foldersOf(path)]) known.add(each);
  }
  return probes;
});

/** Only a file that is there can be edited or added to. A dot file, such as .env, is too often the user's own. */
function mayBeNew({ path, inPlace }: Change, { tools, command }: Operation): boolean {
  if (/(?:^|\/)\.[^/]*$/.test(path)) return false;
  return command ? !inPlace && command.appends.length === 0 && command.program !== "git" : tools.includes("write");
}
