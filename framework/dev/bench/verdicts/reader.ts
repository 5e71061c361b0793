import { messageOf } from "../../../base/input/problem.ts";
import { Secrets } from "../../../base/system/secrets.ts";
import { annotate, mostCallsToAnnotate, type Subject } from "../../../grader/annotate.ts";
import { Grader } from "../../../grader/grader.ts";
import { graderOf, NO_GRADER } from "../../../project/grader-choice.ts";
import type { Project } from "../../../project/project.ts";
import type { Timeline } from "../../../record/timeline.ts";
import type { Expectations } from "../../../rules/expectations.ts";
import { FatalFault } from "../../../runtimes/faults.ts";
import { figure, type Measurement } from "../measurement.ts";

export interface Reading {
  timeline: Timeline;
  expectations: Expectations;
}

/** Adds a grader's reading of unclear words to each timeline, and says what that took. Words that it fails on stay unclear. */
export async function readUnclearWords(
  project: Project,
  name: string = NO_GRADER,
  all: Reading[],
): Promise<Measurement[]> {
  const chosen = graderOf(project, name);
  if (!chosen) return [];
  const secrets = new Secrets();
  const grader = new Grader(project.config, chosen, { secrets });
  const subjects = all.map((each): Subject => ({ ...each, evaluators: project.evaluators, secrets }));
  const most = subjects.map((subject) => mostCallsToAnnotate(subject, name));
  console.log(`  The grader ${name} may be called up to ${most.reduce((sum, each) => sum + each, 0)} times.`);
  let [calls, unread] = [0, 0];
  const read = async (subject: Subject, index: number): Promise<void> => {
    const asked = grader.forTrial(most[index] ?? 0);
    const { answers, fault } = await annotate(subject, asked);
    if (fault instanceof FatalFault) throw fault;
    if (fault) console.log(`  ${messageOf(fault)}`);
    subject.timeline.annotations = answers;
    calls += asked.usage.calls;
    unread += fault ? 1 : 0;
  };
  try {
    await Promise.all(subjects.map(read));
  } finally {
    await grader.close();
  }
  return [figure(`Calls of the grader ${name}`, calls), figure("Transcripts and exchanges that it failed on", unread)];
}
