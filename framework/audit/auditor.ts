import { type Expectations, requirableFiles } from "../evaluators/expectations.ts";
import { evidenceOf, judgeEvidence, type Verdict } from "../evaluators/judge.ts";
import { realPathIn } from "../files/real-path.ts";
import { contextTextsIn } from "../project/context-files.ts";
import { projectExpectations } from "../project/expectations.ts";
import type { Project } from "../project/project.ts";
import { gapsOf } from "../timeline/gaps.ts";
import type { Disk, Timeline } from "../timeline/timeline.ts";
import { type Share, sharesOf } from "./shares.ts";

export interface AuditVerdict extends Verdict {
  shares: Share[];
}

/** Judges transcripts by a project's rules. */
export class Auditor {
  readonly expectations: Expectations;
  /** The project's own context files stand in for those of the agent's machine, which no transcript holds. */
  readonly disk: Disk;
  readonly #project: Project;

  constructor(project: Project) {
    this.#project = project;
    this.expectations = projectExpectations(project);
    const files = requirableFiles(this.expectations);
    // In real work a context file is read where the project keeps it, or where that links to.
    const places = files.flatMap((file) => {
      const origin = project.prompt.get(file)?.origin ?? file;
      const real = realPathIn(project.root, origin);
      return [file, origin].filter((path) => path !== real).map((path) => [path, real]);
    });
    this.disk = { realPaths: Object.fromEntries(places), contextTexts: contextTextsIn(project.prompt, files) };
  }

  judge(timeline: Timeline): AuditVerdict {
    const evidence = evidenceOf({ ...timeline, disk: this.disk }, this.expectations);
    const verdict = judgeEvidence(evidence, this.#project.evaluators);
    const shares = sharesOf(evidence, verdict);
    return { ...verdict, ...(verdict.outcome === "pass" && this.#shortOfPassing(timeline, verdict, shares)), shares };
  }

  /** A transcript passes only when it is whole, and some rule was seen to hold in it. */
  #shortOfPassing(
    timeline: Timeline,
    { violations, rules }: Verdict,
    shares: Share[],
  ): Pick<Verdict, "outcome" | "reason"> | undefined {
    if (gapsOf(timeline).some(({ kind }) => kind === "ending" || kind === "damage"))
      return { outcome: "error", reason: "Part of the transcript cannot be read. No rule is broken in the rest." };
    if (shares.some(({ share }) => share !== null)) return undefined;
    if (violations.length > 0) return { outcome: "skip", reason: "No rule could be decided." };
    const hasRules = rules.length > 1 || requirableFiles(this.expectations).length > 0;
    const advice =
      " This project has no context files and turns on no rules: see `taskTypes` and `rules` in conduct.yaml.";
    return { outcome: "skip", reason: `No rule applied to it.${hasRules ? "" : advice}` };
  }
}
