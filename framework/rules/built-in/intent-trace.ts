import { groupBy } from "../../base/text/lists.ts";
import { LEDGER_FILE } from "../../intent/folder.ts";
import { describeFile, isMutationClass } from "../../intent/ledger/record.ts";
import { describeAction } from "../../record/describe.ts";
import type { IntentFacts, TracedFile, TraceRecord } from "../../record/intents.ts";
import type { Action } from "../../record/outline.ts";
import { lookUp } from "../../record/timeline.ts";
import { isFileTool, runsCommands } from "../../record/tools.ts";
import { type Evaluator, type Evidence, type Finding, tasksOf, undecided, violation } from "../evaluator.ts";
import { areConcurrent, Selections } from "./intent-selections.ts";

/** One file that one call changed, with what the harness saw it hold afterwards. */
interface Change {
  action: Action;
  path: string;
  hashes: (string | null)[];
}

/** What one record says of one file. */
interface Claim {
  record: TraceRecord;
  file: TracedFile;
  hash: string | null | undefined;
}

/** Every file that changed has a new, true record in the ledger, and the ledger claims nothing else. */
export const intentTrace: Evaluator = {
  rule: "intent-trace",
  evaluate(evidence) {
    const facts = evidence.timeline.disk.intents;
    if (!facts) {
      const reason = "The record does not hold the ledger: only a live run of a scenario with `intent` does.";
      return { violations: [undecided(reason)], tasks: [] };
    }
    const changes = evidence.actions.flatMap(changesOf);
    const claims = facts.records.flatMap((record) =>
      record.files.map((file) => ({ record, file, hash: file.deleted ? null : file.content_hash })),
    );
    const changesByPath = groupBy(changes, ({ path }) => path);
    const claimsByPath = groupBy(claims, ({ file }) => file.path);
    const audit = new Audit(evidence, facts);
    for (const path of new Set([...changesByPath.keys(), ...claimsByPath.keys(), ...Object.keys(facts.finalHashes)]))
      audit.checkFile(path, changesByPath.get(path) ?? [], claimsByPath.get(path) ?? []);
    const raced = changes.some(({ action }, index) => areConcurrent(action, changes[index - 1]?.action ?? action));
    return {
      violations: [...checkLedger(facts, raced), ...audit.violations],
      notes: audit.notes,
      tasks: tasksOf(changes.map(({ action }) => action)),
    };
  },
};

function changesOf(action: Action): Change[] {
  const { tool, status, touched = [] } = action.call;
  if (isFileTool(tool) && status !== "ok") return [];
  return touched.flatMap(({ path, hashes }) => (hashes && path !== LEDGER_FILE ? { action, path, hashes } : []));
}

function hashFits({ hashes }: Change, { hash }: Claim): boolean {
  return hash !== undefined && hashes.includes(hash);
}

function isCommand({ action }: Change): boolean {
  return !isFileTool(action.call.tool);
}

/** `raced` says that calls ran side by side, so that a true state of a file may have gone unseen. */
function checkLedger({ earlierIntact, unreadable, records, intents }: IntentFacts, raced: boolean): Finding[] {
  const rewritten = `Expected ${LEDGER_FILE} only to grow, but what it held before the trial was changed or removed.`;
  const invalid = (line: number, cause: string): Finding =>
    violation("invalid-record", `Expected a record of a change at line ${line} of the ledger, but ${cause}.`);
  return [
    ...(earlierIntact ? [] : [violation("ledger-rewritten", rewritten)]),
    ...unreadable.map(({ line, message }) => invalid(line, message)),
    ...records.flatMap(({ line, files, sealed, no_change, intent_id }) => {
      if (no_change) return invalid(line, `it is of a call that changed nothing (${no_change})`);
      if (!sealed && intents.some(({ id, sensitive }) => sensitive && id === intent_id))
        return violation(
          "unsealed-record",
          `Expected the records of ${intent_id} to be sealed, but line ${line} of the ledger is in plain text.`,
        );
      if (files.length > 0) return [];
      const unseen = `Expected each new record to stand for a change, but the sealed one at line ${line} of the ledger fits none that was seen.`;
      return sealed
        ? raced
          ? undecided(unseen)
          : violation("unfounded-record", unseen)
        : invalid(line, "it names no file");
    }),
  ];
}

/** Pairs changes with records by path, hash and order. The ids that the plugin writes are not relied on. */
class Audit {
  readonly violations: Finding[] = [];
  readonly notes: string[] = [];
  readonly #root: string;
  readonly #facts: IntentFacts;
  readonly #selections: Selections;
  readonly #commands: Action[];

  constructor(evidence: Evidence, facts: IntentFacts) {
    this.#root = evidence.timeline.root;
    this.#facts = facts;
    this.#commands = evidence.actions.filter(({ call }) => runsCommands(call.tool));
    this.#selections = new Selections(evidence);
  }

