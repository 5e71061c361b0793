// Claude Code's own rules for finding skills, commands, agents and tools, applied to a layout.

import { posix } from "node:path";
import { type Layout, textAt } from "../../base/files/layout.ts";
import { type Agent, settingOf } from "../agents.ts";
import type { RuntimeSettings } from "../runtime.ts";
import type { Offered, SetupContents } from "../setup-contents.ts";
import { serverName } from "../setup-contents.ts";
import { atEachLevel, filesUnder, levelsOf } from "../setup-files.ts";
import { textOf } from "../transcripts/json.ts";
import { mentionsIn, nestedFiles } from "./instructions.ts";
import { pluginMarkdownIn, pluginSkillsIn } from "./plugins.ts";
import { mcpServersIn } from "./settings.ts";

/** A skill's folder gives its name. One in a subfolder's .claude is offered once the agent works there. */
export const SKILL_PATH = /(?:^|\/)\.claude\/skills\/([^/]+)\/SKILL\.md$/;

export function contents(layout: Layout, project: RuntimeSettings): SetupContents {
  const offered = (name: string, path: string): Offered => {
    const attaches = mentionsIn(textAt(layout, path) ?? "").filter((written) => !/^[~/]/.test(written));
    return { name, path, attaches: attaches.map((written) => posix.normalize(written.replace(/[.,;:!?)]+$/, ""))) };
  };
  const skills = [...layout.keys()].flatMap((path) => {
    const name = SKILL_PATH.exec(path)?.[1];
    return name ? offered(name, path) : [];
  });
  const commands = [
    ...markdownIn(layout, project, "commands"),
    ...pluginMarkdownIn(layout, "commands").map(({ plugin, id, path }) => ({ id: `${plugin}:${id}`, path })),
  ];
  return {
    nested: nestedFiles(layout, project),
    skills: [...skills, ...pluginSkillsIn(layout).map(({ name, path }) => offered(name, path))],
    commands: commands.map(({ id, path }) => offered(id.replaceAll("/", ":"), path)),
    tools: Object.keys(mcpServersIn(layout, project)).map((name) => ({ name: `${serverName(name)}_*` })),
  };
}

/** The agents of .claude/agents, where Claude Code passes over a file that gives no name, and those of plugins. */
export function agentFilesIn(layout: Layout, project: RuntimeSettings): Agent[] {
  const nameIn = (path: string): string | undefined => textOf(settingOf(textAt(layout, path) ?? "", "name"));
  const own = markdownIn(layout, project, "agents").map(({ id, path }) => ({ name: nameIn(path), id, path }));
  const ofPlugins = pluginMarkdownIn(layout, "agents").map(({ plugin, id, path }) => {
    const name = [plugin, ...id.split("/").slice(0, -1), nameIn(path) ?? posix.basename(id)].join(":");
    return { name, id, path };
  });
  return [...own, ...ofPlugins].flatMap(({ name, id, path }) =>
    name ? { name, id, path, origin: layout.get(path)?.origin ?? path } : [],
  );
}

/** The Markdown files of one folder of .claude, each with its path from there, less the ending. */
export function markdownIn(layout: Layout, { root }: RuntimeSettings, folder: string): { id: string; path: string }[] {
  return filesUnder(layout, atEachLevel(levelsOf(root), [`.claude/${folder}`])).flatMap(({ path, rest }) =>
    rest.endsWith(".md") ? { id: rest.slice(0, -".md".length), path } : [],
  );
}
