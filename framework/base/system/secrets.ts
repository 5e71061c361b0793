import { blotOut, blotOutCut, REDACTED } from "../text/secret-forms.ts";

const SECRET_NAME = /key|token|secret|passw|credential|authorization|^(?:access|refresh)$/i;
/** Shorter values are placeholders, and blotting them out would damage ordinary text. */
const SHORTEST_SECRET = 8;
const SHORTEST_PIECE = 4;

/** Knows the keys and passwords of a run, to keep them out of the agent's shell and of all that is stored. */
export class Secrets {
  /** The environment variables that hold them. */
  readonly variables = new Set<string>();
  readonly #values = new Set<string>();

  add(value: string | undefined): void {
    const secret = value?.replace(/^(?:Bearer|Basic) /, "").trim() ?? "";
    // A diff or a numbered read puts a mark before each line, so a key of several lines is known by each of them too.
    for (const text of [secret, ...secret.split("\n").map((line) => line.trim())])
      if (text.length >= SHORTEST_SECRET) this.#values.add(text);
  }

  /** Takes in the variables that look secret by name, or that `settings` reads into a secret as `{env:NAME}`. */
  addEnvironment(environment: NodeJS.ProcessEnv, settings: unknown): void {
    const read = secretsIn(settings).flatMap((value) => [...value.matchAll(/\{env:(\w+)\}/g)].map(([, name]) => name));
    for (const [name, value = ""] of Object.entries(environment)) {
      if (!SECRET_NAME.test(name) && !read.includes(name)) continue;
      this.variables.add(name);
      // A path to a key file, or a setting such as KEYMAP=standard, is not itself secret.
      if (
        read.includes(name) ||
        (!value.startsWith("/") && /(?:KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)(?:_|$)/i.test(name))
      )
        this.add(value);
    }
  }

  /** Takes in the values under secret-looking keys, anywhere in some settings. */
  addSettings(settings: unknown): void {
    for (const value of secretsIn(settings)) if (!/\{(?:env|file):/.test(value)) this.add(value);
  }

  /** Some plain data without these secrets, or any that is known by its form. What holds none is not copied. */
  redact<Data>(data: Data): Data {
    const known = [...this.#values].sort((a, b) => b.length - a.length);
    return mapTexts(data, (text) => blotOut(known.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text)));
  }

  /** For a message that quotes excerpts, in which a secret may have been cut short at a "…". */
  redactExcerpts(message: string): string {
    let text = blotOutCut(this.redact(message));
    for (const secret of this.#values)
      for (let length = secret.length - 1; length >= SHORTEST_PIECE; length--)
        text = text
          .replaceAll(`${secret.slice(0, length)}…`, REDACTED)
          .replaceAll(`…${secret.slice(-length)}`, REDACTED);
    return text;
  }
}

function mapTexts<Data>(data: Data, change: (text: string) => string): Data {
  if (typeof data === "string") return change(data) as Data;
  if (typeof data !== "object" || data === null) return data;
  let copy: Data | undefined;
  for (const key of Object.keys(data) as (keyof Data)[]) {
    const changed = mapTexts(data[key], change);
    if (Object.is(changed, data[key])) continue;
    copy ??= (Array.isArray(data) ? [...data] : { ...data }) as Data;
    copy[key] = changed;
  }
  return copy ?? data;
}

/** Whether a stored text may be `original`, with its secrets blotted out. */
export function mayStandFor(stored: string, original: string): boolean {
  const [first = "", ...rest] = stored.split(REDACTED);
  if (rest.length === 0) return stored === original;
  let from = original.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const at = from < 0 ? -1 : original.indexOf(piece, from + 1);
    from = at < 0 ? -1 : at + piece.length;
  }
  return from >= 0 && original.endsWith(rest.at(-1) ?? "");
}

function secretsIn(value: unknown, key: string = ""): string[] {
  if (typeof value === "string") return SECRET_NAME.test(key) ? [value] : [];
  return value instanceof Object ? Object.entries(value).flatMap(([name, item]) => secretsIn(item, name)) : [];
}
