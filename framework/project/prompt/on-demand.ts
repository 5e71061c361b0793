// The prompt files that reach the model only when a trial asks for them. In doubt, a file is not one of these.
import { posix } from "node:path";
import { fingerprint } from "../../base/files/hash.ts";
import { frontMatterOf, settingOf } from "../../runtimes/agents.ts";
import type { Offered } from "../../runtimes/setup-contents.ts";
import { namedIn } from "./named-in.ts";
import type { PromptFile, PromptKind } from "./prompt-kinds.ts";

const ON_DEMAND: PromptKind[] = ["context", "nested", "skill", "command"];
/** The keys of conduct.yaml and of a scenario whose commands or files may take in a prompt file without any call. */
const ACTING_KEYS = ["setup", "verify", "files"];
/** What Markdown takes in by itself: `@path`, and the output of !`command`. */
const INCLUSION = /(?<=^|\s)@\S+|!`[^`\n]*`/g;
const MARKDOWN = /\.mdx?$/i;
/** In place of `carried`, for a file that is in the prompt only because a command or a skill names it. */
export const ONLY_NAMED = "named";
const SAMPLE_LENGTH = { least: 20, most: 120 };

export interface OnDemandFile {
  /** Its path in a workspace. */
  path: string;
  /** The skill or command whose text it is. */
  invokedAs?: string;
  /** The skill in whose folder it lies. */
  skill?: string;
  /** A fingerprint of the part that every request may carry, such as a skill's description. Empty with no such part. */
  carried: string;
  /** The commands and skills that bring it in when they are used: by their paths in the project, or as `/name`. */
  namedBy?: string[];
  /** One of its lines, by which to know it in what a program printed. */
  sample?: string;
}

/** What else may send a prompt file to the model. */
export interface Surroundings {
  /** Whatever acts by itself in every trial. */
  settings?: unknown;
  commands?: Offered[];
  /** The files that task types require. */
  required?: string[];
  /** The files that `promptFiles` lists. */
  listed?: string[];
}

/** A command, or a file of a skill. Its `file` and `path` are both `/name` where the settings define it. */
interface Body extends Pick<PromptFile, "file" | "path"> {
  isAlways?: boolean;
  takesIn: Naming;
  mentions: Naming;
}

type Naming = (file: PromptFile) => boolean;

/** By their paths in the project. */
export function onDemandFiles(files: PromptFile[], around: Surroundings = {}): Record<string, OnDemandFile> {
  const { settings = {}, commands = [], required = [], listed = [] } = around;
  const definitions = commands.flatMap(({ definition = [] }) => definition);
  const texts = new Map(files.map((file) => [file, textOf(file, definitions)]));
  const preloaded = [...texts].flatMap(([{ kind }, text]) =>
    kind === "agent" ? (String(settingOf(text, "skills") ?? "").match(/[\w-]+/g) ?? []) : [],
  );
  const acting = [...texts].flatMap(([file, text]) => (isBody(file) ? [] : actingPart(file, text)));
  const isNamed = naming([withoutDefinitions(JSON.stringify(settings), definitions), ...acting]);
  const isAlways = (each: PromptFile): boolean =>
    isNamed(each) || (isInvoked(each) && preloaded.includes(each.name ?? ""));
  const bodies = [
    ...[...texts].flatMap(([file, text]) => (isBody(file) ? { ...bodyIn(file, text), isAlways: isAlways(file) } : [])),
    ...commands.flatMap(({ name, definition }) => (definition ? bodyDefinedAs(name, definition.join("\n")) : [])),
  ];
  const isRequired = naming(required);
  const documents = new Set(listed.filter((path) => MARKDOWN.test(path)));
  const isContext = ({ kind, path }: PromptFile): boolean =>
    kind === "context" || (kind === "other" && documents.has(path));
  const context = files.filter((each) => isContext(each) && !isRequired(each));
  const ofBodies = notLedTo(
    context.filter((each) => each.namedBy || bodies.some(({ mentions }) => mentions(each))),
    new Map([...texts].filter(([each]) => isAlways(each) || !(isBody(each) || isOnlyTakenIn(each)))),
  );
  return Object.fromEntries(
    [...texts].flatMap(([each, text]) => {
      const { file, path, kind, name, namedBy } = each;
      if (!(namedBy || ON_DEMAND.includes(kind) || ofBodies.has(each)) || isAlways(each)) return [];
      // A context file lies in every workspace, so prose is enough to send the model there.
      const names = (body: Body): boolean =>
        namedBy?.includes(body.path) || body.takesIn(each) || (ofBodies.has(each) && body.mentions(each));
      const namers = bodies.filter((body) => body.path !== path && names(body));
      if (namers.some((body) => body.isAlways) || (namedBy && namers.length === 0)) return [];
      const described: OnDemandFile = {
        path,
        invokedAs: isInvoked(each) ? name : undefined,
        skill: kind === "skill" ? name : undefined,
        carried: isOnlyTakenIn(each) || ofBodies.has(each) ? ONLY_NAMED : carriedPart(text, kind, isInvoked(each)),
        namedBy: namers.length > 0 ? namers.map((body) => body.file) : undefined,
        sample: sampleOf(text),
      };
      return [[file, described]];
    }),
  );
}

function naming(texts: string[]): Naming {
  const isNamed = namedIn(texts);
  return ({ path, file }) => isNamed(path) || isNamed(file);
}

function isBody({ kind, entry }: PromptFile): boolean {
  return (kind === "command" || kind === "skill") && !("link" in entry);
}

function isOnlyTakenIn({ kind, namedBy }: PromptFile): boolean {
  return namedBy !== undefined && kind !== "context";
}

function bodyIn(source: PromptFile, text: string): Body {
  const { file, path } = source;
  const prose = MARKDOWN.test(path) ? [text] : [];
  return { file, path, takesIn: naming([actingPart(source, text)]), mentions: naming(prose) };
}

function bodyDefinedAs(name: string, text: string): Body {
  return { file: `/${name}`, path: `/${name}`, takesIn: naming(text.match(INCLUSION) ?? []), mentions: naming([text]) };
}

/** The `files` that none of the other `texts` mentions, even by way of one of these files. */
function notLedTo(files: PromptFile[], texts: Map<PromptFile, string>): Set<PromptFile> {
  const left = new Set(files);
  let leading = [...texts.keys()].filter((each) => !left.has(each));
  while (leading.length > 0 && left.size > 0) {
    leading = [...left].filter(naming(leading.map((each) => texts.get(each) ?? "")));
    for (const each of leading) left.delete(each);
  }
  return left;
}

/** Settings, or a file that they include, less the text of the commands that they define. */
function withoutDefinitions(text: string, definitions: string[]): string {
  if (definitions.includes(text)) return "";
  return definitions.reduce((rest, each) => rest.replace(JSON.stringify(each), ""), text);
}

function isInvoked({ kind, path }: PromptFile): boolean {
  return kind === "command" || (kind === "skill" && posix.basename(path) === "SKILL.md");
}

/** What conduct.yaml or a scenario has that acts by itself. */
export function actingKeys(written: object): unknown[] {
  return Object.entries(written).flatMap(([key, value]) => (ACTING_KEYS.includes(key) ? [value] : []));
}

function textOf({ entry, kind }: PromptFile, definitions: string[]): string {
  const text = "content" in entry ? new TextDecoder().decode(entry.content) : "link" in entry ? entry.link : "";
  return kind === "other" ? withoutDefinitions(text, definitions) : text;
}

/** Prose only asks the model to read a file, which a call then shows. Settings, hooks and tools read it unseen. */
function actingPart({ path, kind, entry, namedBy }: PromptFile, text: string): string {
  if (namedBy) return "";
  if ("link" in entry) return text;
  if (MARKDOWN.test(path)) return kind === "context" ? "" : (text.match(INCLUSION) ?? []).join("\n");
  return ON_DEMAND.includes(kind) ? "" : text;
}

function carriedPart(text: string, kind: PromptKind, invoked: boolean): string {
  // Without a description, a runtime may list the start of the text in its place.
  if (invoked && !settingOf(text, "description")) return fingerprint(text);
  const frontMatter = invoked || kind === "nested" ? frontMatterOf(text) : undefined;
  return frontMatter === undefined ? "" : fingerprint(frontMatter);
}

function sampleOf(text: string): string | undefined {
  const lines = text.slice(frontMatterOf(text)?.length).split("\n");
  const longest = lines.reduce((best, line) => (line.length > best.length ? line : best)).trim();
  return longest.length < SAMPLE_LENGTH.least ? undefined : longest.slice(0, SAMPLE_LENGTH.most);
}
