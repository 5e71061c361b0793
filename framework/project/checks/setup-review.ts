// What in a project looks meant for the model and would not reach it, and what its set-up lacks.

import { posix, resolve } from "node:path";
import { type Layout, layered, textAt } from "../../base/files/layout.ts";
import { isWithin } from "../../base/files/paths.ts";
import type { Problem } from "../../base/input/problem.ts";
import { distinct, listOf } from "../../base/text/lists.ts";
import { someOf } from "../../base/text/phrases.ts";
import { RUNTIMES } from "../../runtimes/index.ts";
import type { Ignored, SetupReview } from "../../runtimes/setup-contents.ts";
import { filesIn, filesMatching, filesUnder, findSetupFiles, levelsOf } from "../../runtimes/setup-files.ts";
import type { Config } from "../config-schema.ts";
import type { Plan } from "../plan.ts";
import { notCarriedOver } from "../plugins/lay.ts";
import { findPublished, foldersForScenarios } from "../plugins/published.ts";
import { fixturePromptFiles, isExcluded, listedFiles } from "../prompt/prompt-files.ts";
import { rulesOnLeftOutServers } from "../reach.ts";
import { misspelledAmong, respelled } from "./letter-case.ts";

/** The dot folders of our runtimes and of other coding agents, without the dot. */
const FOLDERS = [
  ...RUNTIMES.flatMap(({ setup }) => setup.places.flatMap((place) => /^\.(\w+)\//.exec(place)?.[1] ?? [])),
  "cursor",
  "windsurf",
];
/** The files that one coding agent or another reads by itself. */
const INSTRUCTION_LIKE = [
  /(?:^|\/)(?:(?:AGENTS|CLAUDE|GEMINI)(?:\.local|\.override)?|CONTEXT|SKILL)\.md$/,
  /^(?:\.\.\/)*agent\.md$/i,
  /(?:^|\/)\.(?:cursor|windsurf|cline)rules(?:$|\/)|(?:^|\/)\.mcp\.json$/,
  new RegExp(String.raw`(?:^|/)\.(?:${FOLDERS.join("|")})/(?:rules|commands?|agents?)/.+\.(?:mdc?|toml)$`),
  /(?:^|\/)\.github\/(?:copilot-instructions|instructions\/.+)\.md$/,
];
/** Where such files lie in a top folder. These are looked for even when git ignores them. */
const USUAL_PLACES = [
  "*.md",
  ".{cursor,windsurf,cline}rules",
  ".mcp.json",
  `.{${FOLDERS},github}/{*.md,{rules,command,commands,agents,instructions}/**}`,
  `.{${FOLDERS}}/{skill,skills}/*/*.md`,
];
const TEST_DATA = /(?:^|\/)(?:_*fixtures?_*|testdata)\//;
const MOST_SINGLE_WARNINGS = 3;

type Planned = Pick<Plan, "runtime" | "prompt"> &
  Partial<Pick<Plan, "reach" | "expectations">> & { scenario: { file?: string; fixture?: string } };

/** The files of a project, or of a fixture, that look meant for some agent, by their paths in a workspace. */
export function instructionLikeFiles(root: string, config: Config, fixture: string = "."): Layout {
  const folder = resolve(root, fixture);
  const others = folder === root ? foldersForScenarios(root, config) : [];
  const looksSo = (path: string): boolean =>
    (INSTRUCTION_LIKE.some((pattern) => pattern.test(path)) || respelled(path) !== path) &&
    !TEST_DATA.test(path) &&
    !others.some((other) => isWithin(path, other));
  const usual = (folder === root ? levelsOf(root) : ["."]).flatMap((level) =>
    filesMatching(resolve(folder, level), USUAL_PLACES).map((path) => posix.join(level, path)),
  );
  return filesIn(root, folder, [...usual.filter(looksSo), ...findSetupFiles(folder, looksSo)]);
}

/** Reviews each set-up that some plans have. */
export function reviewSetup(config: Config, plans: Planned[]): SetupReview {
  const setups = distinct(plans, ({ runtime, scenario }) => `${runtime.name} ${scenario.fixture}`);
  const root = plans[0]?.runtime.project.root;
  const own = root === undefined ? new Map() : instructionLikeFiles(root, config);
  const reviews = setups.map((plan) => reviewOne(config, plan, own));

  const leftOut = plans.flatMap(({ reach }) => reach?.leftOut ?? []);
  const servers = leftOut.map(({ file, why }) => ({ file, why: `this MCP server is left out, since ${why}` }));
  const unfailing = plans.flatMap(({ scenario: { file }, reach, expectations }) =>
    file && reach && expectations ? rulesOnLeftOutServers(file, reach, expectations) : [],
  );
  return {
    ignored: distinct([...reviews.flatMap(({ ignored }) => ignored), ...servers]),
    problems: distinct([...reviews.flatMap(({ problems }) => problems), ...unfailing]),
  };
}

/** The same as messages. A file that `promptFiles` lists is known to the user, and draws none. */
export function setupProblems({ root, config }: { root: string; config: Config }, plans: Planned[]): Problem[] {
  const { ignored, problems } = reviewSetup(config, plans);
  const listed = new Set(listedFiles(root, config));
  const byReason = new Map<string, string[]>();
  for (const { file, why, quiet } of ignored)
    if (!quiet && !listed.has(file)) byReason.set(why, [...(byReason.get(why) ?? []), file]);
  const warnings = [...byReason].flatMap(([why, files]) =>
    files.slice(0, MOST_SINGLE_WARNINGS).map((file, index): Problem => {
      const rest = index === MOST_SINGLE_WARNINGS - 1 ? files.slice(MOST_SINGLE_WARNINGS) : [];
      const others = rest.length > 0 ? `. The same goes for ${someOf(rest)}` : "";
      return { file, line: 0, severity: "warning", message: `does not reach the model: ${why}${others}` };
    }),
  );
  return [...problems, ...warnings];
}

function reviewOne(
  config: Config,
  { runtime, prompt, scenario: { fixture = "." } }: Planned,
  own: Layout,
): SetupReview {
  const { setup, project, title } = runtime;
  const layout = layered(fixturePromptFiles(config, runtime, fixture), prompt);
  setup.adapt(layout, project, false);
  const brought =
    resolve(project.root, fixture) === project.root ? [] : instructionLikeFiles(project.root, config, fixture);
  const lost = notCarriedOver(findPublished(project.root, config), config, runtime);
  // What is published lies elsewhere in a workspace than in the project.
  const moved = filesUnder(layout, [setup.skillFolder, ...listOf(setup.pluginFolder)]).flatMap(
    ({ path }) => layout.get(path)?.origin ?? [],
  );
  const candidates = layered(brought, own);
  for (const file of [...moved, ...lost.map((each) => each.file)])
    if (own.has(file) && !layout.has(file)) candidates.delete(file);
  const { ignored, problems } = setup.review?.(layout, project, [...candidates.keys()]) ?? {
    ignored: [],
    problems: [],
  };
  const excluded = [...candidates]
    .filter(([path, { origin = path }]) => isExcluded(config, origin))
    .map(([file]) => ({ file, why: "`promptFiles` excludes it", quiet: true }));
  const misspelled = misspelledAmong(candidates, layout, runtime).filter(
    ({ file }) => !excluded.some((each) => each.file === file),
  );
  const settled = new Set([...excluded, ...misspelled].map(({ file }) => file));
  const explained = new Set(ignored.map(({ file }) => file));
  const listed = new Set(listedFiles(project.root, config));
  const always = setup.instructionFiles(layout, project);
  const { nested, skills } = setup.contents(layout, project);
  const received = [...always, ...nested, ...skills.flatMap(({ path }) => path ?? [])].filter(
    (path) => !explained.has(path),
  );
  const unread = [...candidates.keys()]
    .filter((path) => !explained.has(path) && (!layout.has(path) || (listed.has(path) && !received.includes(path))))
    .map((file) => ({ file, why: `${title} does not read it` }));
  const replaced = [...brought].flatMap(([path, { origin = path }]): Ignored[] =>
    prompt.has(path) ? [{ file: origin, why: `the project's own ${path} is laid in its place` }] : [],
  );
  // Teams keep one text under several names: as links, as copies, or as a single line that imports the other.
  const texts = new Set(received.flatMap((path) => [textAt(layout, path)?.trim(), `@${posix.basename(path)}`]));
  const others = [...ignored, ...unread].filter(
    ({ file }) => !settled.has(file) && (!candidates.has(file) || !texts.has(textAt(candidates, file)?.trim())),
  );
  const named = [...excluded, ...misspelled, ...others].map((each) => ({
    ...each,
    file: (candidates.get(each.file) ?? layout.get(each.file))?.origin ?? each.file,
  }));
  const garbled = received
    .filter((path) => textAt(layout, path)?.includes("\0"))
    .map((path) => ({ file: layout.get(path)?.origin ?? path, why: "it is not UTF-8 text. Save it as UTF-8" }));
  return { ignored: [...named, ...garbled, ...replaced, ...lost], problems };
}
