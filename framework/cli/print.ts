import { blotOut } from "../base/text/secret-forms.ts";

export function print(text: string): void {
  process.stdout.write(`${blotOut(text)}\n`);
}

export function printAside(text: string): void {
  process.stderr.write(`${blotOut(text)}\n`);
}

export function printJson(document: unknown): void {
  print(JSON.stringify(document, null, 2));
}
