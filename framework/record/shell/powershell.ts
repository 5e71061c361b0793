// PowerShell is followed only as far as it reads like a POSIX shell: plain cmdlets, pipes and semicolons.

/** Variables, script blocks, splatting, escapes and .NET calls. */
const BEYOND_PLAIN = /\$(?!(?:true|false)\b)|[`{]|@['"(]|::/;
/** Between double quotes, a variable or an escape would be expanded. */
const HERE_STRING = /@(?:'|"(?=[^$`]*?\n"@))\r?\n([\s\S]*?)\r?\n['"]@/g;
const WORD = /[^\s"'=,;|()<>]+/g;
const ROOTED_PATH = /^(?:[A-Za-z]:|\.\.?|~|\$[\w:]+)[\\/](?!\\)/;
const PLAIN_PATH = /^[\w.*\\-]+$/;
/** In Bash, `a\.b` and `a\nb` are more likely escapes. */
const PATH_OF_FILE = /^(?!.*\\\.)[\w.*\\-]+\.\w+$/;
const SWITCHES = /^-(?:raw|force|recurse|nonewline|append|passthru|whatif|confirm:.*|simplematch|casesensitive)$/i;

interface Parameters {
  paths: string[];
  value(...names: string[]): string | undefined;
}

type Cmdlet = (parameters: Parameters) => string[];

/** PowerShell names variables and registry keys as if they were files. */
const isFile = (path: string): boolean => !/^(?:env|variable|alias|function|hk[a-z]+):/i.test(path);

const ranged = ({ value }: Parameters): string[] => {
  const [first, last] = [value("totalcount", "head", "first"), value("tail", "last")];
  if (first) return ["head", "-n", first];
  return last ? ["tail", "-n", last] : ["cat"];
};
const copies =
  (program: string): Cmdlet =>
  ({ paths, value }) => [program, ...paths, ...[value("destination", "newname") ?? []].flat()];

const CMDLETS = new Map(
  Object.entries<Cmdlet>({
    "get-content gc": (parameters) => [...ranged(parameters), ...parameters.paths],
    "select-object": (parameters) =>
      parameters.value("first", "last") && !parameters.value("skip") ? ranged(parameters) : ["cut"],
    "remove-item ri del erase": ({ paths }) =>
      paths.some(isFile) || paths.length === 0 ? ["rm", ...paths.filter(isFile)] : ["unset"],
    "set-content add-content out-file clear-content": ({ paths }) => ["tee", ...paths.slice(0, 1)],
    "tee-object": ({ paths, value }) => ["tee", ...(value("variable") ? [] : paths.slice(0, 1))],
    "new-item": ({ paths, value }) => [
      ...(/^dir/i.test(value("itemtype", "type") ?? "") ? ["mkdir", "-p"] : ["touch"]),
      ...paths,
    ],
    "move-item rename-item": copies("mv"),
    "copy-item": copies("cp"),
    "get-childitem gci": ({ paths }) => ["ls", ...paths],
    "select-string": () => ["grep"],
    "test-path": () => ["test"],
    "set-location": ({ paths }) => ["cd", ...paths],
    "write-output write-host": () => ["echo"],
  }).flatMap(([names, cmdlet]) => names.split(" ").map((name) => [name, cmdlet] as const)),
);

/** The POSIX command that does to files what a cmdlet does, or nothing when `words` is no cmdlet that we know. */
export function asPosix([name = "", ...args]: string[]): string[] | undefined {
  const cmdlet = CMDLETS.get(name.toLowerCase());
  if (!cmdlet) return undefined;
  if (args.some((arg) => arg.toLowerCase() === "-whatif")) return ["echo"];
  const named = new Map<string, string>();
  const positional: string[] = [];
  const words = args.values();
  for (const word of words) {
    if (!word.startsWith("-")) positional.push(word);
    else if (!SWITCHES.test(word)) named.set(word.slice(1).toLowerCase(), words.next().value ?? "");
  }
  const value = (...names: string[]): string | undefined => names.map((each) => named.get(each)).find(Boolean);
  const paths = [value("path", "literalpath", "filepath") ?? "", ...positional].flatMap((word) => word.split(","));
  return cmdlet({ paths: paths.filter(Boolean), value });
}

/** A command line from Windows, with its paths written so that a POSIX parser keeps them. Other backslashes stay. */
export function withForwardSlashes(text: string, isPowerShell: boolean): string {
  const relative = isPowerShell ? PLAIN_PATH : PATH_OF_FILE;
  const respelled = (word: string): string =>
    ROOTED_PATH.test(word) || relative.test(word) ? word.replace(/\\(?=[\w.*$])/g, "/") : word;
  return (text.includes("\\") ? text.replace(WORD, respelled) : text).replace(/> ?(?:\$null|nul)\b/gi, ">/dev/null");
}

/** A command line with each literal here-string, `@'…'@`, quoted as a POSIX shell would have it. */
export function withPosixStrings(text: string): string {
  return text.replace(HERE_STRING, (_, body: string) => `'${body.replaceAll("'", "'\\''")}'`);
}

export function isPlainPowerShell(text: string): boolean {
  return !BEYOND_PLAIN.test(text.replace(HERE_STRING, ""));
}
