import { hasErrors, InputError, type Problem } from "./problem.ts";
import type { KeyPath, YamlFile } from "./yaml-file.ts";

const MAX_REPORTED = 100;

type Source = Pick<YamlFile, "name" | "lineOf"> & Partial<Pick<YamlFile, "typedAt">>;

/** Collects a file's problems, each at the line of the key it concerns. */
export class Reporter {
  readonly problems: Problem[] = [];
  readonly #file: Source;

  constructor(file: Source) {
    this.#file = file;
  }

  error(path: KeyPath, message: string): void {
    this.#add("error", path, message);
  }

  warn(path: KeyPath, message: string): void {
    this.#add("warning", path, message);
  }

  note(path: KeyPath, message: string): void {
    this.#add("note", path, message);
  }

  typedAt(path: KeyPath): string | undefined {
    return this.#file.typedAt?.(path);
  }

  throwOnErrors(): void {
    if (hasErrors(this.problems)) throw new InputError(this.problems);
  }

  #add(severity: Problem["severity"], path: KeyPath, message: string): void {
    if (this.problems.length >= MAX_REPORTED && (severity !== "error" || hasErrors(this.problems))) return;
    this.problems.push({ file: this.#file.name, line: this.#file.lineOf(path), severity, message });
  }
}
