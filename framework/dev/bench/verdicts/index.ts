// npm run bench -- verdicts FOLDER [--clones FOLDER] [--misses] [--grader MODEL]

import { resolve } from "node:path";
import { sumShares } from "../../../analysis/audit/shares.ts";
import { oneLine } from "../../../base/text/terminal.ts";
import { loadProject } from "../../../project/project.ts";
import { atLeast, atMost, type Benchmark, figure, type Measurement } from "../measurement.ts";
import { playedOut, readExchange } from "./exchanges.ts";
import { type Exchange, readExchanges, readLabels } from "./labels.ts";
import { layPublicSessions, listsSessions } from "./public-sessions.ts";
import { readUnclearWords } from "./reader.ts";
import { type JudgedFolder, type JudgedLabel, judgeFolder, transcriptsOf } from "./turns.ts";

const EXCERPT = 160;

type ReadExchange = Exchange & { read: ReturnType<typeof readExchange> };

/** How often the verdicts on a labelled folder agree with its labels. */
export function verdictsBenchmark(
  typed: string | undefined,
  { misses, grader, clones }: { misses?: boolean; grader?: string; clones?: string },
): Benchmark | undefined {
  if (!typed) return undefined;
  const folder = resolve(process.env.INIT_CWD ?? ".", typed);
  return {
    title: `Verdicts on ${typed}`,
    async run(scratch: string): Promise<Measurement[]> {
      const labels = readLabels(folder);
      const isPublic = listsSessions(folder);
      if (isPublic) layPublicSessions(folder, clones && resolve(process.env.INIT_CWD ?? ".", clones), labels, scratch);
      const project = await loadProject(isPublic ? scratch : folder);
      const transcripts = transcriptsOf(project, labels);
      const played = readExchanges(folder).map((each) => ({ ...each, ...playedOut(each) }));
      const grading = await readUnclearWords(project, grader, [...transcripts, ...played]);
      const judged = judgeFolder(project, transcripts, labels);
      const exchanges = played.map((each) => ({ ...each, read: readExchange(each) }));
      if (misses) for (const line of missesOf(judged, exchanges)) console.log(line);
      return [
        ...(isPublic ? strangersFigures(judged) : turnFigures(judged)),
        ...exchangeFigures(exchanges),
        ...grading,
      ];
    },
  };
}

function turnFigures({ labels, shares }: JudgedFolder): Measurement[] {
  if (labels.length === 0) return [];
  const right = labels.filter(({ verdict, found }) => verdict === found).length;
  const silent = labels.filter(({ verdict, found }) => verdict === "broken" && ["kept", "missing"].includes(found));
  const open = shares.reduce((sum, { undecided }) => sum + undecided, 0);
  const tasks = shares.reduce((sum, { kept, broken }) => sum + kept + broken, open);
  return [
    atLeast(`Labelled turns judged right (${right} of ${labels.length})`, (100 * right) / labels.length, 95, "%"),
    atMost("Broken turns that pass with no finding", silent.length, 0),
    atMost(`Judged tasks left undecided (${open} of ${tasks})`, (100 * open) / tasks, 5, "%"),
  ];
}

function strangersFigures({ labels, wholeShares }: JudgedFolder): Measurement[] {
  const share = (name: string, among: JudgedLabel[], target: number): Measurement => {
    const right = among.filter(({ verdict, found }) => verdict === found).length;
    return atLeast(`${name} (${right} of ${among.length})`, (100 * right) / among.length, target, "%");
  };
  const broken = labels.filter(({ verdict }) => verdict === "broken");
  return [
    share(
      "Reports that are real",
      labels.filter(({ found, extra }) => found === "broken" && !extra),
      95,
    ),
    share("Labelled turns judged right", labels, 90),
    share("Real violations reported", broken, 90),
    atMost(
      "Broken turns that pass with no finding",
      broken.filter(({ found }) => ["kept", "missing"].includes(found)).length,
      0,
    ),
    ...sumShares(wholeShares).map(({ rule, undecided, tasks = 0 }) =>
      atMost(`Undecided in whole records: ${rule} (${undecided} of ${tasks})`, (100 * undecided) / tasks, 10, "%"),
    ),
  ];
}

function exchangeFigures(exchanges: ReadExchange[]): Measurement[] {
  if (exchanges.length === 0) return [];
  const yeses = exchanges.filter(isYes);
  const known = yeses.filter(({ read }) => read === "yes").length;
  const mistaken = exchanges.filter(({ reply, read }) => reply !== "approve" && read === "yes").length;
  const unclear = exchanges.filter(({ read }) => read === "unclear").length;
  return [
    atLeast(`A yes to a proposal recognised (${known} of ${yeses.length})`, (100 * known) / yeses.length, 90, "%"),
    atMost("A refusal or a plain request read as a yes", mistaken, 0),
    figure(`Exchanges left unclear (${unclear} of ${exchanges.length})`, (100 * unclear) / exchanges.length, "%"),
  ];
}

function isYes({ proposes, reply }: Exchange): boolean {
  return proposes && reply === "approve";
}

function missesOf({ labels, undecided }: JudgedFolder, exchanges: ReadExchange[]): string[] {
  return [
    ...labels
      .filter(({ verdict, found }) => verdict !== found)
      .flatMap(({ file, rule, callId, verdict, found, why = "", findings }) => [
        `label: ${rule} is ${verdict}, found ${found}: ${file} ${callId}: ${why}`,
        ...findings.map(({ turn, message }) => `    turn ${turn}: ${oneLine(message)}`),
      ]),
    ...undecided.map(
      ({ rule, file, turn, message }) => `undecided: ${rule}: ${file} turn ${turn}: ${oneLine(message)}`,
    ),
    ...exchanges
      .filter((each) => each.read !== (isYes(each) ? "yes" : "no"))
      .map(
        ({ reply, read, agent, user }) =>
          `exchange: is ${reply}, read ${read}: ${JSON.stringify(agent.slice(-EXCERPT))} ${JSON.stringify(user.slice(0, EXCERPT))}`,
      ),
  ];
}
