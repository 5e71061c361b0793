// The files by which a shell that starts a program by name finds a fake first. They hold no answers.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { shippedFile } from "../../base/files/shipped.ts";
import { joinWords } from "../../base/text/escape.ts";
import type { TrialFolders } from "../../runtimes/runtime.ts";

/** Set for hooks and MCP servers, whose commands belong to no call. */
export const ROLE_VARIABLE = "CONDUCT_ROLE";
/** npm and pnpm put node_modules/.bin first in PATH, and then start a script with this shell. */
export const SCRIPT_SHELL = ".script-shell";

/** A line of shell that puts a folder first in PATH. */
export function puttingFirst(folder: string): string {
  const quoted = joinWords([folder]);
  return `case $PATH in ${quoted}:*) ;; *) export PATH=${quoted}:"$PATH" ;; esac\n`;
}

export function writeStandIns(folder: string, programs: string[], { folder: sockets }: TrialFolders): void {
  const ask = joinWords([process.execPath, shippedFile("dist/run/fakes/ask.js"), sockets]);
  // The real program runs only on the harness's word, so not when the harness cannot be reached.
  const standIn = `#!/bin/sh
name=\${0##*/}
{ answer=$(NODE_OPTIONS= ${ask} "$${ROLE_VARIABLE}" "$name" "$@" 3>&1 >&4 </dev/null); } 4>&1
[ "$answer" = real ] || exit "\${answer:-126}"
set -f; IFS=:
for place in $PATH; do
  file=\${place:-.}/$name
  [ "$file" -ef "$0" ] || [ ! -f "$file" ] || [ ! -x "$file" ] || exec "$file" "$@"
done
echo "$name: command not found" >&2
exit 127
`;
  for (const program of programs) writeFileSync(join(folder, program), standIn, { mode: 0o700 });
}

/** For the shells that change PATH as they start. The home folder must be as the workspace left it: empty. */
export function writeShellFiles(folder: string, { home }: TrialFolders): void {
  writeFileSync(join(home, ".profile"), puttingFirst(folder));
  writeFileSync(join(folder, SCRIPT_SHELL), `#!/bin/sh\n${puttingFirst(folder)}exec /bin/sh "$@"\n`, { mode: 0o700 });
}
