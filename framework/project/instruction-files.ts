import { type Layout, textAt } from "../base/files/layout.ts";
import { realPathIn } from "../base/files/real-path.ts";
import { RUNTIMES } from "../runtimes/index.ts";
import type { ProjectSettings } from "./project.ts";
import { readPromptFiles } from "./prompt/prompt-files.ts";
import { chooseRuntime } from "./runtime-choice.ts";

export interface InstructionFile {
  /** Its path in the project. */
  file: string;
  text: string;
}

/** The instruction files that any runtime reads in a project, and the prompt files in `also`. A link's target is listed once. */
export function instructionFilesOf({ root, config }: ProjectSettings, also: string[] = []): InstructionFile[] {
  const files = new Map<string, string>();
  const add = (layout: Layout, path: string): void => {
    const text = textAt(layout, path);
    if (text !== undefined) files.set(realPathIn(root, layout.get(path)?.origin ?? path), text);
  };
  for (const { name } of RUNTIMES) {
    const runtime = chooseRuntime({ root, config }, name);
    const { setup, project } = runtime;
    const layout = readPromptFiles(config, runtime);
    const quoted = [...layout].flatMap(([path, { origin = path }]) => (also.includes(origin) ? path : []));
    for (const path of [
      ...setup.instructionFiles(layout, project),
      ...setup.contents(layout, project).nested,
      ...quoted,
    ])
      add(layout, path);
  }
  const depth = (file: string): number => file.split("/").length;
  return [...files].map(([file, text]) => ({ file, text })).sort((a, b) => depth(a.file) - depth(b.file));
}
