// The text that the agent has put in files, so that a script which the agent wrote can be followed when it runs.
import { normalizePath } from "../../base/files/paths.ts";
import type { SimpleCommand } from "./commands.ts";
import { copy } from "./file-use.ts";
import { isShell } from "./interpreters.ts";
import { fileUseOf } from "./programs.ts";
import { joinFolder } from "./scope.ts";
import { placeTemporary } from "./temporary.ts";
import { isSourcing, layersOf, programOf } from "./wrappers.ts";
import { type ShownText, textFedTo, textWrittenBy } from "./written-text.ts";

/** What the agent put in a file. It is not `whole` where the file has, or may have, other lines too. */
export class WrittenFiles {
  readonly #root: string;
  readonly #earlier?: WrittenFiles;
  readonly #names = new Set<string>();
  readonly #texts = new Map<string, ShownText | undefined>();

  constructor(root: string, earlier?: WrittenFiles) {
    this.#root = root;
    this.#earlier = earlier;
  }

  /** A copy to which one command line can add, leaving this as it is. */
  fork(): WrittenFiles {
    return new WrittenFiles(this.#root, this);
  }

  get(path: string, folder: string = "."): ShownText | undefined {
    const key = this.#keyOf(path, folder);
    return this.#texts.has(key) ? this.#texts.get(key) : this.#earlier?.get(path, folder);
  }

  set(path: string, text: ShownText | undefined, folder: string = "."): void {
    this.#texts.set(this.#keyOf(path, folder), text);
    if (text) this.#names.add(path.slice(path.lastIndexOf("/") + 1));
  }

  /** Whether a command line spells the name of any of the files. */
  isNamedIn(line: string): boolean {
    return line.split(/[\s"'/<;&|()`=]+/).some((word) => this.#names.has(word));
  }

  note(command: SimpleCommand): void {
    const { program, args, folder, writes, appends, remote } = command;
    if (remote || program === "chmod" || program === "touch") return;
    const use = fileUseOf(command);
    for (const path of use.deletes ?? []) this.set(path, undefined, folder);
    if (program === "cp" || program === "mv") {
      const { sources, targets } = copy(args);
      for (const [index, path] of targets.entries()) this.set(path, this.get(sources[index] ?? "", folder), folder);
      return;
    }
    for (const path of [...writes, ...(use.writes ?? [])].filter((each) => !each.startsWith("/dev/"))) {
      const added = textWrittenBy(command);
      const extendsIt =
        appends.includes(path) || (program === "tee" && args.some((arg) => /^-(?:a|-append)$/.test(arg)));
      if (!extendsIt && !use.rewrites) this.set(path, added.text ? added : undefined, folder);
      else this.add(path, added, !use.rewrites, folder);
    }
  }

  /** Notes lines that were put into a file: at its end, or at a place that is not known. */
  add(path: string, added: ShownText, atEnd: boolean, folder: string = "."): void {
    const before = this.get(path, folder);
    const text = `${before?.text ?? ""}\n${added.text}`;
    if (text.trim()) this.set(path, { text, whole: atEnd && added.whole && before?.whole === true }, folder);
  }

  /** The shell code that a command runs from `file`, which is "-" for its standard input. */
  scriptOf(command: SimpleCommand, file: string): ShownText | undefined {
    const { program, folder, inputs, pipedFrom, standardInput, remote } = command;
    if (file === "-") {
      const printed = pipedFrom?.program === "cat" && pipedFrom.args.length === 1 ? pipedFrom.args : [];
      const [source] = standardInput === undefined ? [...inputs, ...printed] : [];
      const fed =
        source === undefined || source === "-" ? textFedTo(command) : this.get(source, pipedFrom?.folder ?? folder);
      return fed?.text ? fed : undefined;
    }
    const script = remote ? undefined : this.get(file, folder);
    return script && (isShell(program) || isSourcing(program) || isShellCode(file, script)) ? script : undefined;
  }

  #keyOf(path: string, folder: string): string {
    return normalizePath(this.#root, placeTemporary(joinFolder(folder, path)));
  }
}

function isShellCode(file: string, { text, whole }: ShownText): boolean {
  const interpreter = /^#! ?(.*)/.exec(text)?.[1];
  if (interpreter) return isShell(programOf(layersOf(interpreter.trim().split(/\s+/)).at(-1) ?? []));
  return /\.(?:ba|z)?sh$/.test(file) || (whole && !/\.\w+$/.test(file));
}
