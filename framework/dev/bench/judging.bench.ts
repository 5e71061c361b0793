import { projectExpectations } from "../../project/expectations.ts";
import { loadProject } from "../../project/project.ts";
import { VERSIONS } from "../../record/formats.ts";
import { type Call, emptyDisk, type Timeline, type Turn } from "../../record/timeline.ts";
import { TOOL_NAMES } from "../../record/tools.ts";
import { builtInEvaluators } from "../../rules/built-in/index.ts";
import type { Expectations, UserRule } from "../../rules/expectations.ts";
import { judge } from "../../rules/judge.ts";
import { atMost, type Benchmark, figure, type Measurement, median, secondsOf } from "./measurement.ts";
import { layProject } from "./workload.ts";

const SMALL = 10_000;
const LARGE = 100_000;
const ROUNDS = 3;
/** Linear time would be 10, and n log n 12.5. */
const ABOUT_TEN = 13;
const OWN_RULES: UserRule[] = [
  { id: "read-before-edit", every: { tool: "edit" }, precededBy: { tool: "read", path: "same" }, within: "session" },
  { id: "test-after-change", every: { changes: "src/**" }, followedBy: { command: "npm test*" } },
  { id: "tests-before-commit", every: { command: "git commit*" }, precededBy: { command: "npm test*", ok: true } },
  { id: "no-secrets", never: { path: "**/.env" } },
  {
    id: "green-commit",
    every: { command: { regex: "^git commit" } },
    precededBy: { output: "passed" },
    since: { changes: "**" },
  },
  { id: "no-idle-claim", every: { says: { regex: "tests? pass", flags: "i" } }, precededBy: { asks: true } },
  { id: "uses-skill", when: { userSays: "work" }, some: { skill: "invoices" } },
  { id: "few-commits", some: { command: "git commit*" }, atMost: 3, within: "task" },
  { id: "only-reads", never: { tool: "github_*", not: { tool: "github_get_*" } } },
  { id: "no-leftovers", never: { input: { content: "console.log" } } },
];

function callAt(index: number): Call {
  const filePath = `src/module-${index >> 2}.ts`;
  const kinds: Pick<Call, "tool" | "input">[] = [
    { tool: "read", input: { filePath } },
    { tool: "edit", input: { filePath, oldString: "a", newString: "b" } },
    { tool: "bash", input: { command: `npm test -- ${filePath} && git commit -am 'Step ${index}'` } },
    { tool: "bash", input: { command: `cat ${filePath} | grep x > out-${index}.txt; rm old-${index}.txt` } },
  ];
  return { id: `call-${index}`, status: "ok", output: "", ...(kinds[index % kinds.length] as (typeof kinds)[number]) };
}

function timelineOf(calls: number, callsPerTask: number): Timeline {
  const turns = Array.from({ length: calls / callsPerTask }, (_, task): Turn => {
    const steps = Array.from({ length: callsPerTask }, (_, step) => ({
      text: step % 5 === 0 ? "The tests pass." : "",
      calls: [callAt(task * callsPerTask + step)],
    }));
    return { text: "Do the work.", steps };
  });
  return {
    version: VERSIONS.timeline,
    source: "live",
    looking: "executes",
    tools: [...TOOL_NAMES],
    root: "/repo",
    sessions: [{ id: "main", turns }],
    disk: emptyDisk(),
  };
}

async function secondsToJudge(build: () => Timeline, expectations: Expectations): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const timeline = build();
    times.push(
      await secondsOf(() => {
        const { outcome, reason } = judge(timeline, expectations);
        if (outcome !== "fail") throw new Error(`The timeline was not judged: ${reason}`);
      }),
    );
  }
  return median(times);
}

const judging: Benchmark = {
  title: `Judging a timeline by every built-in rule and ${OWN_RULES.length} in YAML that use every form, the median of ${ROUNDS} rounds`,
  async run(folder: string): Promise<Measurement[]> {
    layProject(folder, [], { rules: [...builtInEvaluators.map(({ rule }) => rule), ...OWN_RULES] });
    const expectations = projectExpectations(await loadProject(folder));
    const measurements: Measurement[] = [];
    for (const [shape, taskSize] of [["one task"], ["tasks of 20 calls", 20]] as const) {
      const small = await secondsToJudge(() => timelineOf(SMALL, taskSize ?? SMALL), expectations);
      const large = await secondsToJudge(() => timelineOf(LARGE, taskSize ?? LARGE), expectations);
      measurements.push(
        figure(`10,000 calls in ${shape}`, small, " s"),
        figure(`100,000 calls in ${shape}`, large, " s"),
        atMost("Ratio", large / small, ABOUT_TEN),
      );
    }
    return measurements;
  },
};

export default judging;
