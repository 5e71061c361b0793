import { dirname, posix, resolve } from "node:path";
import { readTree } from "../../base/files/layout.ts";
import { normalizePath } from "../../base/files/paths.ts";
import type { Problem } from "../../base/input/problem.ts";
import { someOf } from "../../base/text/phrases.ts";
import { ignoredInSkills, NOT_PROMPT, SKILL_FILE } from "../../runtimes/setup-files.ts";
import { ignoredInFixture, isCheckout } from "../fixture.ts";
import type { Plan } from "../plan.ts";

const MOST_NAMED = 20;

/** Names the git-ignored files of each folder fixture and skill, which no trial gets. */
export function ignoredFileWarnings(root: string, plans: Plan[]): Problem[] {
  const fixtures = plans.flatMap(({ scenario: { fixture } }) => (isCheckout(root, fixture) ? [] : (fixture ?? [])));
  const skills = [...new Set(plans.map(({ prompt }) => prompt))].flatMap((prompt) =>
    [...prompt.values()].flatMap(({ origin = "" }) => (posix.basename(origin) === SKILL_FILE ? dirname(origin) : [])),
  );
  return [...new Set([...fixtures, ...skills])].flatMap((name): Problem[] => {
    const folder = resolve(root, name);
    const isIgnored = fixtures.includes(name) ? ignoredInFixture(folder) : ignoredInSkills(folder);
    const ignored = new Set<string>();
    const leavesOut = (file: string, path: string): boolean => isIgnored(file, path) && Boolean(ignored.add(path));
    readTree(folder, ".", { root, skip: NOT_PROMPT, leavesOut });
    if (ignored.size === 0) return [];
    const files = [...ignored].map((path) => normalizePath(root, resolve(folder, path)));
    const message = `trials do not get what git ignores: ${someOf(files, MOST_NAMED)}. To lay such a file, track it with \`git add --force\``;
    return [{ file: normalizePath(root, folder), line: 0, severity: "warning", message }];
  });
}
