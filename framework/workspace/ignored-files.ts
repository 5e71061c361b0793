// Git-ignored files are watched only where a rule names them. The rest are builds, caches and dependencies.
import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { isListed } from "../base/files/globs.ts";
import { listNames } from "../base/files/remembered-listings.ts";
import { listOf } from "../base/text/lists.ts";
import { matchesWildcard } from "../base/text/patterns.ts";
import { takesAway } from "../base/text/selection.ts";
import type { Expectations } from "../rules/expectations.ts";
import { matchersOf } from "../rules/language/clauses.ts";

/** The globs by which a scenario's rules name files. One that is only wildcards, such as `**`, names none. */
export function globsNamedBy({ userRules, behavior }: Expectations): string[] {
  const globs = userRules.flatMap(matchersOf).flatMap(({ path, changes }) => [...listOf(path), ...listOf(changes)]);
  const created = userRules.flatMap(({ exact }) => (exact?.kind === "new files" ? exact.glob : []));
  return [...new Set([...globs, ...created, ...(behavior.requiredChanges ?? [])])].filter(
    (glob) => glob !== "same" && !takesAway(glob) && spellsOut(glob),
  );
}

/** The ignored files that the globs name. An ignored folder is entered only for a glob that spells its name. */
export async function ignoredFiles(root: string, globs: string[], git: NodeJS.ProcessEnv): Promise<string[]> {
  if (globs.length === 0) return [];
  const entries = await listNames(root, ["--others", "--ignored", "--exclude-standard", "--directory"], git);
  return entries.flatMap((entry) => {
    if (!entry.endsWith("/")) return isListed(entry, globs) ? entry : [];
    const isFolder = (part: string): boolean => !/^\**$/.test(part) && matchesWildcard(posix.basename(entry), part);
    const entering = globs.filter((glob) => glob.split(/[/{},]/).some(isFolder));
    const options = { cwd: join(root, entry), dot: true, followSymbolicLinks: false };
    const files = entering.length > 0 ? globSync("**", options) : [];
    return files.map((file) => entry + file).filter((path) => isListed(path, entering));
  });
}

function spellsOut(glob: string): boolean {
  return /[^*/.]/.test(glob);
}
