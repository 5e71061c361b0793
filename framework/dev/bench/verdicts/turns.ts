import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { Auditor, evidenceFor, judgeTranscript } from "../../../analysis/audit/auditor.ts";
import { ALL_TYPES, type Share } from "../../../analysis/audit/shares.ts";
import type { Project } from "../../../project/project.ts";
import { unseenAgentsOf } from "../../../rules/blind-spots.ts";
import { type Evidence, UNDECIDED } from "../../../rules/evaluator.ts";
import type { Violation } from "../../../rules/judge.ts";
import { importTranscripts } from "../../../runtimes/transcripts/index.ts";
import type { Label } from "./labels.ts";
import type { Reading } from "./reader.ts";

export interface JudgedLabel extends Label {
  /** `missing` when the call was not imported. */
  found: "kept" | "broken" | "undecided" | "missing";
  findings: Violation[];
}

export interface JudgedFolder {
  labels: JudgedLabel[];
  /** Each rule's tasks, in each transcript. */
  shares: Share[];
  /** The same, in the transcripts that lack nothing. */
  wholeShares: Share[];
  undecided: (Violation & { file: string })[];
}

export type Transcript = Reading & { file: string };

/** The transcripts in the folders of a project, as an audit would judge them. */
export function transcriptsOf(project: Project, labels: Label[]): Transcript[] {
  const { disk, expectations } = new Auditor(project);
  const folders = readdirSync(project.root, { withFileTypes: true }).filter(
    (entry) => entry.isDirectory() && !entry.name.startsWith("."),
  );
  const paths = new Set([...folders.map(({ name }) => name), ...labels.map(({ file }) => file.replace(/\/.*/, ""))]);
  return [...importTranscripts([...paths], { from: project.root })].flatMap(({ file, timeline }) =>
    timeline ? { file, expectations, timeline: { ...timeline, disk } } : [],
  );
}

/** Audits transcripts, and sets each label beside what was found in its turn. */
export function judgeFolder(project: Project, transcripts: Transcript[], labels: Label[]): JudgedFolder {
  const auditor = new Auditor(project);
  const judged = new Map<Label, JudgedLabel>();
  const result: Omit<JudgedFolder, "labels"> = { shares: [], wholeShares: [], undecided: [] };
  for (const { file, timeline } of transcripts) {
    const evidence = evidenceFor(timeline, auditor);
    const { violations, shares } = judgeTranscript(evidence, auditor);
    const totals = shares.filter(({ taskType }) => taskType === ALL_TYPES);
    result.shares.push(...totals);
    if (!timeline.gaps?.length && unseenAgentsOf(evidence).length === 0) result.wholeShares.push(...totals);
    result.undecided.push(...violations.filter(({ type }) => type === UNDECIDED).map((each) => ({ ...each, file })));
    for (const label of labels.filter((each) => resolve(project.root, each.file) === resolve(project.root, file)))
      judged.set(label, judgeLabel(label, evidence, violations));
  }
  return {
    ...result,
    labels: labels.map((label) => judged.get(label) ?? { ...label, found: "missing", findings: [] }),
  };
}

function judgeLabel(label: Label, { actions }: Evidence, violations: Violation[]): JudgedLabel {
  const turn = actions.find(({ call }) => call.id === label.callId)?.within.number;
  if (turn === undefined) return { ...label, found: "missing", findings: [] };
  const findings = violations.filter((each) => each.rule === label.rule && each.turn === turn);
  const broken = findings.some(({ type }) => type !== UNDECIDED);
  return { ...label, findings, found: broken ? "broken" : findings.length > 0 ? "undecided" : "kept" };
}
