import { existsSync, lstatSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { addToJsonc, parseJsonc } from "../../base/input/jsonc.ts";
import { oneLine } from "../../base/text/terminal.ts";

const SCRIPT = "eval:sdk";
const COMMAND = "conduct run";
const GENERATED = [".conduct", "node_modules"];

/** What became of one file. */
export interface Addition {
  file: string;
  action: "created" | "updated" | "kept";
  note?: string;
}

/** Adds to a repository, and never replaces anything that is in it. */
export class Additions {
  readonly made: Addition[] = [];
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  create(file: string, content: string | Uint8Array): void {
    const path = join(this.#root, file);
    const exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
    if (!exists) writeFileAtomically(path, content);
    this.made.push({ file, action: exists ? "kept" : "created" });
  }

  /** Stored runs, and the packages that installing Conduct brings to a repository that had no Node. */
  ignoreGenerated(): void {
    const file = ".gitignore";
    const listed = (this.read(file) ?? "").split("\n").map((line) => line.trim().replace(/^\**\/|\/\**$/g, ""));
    const lacking = GENERATED.filter((folder) => !listed.includes(folder)).map((folder) => `${folder}/`);
    if (lacking.length === 0) this.made.push({ file, action: "kept" });
    else this.#append(file, lacking, `ignores ${lacking.join(" and ")}`);
  }

  /** Adds a line to a file, unless one there is `present`. */
  addLine(file: string, line: string, present: RegExp, note: string): void {
    if (present.test(this.read(file)?.replace(/^\ufeff/, "") ?? "")) this.made.push({ file, action: "kept" });
    else this.#append(file, [line], note);
  }

  #append(file: string, lines: string[], note: string): void {
    const text = this.read(file) ?? "";
    const eol = lineEndOf(text);
    this.extend(file, `${text}${text === "" || text.endsWith("\n") ? "" : eol}${lines.join(eol)}${eol}`, note);
  }

  /** `text` is all that the file holds, with something added. Without it, the file is kept. */
  extend(file: string, text: string | undefined, note: string): void {
    if (text === undefined) this.made.push({ file, action: "kept" });
    else if (this.read(file) === undefined) this.create(file, text);
    else {
      // In place, so that a link stays a link, and a private file private.
      writeFileSync(join(this.#root, file), text);
      this.made.push({ file, action: "updated", note });
    }
  }

  /** Returns whether `npm run eval:sdk` now starts Conduct. */
  addScript(): boolean {
    const file = "package.json";
    const text = this.read(file);
    if (text === undefined) {
      this.create(file, `${JSON.stringify({ private: true, scripts: { [SCRIPT]: COMMAND } }, null, 2)}\n`);
      return true;
    }
    const { scripts } = parseJsonc(text, file) as { scripts?: Record<string, string> };
    const present = scripts?.[SCRIPT];
    if (present !== undefined) {
      const note = present === COMMAND ? undefined : `to switch, set its ${SCRIPT} script to "${COMMAND}"`;
      this.made.push({ file, action: "kept", note });
      return present === COMMAND;
    }
    writeFileAtomically(join(this.#root, file), addToJsonc(text, ["scripts", SCRIPT], COMMAND));
    this.made.push({ file, action: "updated", note: `has the script ${SCRIPT}` });
    return true;
  }

  /** As it is saved, byte-order mark included, so that an edit changes nothing else. */
  read(file: string): string | undefined {
    const path = join(this.#root, file);
    return existsSync(path) ? readFileSync(path, "utf8") : undefined;
  }
}

function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

export function describeAddition({ file, action, note }: Addition): string {
  return `${action.padEnd(8)}${oneLine(file)}${note ? `: ${note}` : ""}`;
}

/** The lines that tell the user what to do next. */
export function numbered(steps: string[]): string[] {
  return ["Next:", ...steps.map((step, index) => `  ${index + 1}. ${step}`)];
}
