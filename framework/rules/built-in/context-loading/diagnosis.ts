import { posix } from "node:path";
import { isWithin } from "../../../base/files/paths.ts";
import { describeAction, describePlace } from "../../../record/describe.ts";
import { isBefore } from "../../../record/order.ts";
import { type Evidence, type Finding, undecided, violation } from "../../evaluator.ts";
import { CONTEXT_FOLDER, requirableFiles } from "../../expectations.ts";
import { realPathOf } from "../../matching/paths.ts";
import type { FileView } from "./file-views.ts";
import type { Reading, ReadingLog } from "./reading-log.ts";
import type { Requirement } from "./requirements.ts";

/** Says how a requirement that was not met came to be missed. */
export function diagnose(requirement: Requirement, readings: Reading[], log: ReadingLog, evidence: Evidence): Finding {
  const { task, action, answer } = requirement;
  const due = action ?? answer;
  const { timeline } = evidence;
  const within = action?.within ?? task.turns[0];
  const files = requirement.files.map((file) => realPathOf(file, timeline));
  const inTime = (view: FileView | undefined): boolean => view !== undefined && (!due || isBefore(view, due));
  const deadline = action
    ? `before ${describeAction(action, timeline.root)}`
    : `${answer ? "before the answer to" : "by the end of"} the task (turn ${task.turns.at(-1)?.number})`;
  const expected = `Expected ${requirement.files.join(" or ")} to be loaded ${deadline}`;
  const found = (type: string, instead: string): Finding =>
    violation(type, `${expected}, but ${instead}.`, action ?? task, {
      lacks: "context",
      within: evidence.expectations.contextLasts,
    });

  if (requirement.doubt)
    return undecided(`Cannot tell whether context was needed ${deadline}: ${requirement.doubt}.`, action);
  const doubtful = readings.map((reading) => reading.doubtful).find(inTime);
  if (doubtful)
    return undecided(`${expected}. Cannot tell whether it was, ${when(doubtful)}: ${doubtful.doubt}.`, action ?? task);

  const loads = log.loadsIn(task.number).filter((load) => load.within.session === within?.session);
  const late = loads.find((load) => files.includes(load.file) && !inTime(load));
  if (late && answer)
    return found(
      "context-loaded-after-execution",
      `it was loaded only after the answer (${describePlace(answer)}), ${when(late)}`,
    );
  if (late) {
    const together = late.action?.within === action?.within && late.action?.step === action?.step;
    const instead = together
      ? "it was read in the same step, so the model had not seen it when it chose to act"
      : `it was loaded only afterwards, ${when(late)}`;
    return found("context-loaded-after-execution", instead);
  }
  const partial = readings.find((reading) => inTime(reading.first));
  if (partial) return found("context-partly-loaded", `${describeCoverage(partial)}, ${when(partial.first)}`);

  const stale = files.map((file) => within && log.firstLoad(within, file)).find(inTime);
  if (stale) {
    const compacted = stale.within.task === task || evidence.expectations.contextLasts === "session";
    const lapse = compacted ? "before the conversation was compacted" : "during an earlier task";
    return found("context-stale", `it was loaded ${when(stale)}, ${(within && log.lossOf(stale, within)) ?? lapse}`);
  }
  const others = new Set(requirableFiles(evidence.expectations).map((file) => realPathOf(file, timeline)));
  const namesakes = new Set(requirement.files.map((file) => posix.basename(file)));
  const passesForContext = ({ file }: FileView): boolean =>
    isWithin(file, CONTEXT_FOLDER) || others.has(file) || namesakes.has(posix.basename(file));
  const wrong = loads.filter((load) => inTime(load) && !load.unasked).find(passesForContext);
  if (wrong) return found("wrong-context-file", `${wrong.file} was loaded instead, ${when(wrong)}`);
  return found(
    "no-context-loaded",
    within?.parent ? "the sub-agent never loaded it, and it does not see what its parent read" : "it was not loaded",
  );
}

function when({ action, within }: FileView): string {
  return action ? `at ${describePlace(action)}` : `with turn ${within.number}`;
}

function describeCoverage({ covered, total }: Reading): string {
  if (covered.length === 0) return "only part of it was shown";
  const ranges = covered.map(({ start, end }) => `${start}-${Number.isFinite(end) ? end : "end"}`);
  return `only lines ${ranges.join(", ")}${total === undefined ? "" : ` of ${total}`} were read`;
}
