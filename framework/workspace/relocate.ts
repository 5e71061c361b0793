// Installed dependencies name the folder that they were installed in. Left so, `pip install` would change the user's.
import { delimiter, join } from "node:path";
import type { Layout } from "../base/files/layout.ts";
import { isWithin, normalizePath } from "../base/files/paths.ts";
import type { Installed } from "../project/installed.ts";

const SEARCH_PATHS = ["PATH", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "PYTHONPATH", "NODE_PATH"];

/** The installed files, with launchers and editable installs that lead into `repository`. */
export function relocatedFiles({ top, layout }: Installed, repository: string): Layout {
  const relocate = (content: Buffer): Buffer => {
    const [first, ...rest] = content.toString().split(top);
    // Another folder's name may only begin like ours.
    return Buffer.from(first + rest.map((after) => (/^[\w.-]/.test(after) ? top : repository) + after).join(""));
  };
  return new Map(
    [...layout].map(([path, entry]) => [
      path,
      "content" in entry ? { ...entry, content: relocate(entry.content) } : entry,
    ]),
  );
}

/** The variables that lead into the user's checkout, as `npx` and an active virtual environment leave them. */
export function relocatedEnvironment({ top, places }: Installed, repository: string): Record<string, string> {
  const changed = SEARCH_PATHS.flatMap((name) => {
    const value = process.env[name] ?? "";
    const relocate = (folder: string): string => {
      if (!isWithin(folder, top)) return folder;
      const path = normalizePath(top, folder);
      // PATH may also name the user's own programs, in a folder of which the workspace has no copy.
      return name !== "PATH" || places.some((place) => isWithin(path, place)) ? join(repository, path) : folder;
    };
    const relocated = value.split(delimiter).map(relocate).join(delimiter);
    return relocated === value ? [] : [[name, relocated]];
  });
  return Object.fromEntries(changed);
}
