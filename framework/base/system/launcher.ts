// A launcher is a small script that a runtime starts in place of a shell, a hook or an MCP server.
import { joinWords } from "../text/escape.ts";

/** Names more variables that one start of a launcher keeps, such as those that an MCP server declares. */
export const KEEP_VARIABLE = "CONDUCT_KEEP";
const NAME = /^[a-z_]\w*$/i;

export interface Launcher {
  /** What the program gets. */
  variables: Record<string, string>;
  /** The variables that keep the value which the runtime gave them. Every other one is dropped. */
  kept: string[];
  /** Shell lines to run once the variables are set. */
  closing?: string;
  /** Shell text that confines the program which follows it. */
  confinement: string;
  /** The words before the launcher's own arguments. */
  program: string[];
}

/** The lines of a `/bin/sh` script that starts the program. Values are set in it, where `ps` cannot show them. */
export function launcherScript({ variables, kept, closing = "", confinement, program }: Launcher): string {
  const exported = Object.entries(variables)
    .filter(([name]) => NAME.test(name))
    // Not by whether it is set: a shell that is given no PATH makes up its own.
    .map(([name, value]) => `case $_given in *" ${name} "*) ;; *) export ${name}=${joinWords([value])} ;; esac`);
  // The shell cannot unset a variable with a name such as `a.b`.
  const odd = Object.keys(process.env).flatMap((name) => (NAME.test(name) ? [] : ["-u", name]));
  return `set -f
_kept=${joinWords([["", "PWD", ...kept, ""].join(" ")])}"$${KEEP_VARIABLE} "
_given=' '
IFS='
'
for _line in $(/usr/bin/env); do
  _name=\${_line%%=*}
  case $_name in "" | [0-9]* | *[!A-Za-z0-9_]* | IFS) continue ;; esac
  case $_kept in *" $_name "*) _given="$_given$_name " ;; *) command unset "$_name" 2>/dev/null ;; esac
done
${exported.join("\n")}
${closing}exec ${odd.length > 0 ? joinWords(["/usr/bin/env", ...odd]) : ""} ${confinement} ${joinWords(program)} "$@"
`;
}
