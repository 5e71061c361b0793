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
  /** One of its lines, by which to know it in what a program printed. */
  sample?: string;
}

/** By their paths in the project. `settings` is whatever else acts by itself in every trial. */
export function onDemandFiles(files: PromptFile[], settings: unknown): Record<string, OnDemandFile> {
  const texts = new Map(files.map((file) => [file, textOf(file)]));
  const isNamed = namedIn([JSON.stringify(settings), ...[...texts].map(([file, text]) => actingPart(file, text))]);
  const preloaded = [...texts].flatMap(([{ kind }, text]) =>
    kind === "agent" ? (String(settingOf(text, "skills") ?? "").match(/[\w-]+/g) ?? []) : [],
  );
  return Object.fromEntries(
    [...texts].flatMap(([{ file, path, kind, name }, text]) => {
      if (!ON_DEMAND.includes(kind) || isNamed(path) || isNamed(file)) return [];
      const invoked = kind === "command" || (kind === "skill" && posix.basename(path) === "SKILL.md");
      if (invoked && preloaded.includes(name ?? "")) return [];
      const described: OnDemandFile = {
        path,
        invokedAs: invoked ? name : undefined,
        skill: kind === "skill" ? name : undefined,
        carried: carriedPart(text, kind, invoked),
        sample: sampleOf(text),
      };
      return [[file, described]];
    }),
  );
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
  return (path) =>
    path.split("/").some((_, at, parts) => tails.has(parts.slice(at).join("/"))) ||
    foldersOf(path).some((folder) => tails.has(folder)) ||
    globs.some((glob) => matchesGlob(path, glob));
}

function textOf({ entry }: PromptFile): string {
  return "content" in entry ? new TextDecoder().decode(entry.content) : "link" in entry ? entry.link : "";
}

/** Prose only asks the model to read a file, which a call then shows. Settings, hooks and tools read it unseen. */
function actingPart({ path, kind, entry }: PromptFile, text: string): string {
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
