// Which files of a published plugin or skill a trial gets. Their paths are from its own folder.
import { posix, resolve } from "node:path";
import { GitIgnored } from "../../base/files/git-ignored.ts";
import { type Layout, type LayoutEntry, readTree, textAt, textEntry } from "../../base/files/layout.ts";
import { isWithin, normalizePath } from "../../base/files/paths.ts";
import { groupBy } from "../../base/text/lists.ts";
import { MANIFEST, PART_KINDS, placesOf } from "../../runtimes/plugin-format.ts";
import { NOT_PROMPT, SKILL_FILE } from "../../runtimes/setup-files.ts";
import { objectOf, textOf } from "../../runtimes/transcripts/json.ts";
import type { Config } from "../config-schema.ts";
import { isSavedResult, isSuiteFile } from "../suites/suite-files.ts";
import type { PublishedPlugin, PublishedSkill } from "./published.ts";

const EVAL_NAME = /^(?:evals?|\.conduct|conduct\.ya?ml|(?:.*[-_.])?evals?(?:[-_.].*)?\.json)$/i;
/** At the top of a repository, these are for those who work on it. */
const FOR_CONTRIBUTORS = /^(?:\.(?!mcp\.json$|lsp\.json$|claude-plugin$).*|(?:AGENTS|CLAUDE)\.md)$/;
/** Besides the parts that a manifest can name. */
const ALWAYS_USED = [MANIFEST, "bin", "hooks", "monitors", "settings.json", "package.json"];
const PROSE = /\.(?:md[cx]?|txt|html)$/i;
const DESCRIPTIONS = [MANIFEST, "package.json"];
const COMMENT_LINE = /^[ \t]*(?:#|\/\/|\/?\* ).*/gm;
const FROM_ROOT = /(?:(?:ROOT|root)[}>"]*|\.\.)\/(\w[\w.-]*)/g;
const QUOTED_OR_IMPORTED = /["']([\w.-]+)["']|(?:from|import|-m) (\w+)/g;

/** Whether a file or folder is one of Conduct's or of another eval runner's, which hold the answers. */
export function isEvalName(name: string): boolean {
  return EVAL_NAME.test(name);
}

export function skillFiles(root: string, config: Config, { folder }: PublishedSkill, others: PublishedSkill[]): Layout {
  const inner = others.map((each) => each.folder).filter((each) => each !== folder && isWithin(each, folder));
  const files = filesOf(root, config, folder, inner);
  return new Map([...files].filter(([path]) => !isWithin(path, ".claude-plugin")));
}

/** Its parts, and whatever else of its folder they name. The rest, such as its README, is no part of the prompt. */
export function pluginFiles(root: string, config: Config, plugin: PublishedPlugin): Layout {
  const { folder, manifest, declaredIn } = plugin;
  const evals = textOf(objectOf(manifest.experimental).evals);
  const all = new Map(filesOf(root, config, folder, evals ? [posix.join(folder, evals)] : []));
  if (declaredIn !== posix.join(folder, MANIFEST))
    all.set(MANIFEST, textEntry(JSON.stringify(manifest), declaredIn.includes("#") ? declaredIn : `${declaredIn}#`));
  const skills = plugin.skills.map((skill) => posix.relative(`/${folder}`, `/${skill.folder}`) || ".");
  const otherParts = PART_KINDS.filter((kind) => kind !== "skills").flatMap((kind) => placesOf(manifest, kind));
  const parts = [...ALWAYS_USED, ...skills, ...otherParts];
  // A marketplace's entries may share a folder, each with only some of its skills.
  const foreign = [...all.keys()]
    .filter((path) => posix.basename(path) === SKILL_FILE && /^skills\/[^/]+\/[^/]+$/.test(path))
    .map((path) => posix.dirname(path))
    .filter((each) => !skills.includes(each));
  const own = [...all].filter(([path]) => !foreign.some((each) => isWithin(path, each)));
  const isPart = (path: string): boolean => parts.some((part) => isWithin(path, part));
  const used = new Map<string, LayoutEntry>(own.filter(([path]) => isPart(path)));
  const others = new Map(own.filter(([path]) => !isPart(path) && !isWithin(path, ".claude-plugin")));
  const byTop = groupBy([...others], ([path]) => path.split("/", 1)[0]);
  for (const [path, entry] of used) {
    const text = "link" in entry ? entry.link : (textAt(used, path) ?? "");
    const { files, tops } = namedBy(path, text);
    for (const file of files) if (others.has(file)) used.set(file, others.get(file) as LayoutEntry);
    for (const top of tops) {
      for (const [file, named] of byTop.get(top) ?? []) used.set(file, named);
      byTop.delete(top);
    }
  }
  return used;
}

/**
 * What a plugin's file may use: single `files`, and whole files or folders at its top. In prose, `docs/plans/` is more
 * often a folder of the user's, so only a path from the plugin's root or through `../` names a whole one.
 */
function namedBy(path: string, text: string): { files: string[]; tops: string[] } {
  const isProse = PROSE.test(path);
  const lines = isProse ? text : text.replace(COMMENT_LINE, "");
  const paths = (lines.match(/[\w./-]+/g) ?? []).filter((word) => word.includes("/"));
  const files = paths.map((word) => word.replace(/^[./]*\/|\.+$/g, ""));
  const fromRoot = Array.from(lines.matchAll(FROM_ROOT), ([, top = ""]) => top.replace(/\.+$/, ""));
  if (isProse || DESCRIPTIONS.includes(path)) return { files, tops: fromRoot };
  const bare = Array.from(lines.matchAll(QUOTED_OR_IMPORTED), ([, quoted, imported]) => quoted ?? imported ?? "");
  const names = [...paths.flatMap((word) => word.split("/")), ...bare];
  // An import leaves out the file's ending.
  return { files, tops: names.flatMap((name) => ["", ".js", ".ts", ".py"].map((ending) => name + ending)) };
}

/** `without` are further folders to leave out, by their paths in the project. */
function filesOf(root: string, { scenarios, fixture }: Config, folder: string, without: string[]): Layout {
  const top = resolve(root, folder);
  const ignored = new GitIgnored(top);
  const leftOut = [scenarios ?? [], fixture ?? [], without].flat().map((each) => normalizePath(root, each));
  const leavesOut = (file: string, path: string): boolean =>
    isEvalName(posix.basename(path)) ||
    (folder === "." && FOR_CONTRIBUTORS.test(path) && !path.includes("/")) ||
    isSuiteFile(root, file) ||
    isSavedResult(root, posix.join(folder, path)) ||
    leftOut.includes(posix.join(folder, path)) ||
    (posix.basename(path) !== SKILL_FILE && ignored.has(file));
  return readTree(top, ".", { root, skip: NOT_PROMPT, leavesOut });
}