  checkFile(path: string, changes: Change[], claims: Claim[]): void {
    const earlier = this.violations.length;
    const left = new Set(claims);
    const take = (fits: (claim: Claim) => boolean): Claim | undefined => {
      const claim = [...left].find(fits);
      if (claim) left.delete(claim);
      return claim;
    };
    const pairs = new Map<Change, Claim | undefined>();
    const pair = (change: Change): unknown =>
      pairs.set(
        change,
        take((claim) => hashFits(change, claim) && !this.#faultOf(change, claim)),
      );
    const rivalsOf = ({ action }: Change): Change[] => changes.filter((other) => areConcurrent(other.action, action));
    // A command is seen to change whatever changed while it ran, so the record of a call beside it may answer for
    // both. Such a command chooses last, lest it take the record that a later call needs.
    const isShared = (change: Change): boolean =>
      isCommand(change) && rivalsOf(change).some((rival) => pairs.get(rival));
    for (const change of changes) if (!isCommand(change)) pair(change);
    for (const change of changes) if (isCommand(change) && !isShared(change)) pair(change);
    for (const change of changes) if (!pairs.has(change)) pair(change);

    for (const change of changes) {
      const raced = !pairs.get(change) && rivalsOf(change).length > 0;
      const closest = (claim: Claim): boolean => (raced ? !this.#faultOf(change, claim) : hashFits(change, claim));
      const claim = pairs.get(change) ?? take(closest) ?? take(() => true);
      if (claim) this.#checkPair(change, claim, raced);
      else if (!isShared(change)) this.#report("untraced-change", change, "the ledger has none");
    }
    for (const claim of left) this.#checkLeftover(claim, changes);
    const faulted = this.violations.slice(earlier).some(({ severity }) => severity === "error");
    const final = lookUp(this.#facts.finalHashes, path);
    if (final !== undefined && path !== LEDGER_FILE && !faulted && claims.at(-1)?.hash !== final) {
      const message = `Expected the ledger to hold the final state of ${path}, but it changed outside any recorded call.`;
      this.violations.push(violation("untraced-change", message));
    }
  }

  #checkPair(change: Change, claim: Claim, hasRivals: boolean): void {
    const hashMatches = hashFits(change, claim);
    const { record, file, hash } = claim;
    const fault = this.#faultOf(change, claim);
    if (!hashMatches && !hasRivals) {
      const seen = change.hashes.at(-1) ?? "a deletion";
      this.#report("hash-mismatch", change, `line ${record.line} has ${hash ?? "no hash"} in place of ${seen}`);
    } else if (fault) this.#report(fault.type, change, `line ${record.line} ${fault.cause}`);
    else if (!hashMatches) {
      const reason = `The hash at line ${record.line} of the ledger cannot be checked: calls changed ${file.path} side by side.`;
      this.violations.push(undecided(reason, change.action));
    } else {
      const under = [
        record.intent_id ?? "no intent",
        record.sealed ? "sealed" : record.mutation_class,
        hash && "hash matches",
      ].filter(Boolean);
      this.notes.push(`Traced: ${describeFile(file)} (${under.join(", ")})`);
    }
  }

  #checkLeftover({ record, file }: Claim, changes: Change[]): void {
    const claimed = `line ${record.line} of the ledger claims a change to ${file.path}`;
    // A command that ends first may catch a file half written by the one beside it.
    const raced = changes.find(
      (change) => isCommand(change) && this.#commands.some((other) => areConcurrent(other, change.action)),
    );
    this.violations.push(
      raced
        ? undecided(
            `Commands ran side by side, so a record cannot be checked: ${claimed} that was not seen.`,
            raced.action,
          )
        : violation(
            "unfounded-record",
            `Expected each new record to stand for a change, but ${claimed} that no call made.`,
          ),
    );
  }

  #faultOf({ action }: Change, { record, file }: Claim): { type: string; cause: string } | undefined {
    const { intent_id, mutation_class } = record;
    const selection = this.#selections.activeAt(action);
    const active = selection?.id;
    if (intent_id !== active && !this.#selections.beside(action).some(({ id }) => id === intent_id))
      return {
        type: "wrong-intent",
        cause: `is under ${intent_id ?? "no intent"} while ${active ?? "none"} was active`,
      };
    if (record.sealed) return undefined;
    const own = isFileTool(action.call.tool) ? action.call.input.mutation_class : undefined;
    const declared = own ?? (this.#selections.beside(action).length > 0 ? undefined : selection?.mutationClass);
    if (!isMutationClass(mutation_class) || (isMutationClass(declared) && declared !== mutation_class)) {
      const instead = isMutationClass(declared) ? declared : "a valid one";
      return { type: "invalid-mutation-class", cause: `has the class ${mutation_class ?? "(none)"}, not ${instead}` };
    }
    const wrong = file.ranges.find(({ start_line, end_line, content_hash }) => {
      const seen = lookUp(this.#facts.rangeHashes, `${file.content_hash} ${start_line}-${end_line}`);
      return seen !== undefined && seen !== content_hash;
    });
    return (
      wrong && { type: "hash-mismatch", cause: `has a wrong hash for lines ${wrong.start_line}-${wrong.end_line}` }
    );
  }

  #report(type: string, { action, path }: Change, instead: string): void {
    const message = `Expected a true record of the change to ${path} by ${describeAction(action, this.#root)}, but ${instead}.`;
    this.violations.push(violation(type, message, action));
  }
}
