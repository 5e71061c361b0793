import { Auditor, withDisk } from "../analysis/audit/auditor.ts";
import type { Project } from "../project/project.ts";
import { importTranscripts as importFiles, type Transcript } from "../runtimes/transcripts/index.ts";
import { withExpectations } from "./timelines.ts";

/** Turns transcript files, and folders of them, into timelines, one at a time. Paths start from the project. */
export function* importTranscripts(project: Project, paths: string[]): Generator<Transcript> {
  const auditor = new Auditor(project);
  for (const transcript of importFiles(paths, { from: project.root })) {
    const timeline =
      transcript.timeline && withExpectations(withDisk(transcript.timeline, auditor), auditor.expectations, project);
    yield { ...transcript, timeline };
  }
}
