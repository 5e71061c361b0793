// The programs that run code which they are given.
import { POSIX_SHELLS } from "../../base/system/shells.ts";

const INTERPRETER = /^(?:python[\d.]*|node|tsx|ts-node|ruby|perl|deno|bun|php|pwsh|powershell)(?:\.exe)?$/;

/** A shell whose code we can parse. */
export function isShell(program: string): boolean {
  return POSIX_SHELLS.includes(program);
}

/** A program that runs code in another language. */
export function isInterpreter(program: string): boolean {
  return INTERPRETER.test(program);
}
