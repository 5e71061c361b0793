// A complaint about a missing file or program shows that its command was reached, and that a chain of `&&` ended there.
import type { SimpleCommand } from "../shell/commands.ts";
import type { Outcomes } from "./outcome.ts";

/** Each gives the program, and what it missed, as Bash or zsh words it. A script would put its own name first. */
const COMPLAINTS = [
  /^(?:\S*bash: (?:line \d+: )?)?(cd|ls|cat): (?:cannot access )?'?(.{1,500}?)'?: No such file or directory/gm,
  /^(?:\(eval\):|zsh:)?(cd):(?:\d+:)? no such file or directory: (.{1,500})$/gm,
  /^\S*bash: (?:line \d+: )?([\w.-]+): command not found/gm,
  /^(?:\(eval\)|zsh):(?:\d+:)? command not found: ([\w.-]+)/gm,
  /^\S*\b(python)[\d.]*: No module named ([\w.]+)/gm,
];

export function readMissingFiles(output: string, commands: SimpleCommand[], outcomes: Outcomes): void {
  if (!/o such file|command not found|: No module named/.test(output)) return;
  for (const [, name, file] of COMPLAINTS.flatMap((complaint) => [...output.matchAll(complaint)])) {
    const [only, twin] = commands.filter(({ program, args }) =>
      file === undefined ? program === name : program.replace(/[\d.]+$/, "") === name && args.includes(file),
    );
    const outcome = only && !twin ? outcomes.get(only) : undefined;
    if (outcome && !outcome.succeeded && !outcome.knownBy)
      Object.assign(outcome, { ran: true, succeeded: false, knownBy: "output" });
  }
}
