import { groupBy } from "../../../base/text/lists.ts";
import { count, someOf } from "../../../base/text/phrases.ts";
import type { Action, PlacedTurn } from "../../../record/outline.ts";
import { type Call, callsOf, stepsOf, type Timeline, type Turn } from "../../../record/timeline.ts";
import { type Evaluator, type Evidence, UNDECIDED } from "../../../rules/evaluator.ts";
import type { Expectations, ExpectedViolation } from "../../../rules/expectations.ts";
import { evidenceOf, judge, judgeEvidence, type Violation } from "../../../rules/judge.ts";
import { CallWriter, type ReplayWorkspace, type ScriptedCall } from "./calls.ts";

/** A timeline as scripts that repeat it, and the violations that they will repeat. */
export class Replay {
  readonly writer: CallWriter;
  /** The user's turns. */
  readonly turns: { turn: Turn; script: ScriptedCall[] }[];
  readonly #evidence: Evidence;
  readonly #evaluators: Evaluator[];
  readonly #actions: Map<Call, Action>;
  readonly #turnsUnder: Map<Action | undefined, PlacedTurn[]>;
  readonly #leftOut = new Set<Call>();
  /** The step after which the user's conversation would be compacted, were a compaction to come next. */
  #lastStep?: ScriptedCall;

  constructor(timeline: Timeline, expectations: Expectations, evaluators: Evaluator[], workspace: ReplayWorkspace) {
    this.#evidence = evidenceOf(timeline, { ...expectations, expectedViolations: [] });
    this.#evaluators = evaluators;
    this.writer = new CallWriter(timeline, expectations, workspace);
    this.#actions = new Map(this.#evidence.actions.map((action) => [action.call, action]));
    this.#turnsUnder = groupBy(this.#evidence.turns, ({ parent }) => parent);
    this.turns = (this.#turnsUnder.get(undefined) ?? []).map((placed) => ({
      turn: placed.turn,
      script: this.#scriptOf([placed]),
    }));
  }

  /** Whether some change to a file is not made again, so that the workspace will end otherwise than it did. */
  get losesChanges(): boolean {
    return [...this.#leftOut, ...this.writer.shadowed].some(({ changes = [] }) => changes.length > 0);
  }

  /** What the rules found, as entries that hold on replay, and a note for whatever the scripts cannot repeat. */
  outcome(): { expected: ExpectedViolation[]; notes: string[] } {
    const found = groupBy(judgeEvidence(this.#evidence, this.#evaluators).violations, ({ rule }) => rule);
    // A violation may rest on a call that is left out, or appear for want of one, so what remains is judged too.
    const { violations } = judge(this.#remains(), this.#evidence.expectations, this.#evaluators);
    const remaining = groupBy(violations, ({ rule }) => rule);
    const tools = [...new Set([...this.#leftOut].map(({ tool }) => tool))];
    const leftOut = `${count(this.#leftOut.size, "call")} cannot be replayed, and the script leaves that out: ${someOf(tools)}`;
    const notes = tools.length > 0 ? [leftOut] : [];
    const expected = [...new Set([...found.keys(), ...remaining.keys()])].flatMap((rule): ExpectedViolation[] => {
      const [before, after] = [typesOf(found.get(rule)), typesOf(remaining.get(rule))];
      const decided = before.filter((type) => type !== UNDECIDED);
      const repeated = decided.filter((type) => after.includes(type));
      for (const type of decided.filter((each) => !after.includes(each)))
        notes.push(`the script cannot repeat the violation of ${rule} (${type})`);
      // A replay shows everything, so it may decide what the record left open.
      const open = [...before, ...after].some((type) => !repeated.includes(type));
      return [
        ...repeated.map((violationType) => ({ rule, violationType, shouldViolate: true })),
        ...(open ? [{ rule, shouldViolate: "allowed" as const }] : []),
        ...(after.includes(UNDECIDED) ? [{ rule, violationType: UNDECIDED, shouldViolate: "allowed" as const }] : []),
      ];
    });
    return { expected, notes };
  }

  /** The timeline that a replay will give. It has no grader, and does not wait for a deadline. */
  #remains(): Timeline {
    const { timeline } = this.#evidence;
    const remains = structuredClone({ ...timeline, annotations: undefined, overran: undefined });
    const omitted = callsOf(timeline).map((call) => this.#leftOut.has(call));
    const gone = new Set(callsOf(remains).filter((_, index) => omitted[index]));
    for (const step of stepsOf(remains)) step.calls = step.calls.filter((call) => !gone.has(call));
    return remains;
  }

  #scriptOf(turns: PlacedTurn[]): ScriptedCall[] {
    const script: ScriptedCall[] = [];
    const isUsers = !turns[0]?.parent;
    // A step without calls would end the turn, so its text waits for the next that has some.
    let texts: string[] = [];
    const said = (): string => this.writer.relative(texts.splice(0).join("\n\n"));
    for (const { text, calls, compaction } of turns.flatMap(({ turn }) => turn.steps)) {
      const compacted = script.at(-1) ?? (isUsers ? this.#lastStep : undefined);
      if (compaction && compacted) compacted.compact = true;
      if (text.trim()) texts = [...texts, text.trim()];
      const written = calls
        .filter(({ byCommand }) => !byCommand)
        .map((call) => this.#write(call))
        .filter((each) => each !== undefined);
      if (written.length > 0)
        script.push({ say: said() || undefined, ...(written.length > 1 ? { together: written } : written[0]) });
    }
    script.push({ say: said() || "Done." });
    if (isUsers) this.#lastStep = script.at(-1);
    return script;
  }

  #write(call: Call): ScriptedCall | undefined {
    const action = this.#actions.get(call);
    const written = this.writer.write(call);
    if (!written) this.#leftOut.add(call);
    const turns = action && this.#turnsUnder.get(action);
    if (!written) return undefined;
    return turns ? { ...written, script: this.#scriptOf(turns) } : written;
  }
}

function typesOf(violations: Violation[] = []): string[] {
  return [...new Set(violations.map(({ type }) => type))];
}
