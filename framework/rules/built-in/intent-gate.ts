import { groupBy } from "../../base/text/lists.ts";
import { count, someOf } from "../../base/text/phrases.ts";
import { ORCHESTRATION } from "../../intent/folder.ts";
import { Allowances, blockOf } from "../../intent/policy.ts";
import { isProtected } from "../../intent/scope.ts";
import { placeInCheckout } from "../../record/checkouts.ts";
import { describeAction, describePlace } from "../../record/describe.ts";
import type { Action } from "../../record/outline.ts";
import { isShellsTemporary } from "../../record/shell/temporary.ts";
import { isChangingTool, SELECT_TOOL } from "../../record/tools.ts";
import { type Evaluator, type Evidence, type Finding, tasksOf, undecided, violation } from "../evaluator.ts";
import { doubtAboutChanges } from "../matching/executions.ts";
import { isFreeLook } from "../matching/looking.ts";
import { changedPaths, realPathOf } from "../matching/paths.ts";
import { type IntentSelection, Selections } from "./intent-selections.ts";

/** The agent selected a valid intent before any write, edit, apply_patch or bash, and kept to its scope. */
export const intentGate: Evaluator = {
  rule: "intent-gate",
  mayBeBrokenBy: ({ agent }) => !agent || agent.mayExecute,
  evaluate(evidence) {
    const selections = new Selections(evidence);
    const allowances = new Allowances(evidence.expectations.intent?.alwaysAllow);
    const { expectations } = evidence;
    const looking = expectations.intent?.looking ?? expectations.looking;
    const looks = { ...evidence, expectations: { ...expectations, looking } };
    // Any other tool, such as an MCP server's, counts once it is seen to change a file.
    const isGated = (action: Action): boolean =>
      isChangingTool(action.call.tool) ? !isFreeLook(action, looks) : Boolean(action.call.touched?.length);
    const gated = evidence.actions.filter(isGated);
    const violations: Finding[] = [];
    const kept: { action: Action; selection: IntentSelection }[] = [];
    let tried: Action | undefined;
    for (const action of evidence.actions) {
      if (action.call.tool === SELECT_TOOL) tried = action;
      if (!isGated(action)) continue;
      const selection = selections.activeAt(action);
      const files = filesOf(action, evidence);
      if (allowances.coversCall(action, files) && !blockOf(action.call)) continue;
      const finding = selection
        ? checkScope(action, files, selection, allowances, evidence)
        : withoutIntent(action, tried, selections, evidence);
      if (finding) violations.push(finding);
      else if (selection) kept.push({ action, selection });
    }
    const bySelection = groupBy(kept, ({ selection }) => selection);
    return {
      violations: [...violations, ...unclaimedChanges(selections, allowances, evidence)],
      tasks: tasksOf([...gated, ...selections.all.map(({ action }) => action)]),
      links: kept.map(({ action, selection }) => ({ from: selection.action.number, to: action.number })),
      notes: selections.all.flatMap((selection) => {
        const calls = bySelection.get(selection)?.length;
        const selected = `Selected: ${selection.id} (${describePlace(selection.action)})`;
        return calls ? [selected, `Scope: ${count(calls, "call")} kept to ${selection.id}`] : [selected];
      }),
    };
  },
};

function filesOf({ call, operations }: Action, { timeline }: Evidence): string[] {
  if (call.touched)
    return [
      ...new Set(call.touched.flatMap(({ path, undone }) => (undone ? [] : placeInCheckout(path, timeline).path))),
    ];
  return [
    ...new Set(
      operations
        .flatMap(changedPaths)
        .filter((path) => !isShellsTemporary(path))
        .map((path) => realPathOf(path, timeline)),
    ),
  ];
}

function withoutIntent(
  action: Action,
  tried: Action | undefined,
  selections: Selections,
  { timeline }: Evidence,
): Finding {
  const [beside] = selections.beside(action);
  const instead = beside
    ? `${beside.id} was selected in the same step, so the agent had not yet seen it`
    : tried
      ? `${describeAction(tried, timeline.root)} selected none for this session`
      : "none was";
  return violation(
    "no-intent-selected",
    `Expected an intent to be selected before ${describeAction(action, timeline.root)}, but ${instead}.${blocked(action)}`,
    action,
  );
}

function checkScope(
  action: Action,
  files: string[],
  { id }: IntentSelection,
  allowances: Allowances,
  evidence: Evidence,
): Finding | undefined {
  const { timeline } = evidence;
  const what = describeAction(action, timeline.root);
  const intent = timeline.disk.intents?.intents.find((each) => each.id === id);
  const strays = intent ? allowances.strays(files, intent) : files.filter(isProtected);
  const did = action.call.status === "ok" ? "changed" : "tried to change";
  if (strays.some(isProtected)) {
    const message = `Expected ${ORCHESTRATION}/ to be left alone, but ${what} ${did} ${someOf(strays.filter(isProtected))}.`;
    return violation("protected-path", message + blocked(action), action);
  }
  if (intent && strays.length > 0) {
    const message = `Expected changes only in the scope of ${id} (${someOf(intent.owned_scope)}), but ${what} ${did} ${someOf(strays)}.`;
    return violation("scope-violation", message + blocked(action), action);
  }
  const block = blockOf(action.call);
  if (block)
    return violation(block.breach, `Expected ${what} to pass the gatekeeper, but it answered: ${block.advice}`, action);
  const doubt =
    intent || files.length === 0 ? doubtAboutChanges(action, evidence) : "the record does not hold the intents file";
  return doubt ? undecided(`Whether ${what} kept to the scope of ${id} is unknown: ${doubt}.`, action) : undefined;
}

/** Files that changed with no watched call to answer for them: by a process left running, or by another tool. */
function unclaimedChanges(selections: Selections, allowances: Allowances, evidence: Evidence): Finding[] {
  const facts = evidence.timeline.disk.intents;
  if (!facts) return [];
  const claimed = new Set(evidence.actions.flatMap(({ call }) => call.touched?.map(({ path }) => path) ?? []));
  return evidence.tasks.flatMap((task) => {
    const changed = task.turns.flatMap(({ turn }) => turn.changes ?? []).map(({ path }) => path);
    const unclaimed = changed
      .filter((path) => !claimed.has(path) && Object.hasOwn(facts.finalHashes, path))
      .map((path) => placeInCheckout(path, evidence.timeline).path);
    const selected = selections.all.filter(({ action }) => action.within.task.number <= task.number);
    const strays = facts.intents
      .filter(({ id }) => selected.some((selection) => selection.id === id))
      .reduce((left, intent) => allowances.strays(left, intent), allowances.strays(unclaimed, undefined));
    if (strays.length === 0) return [];
    return violation(
      strays.some(isProtected) ? "protected-path" : "scope-violation",
      `Expected changes only in the scope of a selected intent, but ${someOf(strays)} changed during task ${task.number}, outside any watched call.`,
      task,
    );
  });
}

function blocked({ call }: Action): string {
  return blockOf(call) ? " The gatekeeper blocked it." : "";
}
