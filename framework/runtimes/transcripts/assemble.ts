import { normalizePath } from "../../base/files/paths.ts";
import { InputError } from "../../base/input/problem.ts";
import { groupBy } from "../../base/text/lists.ts";
import { VERSIONS } from "../../record/formats.ts";
import type { Gap } from "../../record/gaps.ts";
import { patchedFiles } from "../../record/patch.ts";
import type { Timeline } from "../../record/timeline.ts";
import { type Call, callsOf, emptyDisk, type Session, type Step, textInput } from "../../record/timeline.ts";
import { runsCommands, subjectOf, toolOf } from "../../record/tools.ts";
import { delegationsOf, type ImportedFile } from "./imported-file.ts";
import { isDeeperThan } from "./json.ts";

const MAX_DEPTH = 64;
const WINDOWS_FOLDER = /^[a-z]:[\\/]/i;

/** Ties calls that name no session, such as interrupted ones, to the sub-agent that was given their prompt. */
function linkByPrompt(sessions: Session[]): void {
  const calls = sessions.flatMap(delegationsOf);
  const taken = new Set(calls.map(({ session }) => session));
  const free = groupBy(
    sessions.slice(1).filter(({ id }) => !taken.has(id)),
    ({ turns }) => openingOf(turns[0]?.text),
  );
  for (const call of calls) call.session ??= free.get(openingOf(textInput(call, "prompt")))?.shift()?.id;
}

/** Gives each sub-agent that no call claims to the latest of `starts` before it. Each further one gets a copy of that call. */
function linkByTime([main, ...children]: Session[], starts: Call[]): void {
  if (!main || starts.length === 0) return;
  const taken = new Set([main, ...children].flatMap(delegationsOf).map(({ session }) => session));
  const beganAt = ({ turns }: Session): number => turns[0]?.steps[0]?.startedAt ?? Number.POSITIVE_INFINITY;
  const started = groupBy(
    children.filter(({ id }) => !taken.has(id)),
    (child) => starts.findLast(({ startedAt = 0 }) => startedAt <= beganAt(child)) ?? starts[0],
  );
  const copiesOf = (call: Call): Step[] => {
    const [first, ...others] = started.get(call) ?? [];
    if (first) Object.assign(call, { session: first.id, background: true });
    return others.map(({ id }) => ({ text: "", calls: [{ ...call, id: `${call.id}.${id}`, session: id }] }));
  };
  for (const turn of main.turns) turn.steps = turn.steps.flatMap((step) => [step, ...step.calls.flatMap(copiesOf)]);
}

/** Enough of a prompt to know it by. */
export function openingOf(prompt: string = ""): string {
  return Buffer.from(prompt.trim().slice(0, 500)).toString();
}

/** One timeline from a recording and those of its sub-agents. `folder` stands in for a working folder that is not named. */
export function assemble([main, ...children]: [ImportedFile, ...ImportedFile[]], folder: string | undefined): Timeline {
  const root = main.root || folder;
  // A sub-agent's own file takes the place of what its parent's says of it.
  const withOwnFile = new Set(children.map(({ sessions: [{ id }] }) => id));
  const sessions = [main, ...children].flatMap((each) =>
    each.sessions.filter(({ id }, index) => index === 0 || !withOwnFile.has(id)),
  );
  const gaps: Gap[] = [main, ...children]
    .flatMap((each) => each.gaps)
    .filter((gap) => gap.kind !== "calls" || !withOwnFile.has(gap.session));
  if (root === undefined) gaps.push({ kind: "folder" });
  if (main.parent !== undefined) gaps.push({ kind: "parent" });
  const timeline: Timeline = {
    version: VERSIONS.timeline,
    source: main.format,
    root: root ?? ".",
    sessions,
    disk: emptyDisk(),
    gaps,
    looking: main.looking ?? "free",
    ...main.offer,
  };

  linkByPrompt(sessions);
  linkByTime(sessions, main.unnamedStarts ?? []);
  const shell = WINDOWS_FOLDER.test(timeline.root) && main.windowsShell;
  const byId = new Map(sessions.slice(1).map((session) => [session.id, session]));
  for (const call of callsOf(timeline)) {
    checkCall(call);
    const child = byId.get(call.session ?? "");
    if (child) child.agent ??= textInput(call, "subagent_type");
    if (shell && runsCommands(call.tool)) call.input.shell = shell;
  }
  const placed = [
    ...callsOf(timeline).flatMap(({ changes = [] }) => changes),
    ...sessions.flatMap(({ turns }) => turns.flatMap(({ attachments = [] }) => attachments)),
    ...gaps.filter((gap) => gap.kind === "restored"),
  ];
  for (const each of placed) each.path = normalizePath(timeline.root, each.path);
  const normalized = (paths: string[]): string[] => paths.map((path) => normalizePath(timeline.root, path));
  for (const session of sessions) session.instructions &&= normalized(session.instructions);
  for (const call of callsOf(timeline)) call.loaded &&= normalized(call.loaded);
  return timeline;
}

function checkCall(call: Call): void {
  if (isDeeperThan(call.input, MAX_DEPTH))
    throw new InputError(`has a call whose arguments are nested deeper than the limit of ${MAX_DEPTH} levels`);
  const { subject: key, reads, changes, runs } = toolOf(call.tool);
  // Without its subject, a call of one of these says nothing.
  if (!runs && !changes && reads !== "file") return;
  const subject = subjectOf(call);
  const missing = subject === undefined || (changes === "patch" && patchedFiles(subject).length === 0);
  // A call that was turned down for its arguments did nothing.
  if (missing && (call.status === "ok" || call.status === "unknown" || call.exitCode !== undefined))
    call.undecoded ??= `the record does not show its ${key}`;
}
