// `fakes`: the answers that stand in for programs and for the tools of MCP servers.

import type { Reporter } from "../base/input/reporter.ts";
import { amount, keys, mapOf, Type, text } from "../base/input/schema-parts.ts";
import { SHELL_BUILT_INS } from "../base/system/shells.ts";
import { type TextPattern, textPatternSchema } from "../rules/language/schema.ts";
import { serverName } from "../runtimes/setup-contents.ts";
import { checkTextPattern } from "./checks/matcher-checks.ts";

interface Answer {
  output?: string;
  /** How many calls it answers. Later ones go on to the next fake. */
  times?: number;
}

export interface CommandFake extends Answer {
  command: string;
  exitCode?: number;
}

export interface ToolFake extends Answer {
  server: string;
  tool: string;
  input?: Record<string, TextPattern>;
  error?: boolean;
  description?: string;
  schema?: Record<string, unknown>;
}

export type Fake = CommandFake | ToolFake;

const KEYS_OF_TOOLS = ["server", "tool", "input", "error", "description", "schema"];
const PROGRAM = /^\w[\w.+-]*(?= |\*|$)/;

export const fakeSchema = Type.Unsafe<Fake>(
  keys({
    command: text("A pattern with * wildcards, which starts with a program's name"),
    exitCode: Type.Integer({ minimum: 0, maximum: 255, description: "The command's. Default: 0" }),
    server: text("An MCP server, which need not be declared and is not started"),
    tool: text("One of that server's tools"),
    input: mapOf(textPatternSchema, "A text pattern for each of these arguments"),
    error: Type.Boolean({ description: "The tool answers with an error" }),
    description: text("What the model is told of the tool"),
    schema: mapOf(Type.Unknown(), "The JSON Schema of the tool's arguments"),
    output: Type.String({ description: "The answer. In a tool's, {{input.FIELD}} is that argument" }),
    times: amount("How many calls it answers. Default: all", 1),
  }),
);

export function isCommandFake(fake: Fake): fake is CommandFake {
  return "command" in fake;
}

export function isToolFake(fake: Fake): fake is ToolFake {
  return !isCommandFake(fake);
}

/** The program that a pattern starts with, if that is one which the shell looks for in PATH. */
export function fakedProgram(pattern: string): string | undefined {
  const name = PROGRAM.exec(pattern)?.[0];
  return name && !SHELL_BUILT_INS.has(name) ? name : undefined;
}

export function fakedServersOf(fakes: Fake[]): string[] {
  return fakes.filter(isToolFake).map(({ server }) => serverName(server));
}

export function checkFakes(fakes: Fake[], report: Reporter): void {
  for (const [index, fake] of fakes.entries()) {
    const refuse = (key: string, why: string): void => report.error(["fakes", index, key], why);
    for (const [name, pattern] of Object.entries((isToolFake(fake) && fake.input) || {}))
      checkTextPattern(pattern, ["fakes", index, "input", name], report);
    if (isCommandFake(fake)) {
      for (const key of KEYS_OF_TOOLS.filter((each) => each in fake)) refuse(key, `a command's fake has no \`${key}\``);
      if (!fakedProgram(fake.command))
        refuse("command", "must start with the name of a program: not a path, a wildcard or a word of the shell's own");
    } else if (!fake.server || !fake.tool)
      report.error(["fakes", index], "a fake needs `command`, or else `server` and `tool`");
    else if ("exitCode" in fake) refuse("exitCode", "a tool's fake has no `exitCode`. Write `error: true`");
    else if (!/^[\w-]+$/.test(fake.tool)) refuse("tool", "must be one tool's name, of letters, digits, _ and -");
    else if (fake.schema && (fake.schema.type ?? "object") !== "object") refuse("schema", "must describe an object");
  }
}
