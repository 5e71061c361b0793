import { formatProblem, hasErrors, InputError, type Problem } from "../../../base/input/problem.ts";
import { oneLine } from "../../../base/text/terminal.ts";
import type { Project } from "../../../project/project.ts";
import { chooseRuntime } from "../../../project/runtime-choice.ts";
import type { Timeline } from "../../../record/timeline.ts";
import { importTranscripts } from "../../../runtimes/transcripts/index.ts";
import { Auditor } from "../auditor.ts";
import { idOf } from "../batch.ts";
import { type Draft, draftOf } from "./draft.ts";
import { Replay } from "./replay.ts";

/** Drafts a scenario from one transcript. `paths` may also hold its sub-agents' files. */
export function draftFromFiles(
  project: Project,
  paths: string[],
  { workdir, target }: { workdir?: string; target?: string },
): Draft {
  const found: { file: string; timeline: Timeline }[] = [];
  const problems: Problem[] = [];
  for (const { file, timeline, problems: own } of importTranscripts(paths, { from: project.root, workdir })) {
    problems.push(...own);
    if (timeline && found.push({ file, timeline }) > 1)
      throw new InputError(
        `A scenario is drafted from one transcript, but these are several: ${found.map((each) => each.file).join(", ")}`,
      );
  }
  const [only] = found;
  if (!only || hasErrors(problems))
    throw new InputError([...problems.map(formatProblem), "There is no transcript to draft from."].join("\n"));
  const { file, timeline } = only;
  const id =
    idOf(target ?? file)
      .replace(/[^\w-]+/g, "-")
      .slice(0, 100) || "draft";
  const draft = draftFromTimeline(project, timeline, id, file);
  return { ...draft, problems: [...problems, ...draft.problems] };
}

/** A scenario that stands by itself: the project's rules, and the files that the calls need. `file` is for messages. */
export function draftFromTimeline(project: Project, timeline: Timeline, id: string, file: string): Draft {
  if (!timeline.sessions[0]?.turns.length) throw InputError.at(file, 0, "has no turn to draft a scenario from");
  const { expectations, disk, evaluators } = new Auditor(project);
  const workspace = { layout: project.prompt, runtime: chooseRuntime(project) };
  const replay = new Replay({ ...timeline, disk }, expectations, evaluators, workspace);
  const { writer } = replay;
  const prompts = replay.turns.map(({ turn, script }) => {
    const attach = (turn.attachments ?? []).flatMap(({ path }) => writer.place(path) ?? []);
    for (const path of attach) writer.seeds.need(path);
    const text = writer.relative(turn.text).trim() || "(no text)";
    return { text, attach: attach.length > 0 ? attach : undefined, script };
  });
  const { expected, notes } = replay.outcome();
  const denyPatterns = writer.refusedQuestions;
  const scenario = {
    id,
    name: oneLine(prompts[0]?.text ?? id, 60),
    approvalStrategy: denyPatterns.length > 0 ? { type: "smart", config: { denyPatterns } } : undefined,
  };
  return draftOf({ scenario, expected, fakes: writer.fakes(), prompts, files: writer.seeds.files() }, file, notes);
}
