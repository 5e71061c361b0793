// The files that are no part of the set-up, and that its hooks, commands and skills take in.

import { posix, resolve } from "node:path";
import { frozen, type Layout, type LayoutEntry, layered, textAt } from "../../base/files/layout.ts";
import { isWithin } from "../../base/files/paths.ts";
import { listOf } from "../../base/text/lists.ts";
import { CONTEXT_FOLDER } from "../../rules/expectations.ts";
import { commandIn, type Offered } from "../../runtimes/setup-contents.ts";
import { filesIn, filesUnder, SKILL_FILE } from "../../runtimes/setup-files.ts";
import type { Config } from "../config-schema.ts";
import { DEFAULT_SCENARIOS } from "../config-schema.ts";
import { withoutIgnored } from "../fixture.ts";
import { isEvalName } from "../plugins/shipped-files.ts";
import type { ChosenRuntime } from "../runtime-choice.ts";
import { type Script, scriptIn, scriptReader } from "./files-of-scripts.ts";
import { withoutExcluded } from "./prompt-files.ts";

/** A command or a skill takes in what !`command` prints. */
const INLINE_COMMAND = /(?<=!`)[^`\n]+(?=`)/g;

/** It is laid under the fixture's own, so it replaces none. */
export interface TakenIn {
  entry: LayoutEntry;
  /** The commands and skills that take it in when they are used. Absent where a hook or a tool does, at any time. */
  by?: Offered[];
}

const takenIn = new WeakMap<Layout, Map<string, TakenIn>>();

/** The files of the project, or of a fixture, that the set-up in `layout` takes in, by their paths in a workspace. */
export function filesTakenIn(
  config: Config,
  layout: Layout,
  runtime: ChosenRuntime,
  fixture: string = ".",
): Map<string, TakenIn> {
  const known = takenIn.get(layout);
  if (known) return known;
  const { setup, project } = runtime;
  const { root } = project;
  const folder = resolve(root, fixture);
  const read = scriptReader(root, folder);
  // A plugin or a published skill has its own files with it, and its eval files stay out.
  const moved = filesUnder(layout, [setup.skillFolder, ...listOf(setup.pluginFolder)]);
  const origins = new Set(moved.map(({ path }) => layout.get(path)?.origin));
  const isNeeded = (path: string): boolean =>
    layout.has(path) || (!origins.has(path) && !path.split("/").some(isEvalName));
  const usable = (files: Layout): Layout => {
    const needed = new Map([...files].filter(([path]) => folder !== root || isNeeded(path)));
    return frozen(withoutExcluded(config, folder === root ? needed : withoutIgnored(folder, needed)));
  };
  const { commands, skills } = setup.contents(layout, project);
  const found = new Map<string, TakenIn>();
  for (const offered of [...commands, ...skills]) {
    const text = offered.definition?.join("\n") ?? textAt(layout, offered.path ?? "");
    const inline = text?.match(INLINE_COMMAND) ?? [];
    const files = layered(filesIn(root, folder, offered.attaches ?? []), read(inline.map((text) => ({ text }))));
    for (const [path, entry] of usable(files))
      found.set(path, { entry, by: [...(found.get(path)?.by ?? []), offered] });
  }
  const answers = config.scenarios ?? DEFAULT_SCENARIOS;
  for (const [path, entry] of usable(read(actingScripts(layout, runtime, skills))))
    if (folder !== root || !isWithin(path, answers)) found.set(path, { entry });
  takenIn.set(layout, found);
  return found;
}

/** What runs by itself: the commands of the settings, the scripts that those name, and tools and plugins. */
function actingScripts(layout: Layout, { setup, project }: ChosenRuntime, skills: Offered[]): Script[] {
  const included = new Set(setup.includedFiles?.(layout, project));
  const passive = [CONTEXT_FOLDER, ...skills.flatMap(({ path }) => (path ? posix.dirname(path) : []))];
  const isSetup = (path: string): boolean =>
    setup.places.some((place) => isWithin(path.replace(/^(?:\.\.\/)+/, ""), place.replace(/\/$/, ""))) &&
    !passive.some((folder) => isWithin(path, folder));
  const paths = [...layout.keys()].filter((path) => included.has(path) || isSetup(path));
  return [
    ...scriptIn("settings.json", JSON.stringify(project.settings)),
    ...paths.flatMap((path) => scriptIn(path, textAt(layout, path) ?? "")),
  ];
}

/** Those that a scenario needs: for its hooks and skills, and for the commands that its prompts run. */
export function filesNeededBy(
  config: Config,
  prompts: { text: string }[],
  prompt: Layout,
  runtime: ChosenRuntime,
): Layout {
  const names = prompts.flatMap(({ text }) => commandIn(text)?.name ?? []);
  const mayBeUsed = ({ name, path = "" }: Offered): boolean =>
    names.includes(name) || posix.basename(path) === SKILL_FILE;
  const needed = [...filesTakenIn(config, prompt, runtime)].filter(([, { by }]) => by?.some(mayBeUsed) ?? true);
  return new Map(needed.map(([path, { entry }]) => [path, entry]));
}
