// Which files belong together: a session's, and those of the sub-agents under it.
import { dirname } from "node:path";
import { isWithin, normalizePath } from "../../base/files/paths.ts";
import { groupBy } from "../../base/text/lists.ts";
import { textInput } from "../../record/timeline.ts";
import { openingOf } from "./assemble.ts";
import { delegationsOf, type ImportedFile } from "./imported-file.ts";

/** What is remembered of a file whose relatives may still come. */
export interface Relative {
  path: string;
  id: string;
  parent?: string;
  opening: string;
  /** Its sub-agents, by session or, where a call names none, by the opening of its prompt. */
  children: { session?: string; opening: string }[];
  /** It also started sub-agents that it does not name. */
  hasUnnamed?: boolean;
  auxiliary: string[];
}

/** Nothing for a file that stands alone. */
export function relativeOf(
  path: string,
  { sessions, parent, parentUnstated, auxiliary = [], continuedIn, unnamedStarts = [] }: ImportedFile,
): Relative | undefined {
  const [{ id, turns }] = sessions;
  const children = sessions
    .flatMap(delegationsOf)
    .map((call) => ({ session: call.session, opening: openingOf(textInput(call, "prompt")) }));
  if (continuedIn) children.push({ session: continuedIn, opening: "" });
  if (!parentUnstated && parent === undefined && children.length === 0) return undefined;
  return {
    path,
    id,
    parent,
    opening: openingOf(turns[0]?.text),
    children,
    hasUnnamed: unnamedStarts.length > 0,
    auxiliary,
  };
}

/** The paths of each family, its head first. A sub-agent that nobody claims heads a family of its own. */
export function familiesOf(relatives: Relative[]): string[][] {
  const byId = groupBy(relatives, ({ id }) => id);
  const byPrompt = groupBy(relatives, ({ parent, opening }) => `${parent} ${opening}`);
  const byParent = groupBy(relatives, ({ parent }) => parent);
  const referred = new Set(relatives.flatMap(({ children }) => children.map(({ session }) => session)));
  const used = new Set(relatives.flatMap(({ auxiliary }) => auxiliary));
  const rank = ({ id, parent }: Relative): number => (referred.has(id) ? 2 : Number(parent !== undefined));

  return relatives
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap((head) => {
      if (used.has(head.path)) return [];
      used.add(head.path);
      const family = new Map([[head.id, head]]);
      const isNear = ({ path }: Relative): boolean => isWithin(normalizePath(dirname(head.path), path), ".");
      for (const { id, children, hasUnnamed } of family.values()) {
        const unnamed = hasUnnamed ? (byParent.get(id) ?? []).filter((each) => !referred.has(each.id)) : [];
        for (const { session, opening } of [
          ...children,
          ...unnamed.map((each) => ({ session: each.id, opening: "" })),
        ]) {
          const copies =
            session === undefined
              ? byPrompt.get(`${id} ${opening}`)?.filter((each) => !referred.has(each.id))
              : byId.get(session);
          const open = (copies ?? []).filter((each) => !family.has(each.id));
          // A session may have been saved more than once. Each copy of the parent takes the copy that lies with it.
          const child =
            open.find((each) => !used.has(each.path) && isNear(each)) ??
            open.find(({ path }) => !used.has(path)) ??
            open[0];
          if (!child) continue;
          family.set(child.id, child);
          used.add(child.path);
        }
      }
      return [[...family.values()].map(({ path }) => path)];
    });
}
