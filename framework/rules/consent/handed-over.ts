// Words that the user did not type, and that order as their own would.
import { posix, win32 } from "node:path";
import { remembered } from "../../base/text/remember.ts";
import type { PlacedTurn } from "../../record/outline.ts";
import { pathsToCarryOut } from "../../record/words/paths.ts";

const LINE_NUMBER = /^ *\d+(?:[:|→\t] ?)/gm;

/** A slash command's text, and each file that the user pasted or said to carry out, as the agent first read it. */
export const textsHandedOver = remembered(({ turn, task }: PlacedTurn): string[] => {
  const plans = [...(turn.pasted ?? []), ...pathsToCarryOut(turn.text)].flatMap((path) => {
    const name = win32.basename(path);
    const read = task.actions.find(({ operations }) =>
      operations.some(({ reads }) => reads.some((each) => posix.basename(each) === name)),
    );
    return read ? read.call.output.replace(LINE_NUMBER, "") : [];
  });
  return turn.expanded ? [turn.expanded, ...plans] : plans;
});

/** The turn before this one, in its own session. */
export function turnBefore({ session: { turns }, turn }: PlacedTurn): PlacedTurn["turn"] | undefined {
  return turns[turns.indexOf(turn) - 1];
}
