// Arranges a timeline as an outline.

import { foldersOf } from "../base/files/paths.ts";
import { couldChangeUnnamed, settleChanges } from "./attribution.ts";
import { BackgroundWork, type OverlapOrder, type Walk } from "./background.ts";
import { noteBranches } from "./branches.ts";
import { readTurn } from "./dialogue.ts";
import { type Effects, effectsOf } from "./effects.ts";
import type { Order } from "./order.ts";
import type { Action, Outline, PlacedTurn, PromptNotes, Task, Utterance } from "./outline.ts";
import { readAnswers } from "./questions.ts";
import { ScriptRuns } from "./script-runs.ts";
import { noteStashes } from "./stashes.ts";
import { subAgentNames } from "./sub-agent-names.ts";
import type { Call, Session, Step, Timeline, Turn } from "./timeline.ts";
import { Readings } from "./unclear-readings.ts";

const MAX_NESTING = 100;

/**
 * `assumed` is the answer that is taken for each unclear reading which the timeline has none for. `like` is an outline of
 * the same timeline with its calls in the same order. Working out what they did again would take most of the time.
 */
export function outlineOf(
  timeline: Timeline,
  prompts: readonly PromptNotes[] = [],
  assumed: boolean = false,
  overlaps: OverlapOrder = "earlier first",
  like?: Outline,
): Outline {
  // A change that no call names is put down to a call of its task, and tasks depend on the readings.
  const known = like?.turns.some(({ turn }) => turn.changes) ? undefined : like?.actions;
  const background = new BackgroundWork(overlaps);
  const outline = new Outliner(timeline, new Readings(timeline, assumed), background, known).outline(prompts);
  return background.overlapped ? { ...outline, overlaps } : outline;
}

class Outliner {
  readonly #timeline: Timeline;
  readonly #outline: Outline;
  readonly #scripts: ScriptRuns;
  readonly #compactions = new Map<Session, number>();
  /** For each sub-agent, its turns not yet placed and how many calls to it are still to come. */
  readonly #children = new Map<string, { session: Session; placed: number; calls: number; background?: boolean }>();
  readonly #names: Map<Session, string>;
  readonly #background: BackgroundWork;
  /** The calls that went on in the background, by their ids. */
  readonly #running = new Map<string, Action>();
  readonly #known?: Map<Call, Effects>;
  #rank = 0;

  constructor(timeline: Timeline, readings: Readings, background: BackgroundWork, known?: Action[]) {
    this.#known = known && new Map(known.map((action) => [action.call, action]));
    this.#background = background;
    this.#timeline = timeline;
    this.#scripts = new ScriptRuns(timeline.root);
    this.#outline = { tasks: [], actions: [], turns: [], steps: [], readings };
    for (const session of timeline.sessions.slice(1)) this.#children.set(session.id, { session, placed: 0, calls: 0 });
    const started = new Set<Session>();
    for (const { calls } of timeline.sessions.flatMap(({ turns }) => turns.flatMap(({ steps }) => steps))) {
      for (const { session = "", background } of calls) {
        const child = this.#children.get(session);
        if (!child) continue;
        child.calls++;
        child.background ||= background;
        started.add(child.session);
      }
    }
    this.#names = subAgentNames(started);
  }

