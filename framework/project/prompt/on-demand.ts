// The prompt files that reach the model only when a trial asks for them. In doubt, a file is not one of these.
import { posix } from "node:path";
import { fingerprint } from "../../base/files/hash.ts";
import { foldersOf } from "../../base/files/paths.ts";
import { matchesGlob } from "../../base/text/patterns.ts";
import { frontMatterOf, settingOf } from "../../runtimes/agents.ts";
import type { PromptFile, PromptKind } from "./prompt-kinds.ts";

const ON_DEMAND: PromptKind[] = ["context", "nested", "skill", "command"];
/** The keys of conduct.yaml and of a scenario whose commands or files may take in a prompt file without any call. */
const ACTING_KEYS = ["setup", "verify", "files"];
/** What Markdown takes in by itself: `@path`, and the output of !`command`. */
const INCLUSION = /(?<=^|\s)@\S+|!`[^`\n]*`/g;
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
  /** The files of the commands and skills that take it in when they are used, by their paths in the project. */
  namedBy?: string[];
  /** One of its lines, by which to know it in what a program printed. */
  sample?: string;
}

/** By their paths in the project. `settings` is whatever else acts by itself in every trial. */
export function onDemandFiles(files: PromptFile[], settings: unknown): Record<string, OnDemandFile> {
  const texts = new Map(files.map((file) => [file, textOf(file)]));
  const preloaded = [...texts].flatMap(([{ kind }, text]) =>
    kind === "agent" ? (String(settingOf(text, "skills") ?? "").match(/[\w-]+/g) ?? []) : [],
  );
  const acting = (some: PromptFile[]): string[] => some.map((file) => actingPart(file, texts.get(file) ?? ""));
  const bodies = files.filter(({ kind, entry }) => (kind === "command" || kind === "skill") && !("link" in entry));
  const isBody = new Set(bodies);
  const isNamed = namedIn([JSON.stringify(settings), ...acting(files.filter((file) => !isBody.has(file)))]);
  const isAlways = (each: PromptFile): boolean =>
    isNamed(each.path) || isNamed(each.file) || (isInvoked(each) && preloaded.includes(each.name ?? ""));
  const namers = bodies.map((body) => ({ body, names: namedIn(acting([body])) }));
  return Object.fromEntries(
    [...texts].flatMap(([each, text]) => {
      const { file, path, kind, name, namedBy } = each;
      if (!(namedBy || ON_DEMAND.includes(kind)) || isAlways(each)) return [];
      const naming = namers
        .filter(({ body, names }) => body !== each && (namedBy?.includes(body.path) || names(path) || names(file)))
        .map(({ body }) => body);
      if (naming.some(isAlways) || (namedBy && naming.length === 0)) return [];
      const described: OnDemandFile = {
        path,
        invokedAs: isInvoked(each) ? name : undefined,
        skill: kind === "skill" ? name : undefined,
        carried: namedBy ? ONLY_NAMED : carriedPart(text, kind, isInvoked(each)),
        namedBy: naming.length > 0 ? naming.map((body) => body.file) : undefined,
        sample: sampleOf(text),
      };
      return [[file, described]];
    }),
  );
}

function isInvoked({ kind, path }: PromptFile): boolean {
  return kind === "command" || (kind === "skill" && posix.basename(path) === "SKILL.md");
}

/** What conduct.yaml or a scenario has that acts by itself. */
export function actingKeys(written: object): unknown[] {
  return Object.entries(written).flatMap(([key, value]) => (ACTING_KEYS.includes(key) ? [value] : []));
}

/** Tells whether some code or settings may mean a file: by the end of its path, by a folder, or by a glob. */
export function namedIn(texts: string[]): (path: string) => boolean {
  const words = new Set(texts.flatMap((text) => text.replace(/\\[nrt]/g, " ").match(/[\p{L}\p{N}_.*/-]+/gu) ?? []));
  const paths = [...words].filter((word) => /[./]/.test(word)).map((word) => word.replace(/^[./]*\/|[./]+$/g, ""));
  // A path may start with a variable, as in $ROOT/context/a.md, so each of its tails of two parts or more is tried.
  const tails = new Set(
    paths.flatMap((path) =>
      path.split("/").flatMap((_, at, parts) => (at > 0 && at === parts.length - 1 ? [] : parts.slice(at).join("/"))),
    ),
  );
  const globs = [...tails].filter((tail) => /^[^*/]+\/.*\*/.test(tail));
  if (tails.size === 0) return () => false;
  return (path) =>
    path.split("/").some((_, at, parts) => tails.has(parts.slice(at).join("/"))) ||
    foldersOf(path).some((folder) => tails.has(folder)) ||
    globs.some((glob) => matchesGlob(path, glob));
}

function textOf({ entry }: PromptFile): string {
  return "content" in entry ? new TextDecoder().decode(entry.content) : "link" in entry ? entry.link : "";
}

/** Prose only asks the model to read a file, which a call then shows. Settings, hooks and tools read it unseen. */
function actingPart({ path, kind, entry, namedBy }: PromptFile, text: string): string {
  if (namedBy) return "";
  if ("link" in entry) return text;
  if (/\.mdx?$/i.test(path)) return kind === "context" ? "" : (text.match(INCLUSION) ?? []).join("\n");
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
