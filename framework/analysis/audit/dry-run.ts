// The guard stops what an audit reports, so an audit of the guarded rules says how often it would have fired.
import type { Project } from "../../project/project.ts";
import { UNDECIDED } from "../../rules/evaluator.ts";
import { judgeEvidence } from "../../rules/judge.ts";
import { importTranscripts } from "../../runtimes/transcripts/index.ts";
import { blotOutExports } from "../../runtimes/transcripts/own-sessions.ts";
import { findProjectSessions } from "../../runtimes/transcripts/project-sessions.ts";
import { Auditor, evidenceFor } from "./auditor.ts";

export interface Firings {
  rule: string;
  times: number;
  sessions: number;
}

/** Judges the project's sessions that were active after a time, and stores no run. */
export function dryRun(project: Project, since: number): { sessions: number; firings: Firings[] } {
  const auditor = new Auditor(project);
  const rules = project.rules.own.filter(({ guard }) => guard).map(({ id }) => id);
  const firings = rules.map((rule) => ({ rule, times: 0, sessions: 0 }));
  const { files, exports } = findProjectSessions(project.root, { since });
  let sessions = 0;
  try {
    for (const { timeline } of files.length > 0 ? importTranscripts(files, { from: project.root }) : []) {
      if (!timeline) continue;
      sessions++;
      const evidence = evidenceFor(timeline, auditor);
      const verdict = judgeEvidence({ ...evidence, expectations: { ...evidence.expectations, rules } }, []);
      for (const each of firings) {
        const broken = verdict.violations.filter(({ rule, type }) => rule === each.rule && type !== UNDECIDED);
        const times = broken.length + (verdict.rules.find(({ rule }) => rule === each.rule)?.stopped?.length ?? 0);
        each.times += times;
        each.sessions += Math.sign(times);
      }
    }
  } finally {
    blotOutExports(exports);
  }
  return { sessions, firings };
}