  outline(prompts: readonly PromptNotes[]): Outline {
    const [main] = this.#timeline.sessions;
    if (!main) return this.#outline;
    let heard: Utterance | undefined;
    let last: PlacedTurn | undefined;
    for (const [index, turn] of main.turns.entries()) {
      this.#background.catchUp(turn.steps);
      const notes = prompts[turn.prompt ?? -1] ?? {};
      const { continues, ...said } = readTurn(turn, notes, last, this.#outline.readings);
      const continued = continues ? last?.task : undefined;
      const task = continued ?? { number: this.#outline.tasks.length + 1, notes, turns: [], actions: [] };
      if (!continued) this.#outline.tasks.push(task);
      last = this.#place({ turn, session: main, task, number: index + 1, notes, said });
      task.turns.push(last);
      heard = { ...said, turn: last, previous: continued && heard };
      heard = chain(heard, this.#background.finish(this.#walk(last, heard, 0)));
    }
    this.#background.placeRest();
    for (const task of this.#outline.tasks) attributeUnnamedChanges(task);
    if (!this.#known) {
      noteBranches(this.#outline.actions, this.#timeline);
      noteStashes(this.#outline.actions);
    }
    return this.#outline;
  }

  #nextOrder(): Order {
    this.#rank++;
    return { forward: this.#rank, backward: this.#rank };
  }

  #place(turn: Omit<PlacedTurn, "order" | "compactions">): PlacedTurn {
    const placed = { ...turn, order: this.#nextOrder(), compactions: this.#compactions.get(turn.session) ?? 0 };
    this.#outline.turns.push(placed);
    return placed;
  }

  /** Places a turn's calls, and returns the answers that the user gave during it. */
  *#walk(within: PlacedTurn, before: Utterance, depth: number): Walk<Utterance[]> {
    const answers: Utterance[] = [];
    let heard = before;
    let number = 0;
    for (const step of within.turn.steps) {
      if (step.compaction) {
        this.#compactions.set(within.session, (this.#compactions.get(within.session) ?? 0) + 1);
        continue;
      }
      yield step;
      const given = this.#walkStep(step, { within, step: ++number, heard }, depth);
      heard = chain(heard, given);
      answers.push(...given);
    }
    return answers;
  }

  #walkStep(step: Step, place: Pick<Action, "within" | "step" | "heard">, depth: number): Utterance[] {
    const { actions, turns, steps } = this.#outline;
    const order = this.#nextOrder();
    steps.push({ text: step.text, within: place.within, step: place.step, order });
    for (const action of step.learned?.flatMap((id) => this.#running.get(id) ?? []) ?? []) action.learnedAt = order;
    const start = this.#rank;
    const branches: { from: number; to: number; items: { order: Order }[] }[] = [];
    const answers: Utterance[][] = [];
    for (const call of step.calls) {
      const [from, firstAction, firstTurn, firstStep] = [this.#rank, actions.length, turns.length, steps.length];
      const compactions = this.#compactions.get(place.within.session) ?? 0;
      // Spelled out, since spreading two objects here took a tenth of a large audit's time.
      const { operations, line, undecoded } =
        this.#known?.get(call) ?? effectsOf(call, this.#timeline.root, this.#timeline, this.#scripts.written);
      const { within, step: number, heard } = place;
      const action: Action = {
        operations,
        line,
        undecoded,
        within,
        step: number,
        heard,
        number: actions.length + 1,
        call,
        compactions,
        order: this.#nextOrder(),
      };
      if (!this.#known) this.#scripts.note(action);
      if (call.background) this.#running.set(call.id, action);
      actions.push(action);
      place.within.task.actions.push(action);
      const said = readAnswers(action, step.text, this.#outline.readings);
      if (said) answers.push([said]);
      else if (depth < MAX_NESTING) answers.push(this.#placeChild(action, step, depth + 1));
      if (step.calls.length > 1)
        branches.push({
          from,
          to: this.#rank,
          items: [...actions.slice(firstAction), ...turns.slice(firstTurn), ...steps.slice(firstStep)],
        });
    }
    // The backward ranks take the step's calls in the opposite order, so that none comes before another.
    for (const { from, to, items } of branches) {
      for (const { order } of items) order.backward += start + (this.#rank - to) - from;
    }
    // Answers given side by side have no order, so a refusal among them stands.
    const refuses = (given: Utterance[]): number => Number(given.findLast(({ reply }) => reply)?.reply === "deny");
    return answers.sort((a, b) => refuses(a) - refuses(b)).flat();
  }

  #placeChild(parent: Action, step: Step, depth: number): Utterance[] {
    const child = this.#children.get(parent.call.session ?? "");
    if (!child) return [];
    const { session, placed } = child;
    child.placed = --child.calls <= 0 ? session.turns.length : placed + 1;
    const walk = this.#walkChild(parent, session, session.turns.slice(placed, child.placed), depth);
    if (!child.background) return this.#background.finish(walk);
    return this.#background.start(walk, parent.within.session, step) ?? [];
  }

  *#walkChild(parent: Action, session: Session, turns: Turn[], depth: number): Walk<Utterance[]> {
    const { task, number } = parent.within;
    const answers: Utterance[] = [];
    for (const turn of turns) {
      const within = this.#place({
        turn,
        session,
        task,
        number,
        notes: {},
        parent,
        subagent: this.#names.get(session),
      });
      answers.push(...(yield* this.#walk(within, chain(parent.heard, answers), depth)));
    }
    return answers;
  }
}

function chain(last: Utterance, answers: Utterance[]): Utterance {
  return answers.reduce((previous, answer) => ({ ...answer, previous }), last);
}

/** A file that changed with no call naming it is put down to the task's first shell command that could have. */
function attributeUnnamedChanges({ turns, actions }: Task): void {
  const changed = turns.flatMap(({ turn }) => turn.changes ?? []);
  if (changed.length === 0) return;
  const named = new Set(
    actions.flatMap(({ operations }) => operations.flatMap(({ changes }) => changes.map(({ path }) => path))),
  );
  const unclaimed = changed.filter(({ path }) => ![path, ...foldersOf(path)].some((holder) => named.has(holder)));
  const suspects = actions.filter(({ operations }) => operations.some(couldChangeUnnamed));
  // A command that was watched to its end is a suspect only through what it left running.
  const culprit = suspects.find(({ call }) => !call.changes) ?? suspects[0];
  if (culprit && unclaimed.length > 0) settleChanges(culprit.operations, unclaimed);
}
