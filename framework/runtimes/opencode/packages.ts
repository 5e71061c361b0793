// The packages that a project's own tools and plugins import. A trial installs none, and uses the project's.
import { existsSync, realpathSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { type Layout, type LayoutEntry, textAt, textEntry } from "../../base/files/layout.ts";
import { importedPackages, modulesReached } from "../imports.ts";
import type { RuntimeSettings } from "../runtime.ts";
import { atEachLevel, levelsOf } from "../setup-files.ts";
import { modulesIn } from "./setup-contents.ts";

const CONFIGURATION_FOLDER = /^(?:\.\.\/)*\.opencode(?=\/)/;

/** The folders of packages that they may import from, nearest first. */
export function moduleFolders({ root }: RuntimeSettings): string[] {
  return atEachLevel(levelsOf(root), [".opencode/node_modules", "node_modules"])
    .map((path) => resolve(root, path))
    .filter((path) => existsSync(path));
}

export function installedPackage(name: string, project: RuntimeSettings): string | undefined {
  return moduleFolders(project)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** A link to each package, near the file that imports it. NODE_PATH is not enough: there OpenCode ignores `exports`. */
export function packageLinks(layout: Layout, project: RuntimeSettings): Layout {
  const own = [...modulesIn(layout, project, "tool"), ...modulesIn(layout, project, "plugin")];
  const hasProjectsPackages = layout.get("package.json")?.origin === "package.json";
  const links = new Map<string, LayoutEntry>();
  for (const path of modulesReached(layout, own)) {
    const configuration = CONFIGURATION_FOLDER.exec(path)?.[0];
    if (!configuration && hasProjectsPackages) continue;
    const folder = posix.join(configuration ?? posix.dirname(path), "node_modules");
    for (const name of importedPackages(textAt(layout, path) ?? "")) {
      const installed = installedPackage(name, project);
      if (!installed) continue;
      links.set(`${folder}/${name}`, { link: realpathSync(installed) });
      links.set(`${folder}/.gitignore`, textEntry("*\n"));
    }
  }
  return links;
}
