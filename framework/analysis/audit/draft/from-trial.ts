import { InputError } from "../../../base/input/problem.ts";
import { fakedServersOf } from "../../../project/fakes.ts";
import { type Plan, planScenarios } from "../../../project/plan.ts";
import type { Project } from "../../../project/project.ts";
import { chooseRuntime } from "../../../project/runtime-choice.ts";
import { sourceExists } from "../../../project/scenarios/cases.ts";
import { promptKeys, type SimulatedUserKeys } from "../../../project/scenarios/schema.ts";
import { selectScenarios } from "../../../project/scenarios/selection.ts";
import { closingText } from "../../../record/dialogue.ts";
import { questionsPut } from "../../../record/questions.ts";
import { type Call, callsOf, type Timeline } from "../../../record/timeline.ts";
import type { ExpectedViolation } from "../../../rules/expectations.ts";
import { SCRIPTED } from "../../../runtimes/models.ts";
import type { Run, Trial } from "../../../store/run.ts";
import { readTimeline } from "../../../store/run-folder.ts";
import type { ScriptedCall } from "./calls.ts";
import { type Draft, draftOf } from "./draft.ts";
import { draftFromTimeline } from "./index.ts";
import { Replay } from "./replay.ts";

/** The keys of a scenario that a draft writes anew, or that only a real model has a use for. */
const NOT_KEPT = [
  ..."prompt prompts files fakes expectedViolations scriptedOnly model minPassRate".split(" "),
  ...Object.keys(promptKeys),
];
/** The rules that look at the workspace as the trial left it. */
const END_STATE_RULES = ["verify", "behavior"];

type Answer = NonNullable<SimulatedUserKeys["answers"]>[number];

/** A stored trial as a scenario: its own, with a script of what the agent did. */
export async function draftFromTrial(project: Project, run: Run, trial: Trial): Promise<Draft> {
  const { file, attempt } = trial;
  const timeline = readTimeline(run, trial);
  if (!timeline?.sessions[0]?.turns.length)
    throw InputError.at(file, 0, `trial ${attempt} has no turn to draft a scenario from`);
  const id = `${trial.scenario.replace(/[\\/]/g, "-").slice(0, 100)}-trial-${attempt}`;
  if (run.kind === "audit") return draftFromTimeline(project, timeline, id, file);
  const plan = await planOf(project, run, trial);
  if (plan && !plan.scenario.extras) return draftInScenario(project, plan, trial, timeline, id);
  const { text, problems } = draftFromTimeline(project, timeline, id, file);
  const why = plan ? "is another runner's file" : "has changed or gone since the trial";
  const message = `${why}, so the draft has none of its keys, only the project's rules`;
  return { text, problems: [{ file, line: 0, severity: "note", message }, ...problems] };
}

/** Nothing when the scenario is no longer the one that was played. */
async function planOf(project: Project, run: Run, { file, runtime }: Trial): Promise<Plan | undefined> {
  if (!sourceExists(project.root, file)) return undefined;
  const played = run.scenarios.find((each) => each.file === file)?.fingerprint;
  const same = selectScenarios(project, { files: [file] }).scenarios.filter(
    ({ fingerprint }) => fingerprint === played,
  );
  return (await planScenarios(project, same, { runtime, model: SCRIPTED, agent: run.settings.agent })).plans[0];
}

function draftInScenario(project: Project, plan: Plan, trial: Trial, timeline: Timeline, id: string): Draft {
  const { scenario, runtime } = plan;
  const { written } = scenario;
  const created = new Set(
    callsOf(timeline).flatMap(({ changes = [] }) =>
      changes.flatMap(({ kind, path }) => (kind === "added" ? path : [])),
    ),
  );
  const expectations = {
    ...trial.expectations,
    behavior: { ...trial.expectations.behavior, expectedModel: undefined },
  };
  const replay = new Replay(timeline, expectations, project.evaluators, {
    layout: plan.layout(),
    runtime,
    original: true,
    fakedServers: fakedServersOf(plan.reach.fakes),
    // What no call made and the layout lacks came from `setup`, which runs again.
    alsoHas: (path) => plan.setup.length > 0 && !created.has(path),
  });
  const { expected, notes } = replay.outcome();
  const unsure = replay.losesChanges ? END_STATE_RULES.filter((rule) => expectations.rules.includes(rule)) : [];
  if (unsure.length > 0)
    notes.push(`a program that is not run again changed files, so ${unsure.join(" and ")} may find otherwise`);
  const entries: ExpectedViolation[] = [
    ...expected.filter(({ rule }) => !unsure.includes(rule)),
    ...unsure.map((rule) => ({ rule, shouldViolate: "allowed" as const })),
  ];
  const kept = {
    ...Object.fromEntries(Object.entries(written).filter(([key]) => !NOT_KEPT.includes(key))),
    id,
    // The draft may be saved in any folder, and is played without the run's flags.
    agent: plan.agent?.name,
    runtime: runtime.name === chooseRuntime(project).name ? undefined : runtime.name,
    fixture: written.fixture && scenario.fixture,
    behavior: written.behavior && { ...written.behavior, expectedModel: undefined },
    expected: written.expected && { ...written.expected, pass: undefined, violations: undefined },
    user: written.user?.brief ? withoutGrader(written.user, timeline, replay) : written.user,
  };
  const forbidden = scenario.expectedViolations.filter(
    ({ rule, shouldViolate }) => shouldViolate === false && !entries.some((entry) => entry.rule === rule),
  );
  const fakes = [...replay.writer.fakes(), ...(written.fakes ?? [])];
  const parts = { scenario: kept, fakes, expected: [...entries, ...forbidden], prompts: promptsOf(plan, replay) };
  return draftOf({ ...parts, files: { ...replay.writer.seeds.files(), ...scenario.files } }, trial.file, notes);
}

/** A prompt's script goes on through the replies of the strategy and of `user`, which are given again. */
function promptsOf({ scenario }: Plan, { turns }: Replay): object[] {
  const prompts: { script: ScriptedCall[] }[] = [];
  for (const { turn, script } of turns) {
    const prompt = scenario.prompts[turn.prompt ?? -1];
    if (prompt) prompts.push(Object.assign({ text: prompt.text }, prompt, { path: undefined, script }));
    else prompts.at(-1)?.script.push(...script);
  }
  return prompts;
}

/** Each reply of the grader becomes an answer to the words that it followed. */
function withoutGrader(user: SimulatedUserKeys, timeline: Timeline, { writer }: Replay): SimulatedUserKeys | undefined {
  const answer = (asked: string, say: string, reply: Call["reply"]): Answer => ({
    when: writer.relative(asked).trim(),
    say,
    kind: reply === "neither" ? undefined : reply,
  });
  const turns = timeline.sessions[0]?.turns ?? [];
  const answers = [
    ...(user.answers ?? []),
    ...turns.flatMap(({ playedBy, text, reply }, index) => {
      const before = turns[index - 1];
      return playedBy && before ? answer(closingText(before), text, reply) : [];
    }),
    ...callsOf(timeline).flatMap((call) =>
      call.playedBy ? questionsPut(call).map((asked, at) => answer(asked, call.answers?.[at] ?? "", call.reply)) : [],
    ),
  ];
  return answers.length > 0 ? { answers, maxTurns: user.maxTurns } : undefined;
}
