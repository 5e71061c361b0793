import type { Command } from "commander";
import { InputError } from "../base/input/problem.ts";
import { requireOrchestratedRoot } from "../intent/folder.ts";
import { isClosed, readIntents } from "../intent/intents-file.ts";
import { recipientProblem } from "../intent/ledger/recipients.ts";
import { renderIntent } from "../intent/terminal.ts";
import { intentAsJson } from "../report/json/intents.ts";
import { typedIn } from "./flags.ts";
import { withExample } from "./help.ts";
import { print, printJson } from "./print.ts";

export default function addIntentsCommand(program: Command): void {
  const command = program
    .command("intents")
    .description("Check and list the intents in .orchestration/active_intents.yaml")
    .option("--json", "print an array, one item an intent")
    .action(({ json }: { json?: boolean }) => {
      const intents = readIntents(requireOrchestratedRoot(typedIn()));
      if (json) printJson(intents.map(intentAsJson));
      else print(intents.map(renderIntent).join("\n\n") || "There are no intents.");
      const problems = intents.flatMap((intent) => (isClosed(intent) ? [] : (recipientProblem(intent) ?? [])));
      if (problems.length > 0) throw new InputError(problems.join("\n"));
    });
  withExample(command, "conduct intents");
}
