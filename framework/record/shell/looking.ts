import type { SimpleCommand } from "./commands.ts";
import { gitOnlyLooks } from "./git.ts";
import { isInterpreter, isShell } from "./interpreters.ts";
import { parseOptions } from "./options.ts";
import { fileUseOf } from "./programs.ts";

/** The subcommands by which a program that can do much else only shows something. */
const QUERIES = new Map(
  Object.entries({
    go: /^(?:doc|list|version|env(?! -[wu])|mod (?:graph|why))(?: |$)/,
    "npm pnpm yarn bun": /^(?:(?:pm |workspaces )?(?:ls|list|info)|view|why|outdated|root|config get)(?: |$)/,
    "pip pip3": /^(?:list|show|freeze|check)(?: |$)/,
    uv: /^(?:pip (?:list|show|freeze|check|tree)|tree|(?:python|tool) (?:list|find|dir))(?: |$)/,
    "poetry pdm pipenv conda": /^(?:show|list|graph|info|env (?:info|list))(?: |$)/,
    "bundle gem": /^(?:list|show|info|outdated|env|which|contents|platform)(?: |$)/,
    "pyenv rbenv nodenv asdf": /^(?:versions?|which|current|list)(?: |$)/,
    "just task": /^(?:-l|--list|--list-all|--summary|--dump|--show \S+)$/,
    mvn: /^(?:-q )?dependency:(?:tree|list)(?: -Dincludes=\S+)?$/,
    mise: /^(?:ls|ls-remote|which|where|current|version|tasks?$|tasks? (?:ls|info|deps))(?: |$)/,
    brew: /^(?:list|info|search|outdated|--prefix)(?: |$)/,
    rustup: /^(?:which|show|\w+ list)(?: |$)/,
    "man col objdump nm otool readelf": /^/,
    cargo: /^(?:tree|metadata)(?: |$)/,
    "docker podman": /^(?:ps|images|inspect|logs|version|info|compose (?:ps|logs|ls|config$))(?: |$)/,
    nx: /^(?:show|list|report)(?: |$)/,
    kubectl: /^(?:get|describe|logs)(?: |$)/,
    "gh glab": /^(?:search |help |status$|\w+ (?:view|list|diff|checks|status|watch)(?: |$))/,
  }).flatMap(([programs, pattern]) => programs.split(" ").map((program) => [program, pattern] as const)),
);
/** To other programs, such as pytest, `-v` asks for a verbose run. */
const TELLS_VERSION =
  /^(?:javac?|mvnw?|gradlew?|node|npm|pnpm|yarn|bun|ruby|gem|bundle|rails|python[\d.]*|pip3?|uv|tsc) (?:-v|-V|--?version)$/;
const PASSES_FLAGS_ON = new Set(["pnpm", "yarn", "bun", "just", "mise", "task"]);
const FETCH_OPTION =
  /^-(?:[sSfLIikvg46]*[AHmouwX]?|-(?:silent|show-error|fail|location|head|include|header|compressed|max-time|retry|request|output|write-out))$/;
/** A sed script with the command or flag `e`, which runs something, or `w`, which writes a file. */
const SED_ACTS = /(?:^|[;{]|[\d$/|#][gpiI]*)\s*(?:e(?:$|[;\s])|[wW] )/;

/** Whether a program, leaving its redirects aside, only shows what is there: it changes nothing and runs no project code. */
export function programOnlyLooks(command: SimpleCommand): boolean {
  const { program, args, launcher } = command;
  if (command.followed) return false;
  if (program === "git") return gitOnlyLooks(command);
  if (program === "kill" || (program === "sed" && sedActs(args))) return false;
  const { opaque, writes = [], deletes = [], moves = [], folders = [] } = fileUseOf(command);
  if (!opaque) return writes.length + deletes.length + moves.length + folders.length === 0;
  if (args.length === 1 && TELLS_VERSION.test(`${program} ${args[0]}`)) return true;
  // A script of the project's own may ignore `--help`.
  if (launcher.includes("/") && !/venv\/bin\//.test(launcher)) return false;
  if ((args.length === 1 && /^--(?:version|help)$/.test(args[0] ?? "")) || asksSubcommandsHelp(command)) return true;
  if (program === "gh" && args[0] === "api") return onlyGets(args);
  if (program === "curl") return writes.every((path) => path === "/dev/null") && onlyFetches(args);
  const [name = "", ...rest] = args[0] === "-m" && isInterpreter(program) ? args.slice(1) : [program, ...args];
  return (
    QUERIES.get(name)?.test(
      (name.endsWith("npm") ? parseOptions(rest, "C F filter dir prefix").rest : rest).join(" "),
    ) ?? false
  );
}

/** `cargo add --help`. A task or a script is handed the flag, and may ignore it. */
function asksSubcommandsHelp({ program, args }: SimpleCommand): boolean {
  if (args.at(-1) !== "--help" || isShell(program) || isInterpreter(program) || PASSES_FLAGS_ON.has(program))
    return false;
  return args.slice(0, -1).every((arg) => /^(?!(?:run|exec|x)$)[a-z][\w-]*$/.test(arg));
}

/** A script in a file may hold anything. */
function sedActs(args: string[]): boolean {
  return args.some((arg) => SED_ACTS.test(arg)) || parseOptions(args, "e f").has("f", "file");
}

/** `gh api` posts as soon as it is given a field. */
function onlyGets(args: string[]): boolean {
  const options = parseOptions(args, "X method f F field raw-field input");
  const [method] = options.values("X", "method");
  const [query] = options.values("f", "F", "field", "raw-field").filter((field) => field.startsWith("query="));
  // A GraphQL query is posted, and changes nothing.
  if (options.operands[1] === "graphql" && /^query=\s*(?:query\b|\{)/.test(query ?? ""))
    return !/\bmutation\b/.test(query ?? "");
  return method ? method.toUpperCase() === "GET" : !options.has("f", "F", "field", "raw-field", "input");
}

/** Any other option of curl may send data or save a file. */
function onlyFetches(args: string[]): boolean {
  const [method = "GET"] = parseOptions(args, "X request").values("X", "request");
  return /^(?:GET|HEAD)$/i.test(method) && args.every((arg) => !arg.startsWith("-") || FETCH_OPTION.test(arg));
}
