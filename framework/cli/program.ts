#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { OWN_PACKAGE } from "../base/files/own-package.ts";
import { InputError, messageOf } from "../base/input/problem.ts";
import { printable } from "../base/text/terminal.ts";
import { EXIT } from "../store/run.ts";
import { addCommands } from "./commands.ts";
import { withExample } from "./help.ts";

const { version, description } = OWN_PACKAGE;
const program = withExample(
  new Command("conduct").description(description).version(version).exitOverride(),
  "conduct run",
);

await addCommands(program, process.argv[2]);

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
// Standard error carries only progress and messages, so losing it changes no result.
process.stderr.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.passed : EXIT.badInput;
  else {
    const detail = process.env.CONDUCT_DEBUG && error instanceof Error ? error.stack : undefined;
    process.stderr.write(`${printable(detail ?? messageOf(error))}\n`);
    process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.inconclusive;
  }
}
