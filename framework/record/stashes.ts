// Agents stash their work, run the tests and bring it back, to see whether a failure was there before.
import { isTemporary } from "../base/files/paths.ts";
import type { Operation } from "./operation.ts";
import type { Action } from "./outline.ts";
import { parseOptions } from "./shell/options.ts";
import { gitWordsOf } from "./shell/wrappers.ts";

const NOTHING_STASHED = "No local changes to save";

/** Marks what ran between a stash and its return. With an edit or a commit in between, the stash was only in the way. */
export function noteStashes(actions: Action[]): void {
  let between: Operation[] | undefined;
  for (const { operations, call } of actions)
    for (const operation of operations) {
      const { command, changes, ran, succeeded } = operation;
      if (ran === false) continue;
      const words = gitWordsOf(command);
      const effect = words[0] === "stash" && stashEffect(words.slice(1));
      if (effect === "hides") between = succeeded === false || call.output.includes(NOTHING_STASHED) ? undefined : [];
      else if (effect === "returns") {
        for (const each of between ?? []) each.checkout = { ...each.checkout, stashed: true };
        between = undefined;
      } else if (words[0] === "commit" || (between && changes.some(({ path }) => !isTemporary(path))))
        between = undefined;
      else between?.push(operation);
    }
}

function stashEffect(args: string[]): "hides" | "returns" | undefined {
  const [verb = "push"] = args[0]?.startsWith("-") ? [] : args;
  if (verb === "pop" || verb === "apply") return "returns";
  // With --keep-index, what stays is just what will be committed.
  return (verb === "push" || verb === "save") && !parseOptions(args).has("k", "keep-index") ? "hides" : undefined;
}
