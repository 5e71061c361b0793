import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { groupBy } from "../../../../base/text/lists.ts";
import type { PackPlace, RunPage, TrialRow } from "../../run-data.ts";
import type { FindingView, RuleStatus, TrialDetail } from "../../trial-data.ts";
import { duration, moment } from "../format.ts";
import { Facts, Mark, Notices, OUTCOMES, Section } from "../parts.tsx";
import { reveal } from "../reveal.ts";
import { adjust, type Route } from "../route.ts";
import { Some, Within } from "../some.tsx";
import { unpack } from "../unpack.ts";
import { Answers } from "./answers.tsx";
import { Commands } from "./commands.tsx";
import { Turn } from "./conversation.tsx";
import { annotate, chosenIn, Finding, firstOfChosenRule, isOfChosenRule, linkTo, toneOf } from "./findings.tsx";
import { MapLegend, TrialMap } from "./map.tsx";

const STANDINGS: Record<RuleStatus, string> = {
  broke: "broken",
  undecided: "undecided",
  kept: "kept",
  idle: "not exercised",
};

interface TrialProps extends Pick<RunPage, "noun" | "notices"> {
  trial: TrialRow;
  route: Route;
}

export function Trial({ trial, noun, route, notices }: TrialProps): JSX.Element {
  const { outcome, scenario, name, file, packed } = trial;
  return (
    <article>
      <h1 class="trial-title">
        <Mark outcome={outcome} /> {name}
      </h1>
      <p class="line quiet">
        <span class={`tag ${outcome}`}>{OUTCOMES[outcome].label}</span>
        {scenario !== name && <code>{scenario}</code>}
        {noun === "trial" && <span>trial {trial.attempt}</span>}
        <code>{file}</code>
      </p>
      <Facts
        facts={[
          ["Side", trial.side],
          ["Date", trial.startedAt && moment(trial.startedAt)],
          ["Runtime", trial.runtime],
          ["Agent", trial.agent],
          ["Model", trial.model],
          ["Task type", trial.taskTypes.join(", ") || undefined],
          ["Calls", trial.toolCalls],
          ["Time", trial.durationMs > 0 ? duration(trial.durationMs) : undefined],
          [trial.grading ? "The agent's usage" : "Usage", trial.usage],
          ["Grader", trial.grading],
        ]}
      />
      <Notices notices={[...(trial.reason ? [trial.reason] : []), ...notices]} />
      {packed ? (
        <Within.Provider value={trial.key}>
          <Detail packed={packed} route={route} />
        </Within.Provider>
      ) : (
        <p class="notice">This page had no room for its timeline. To read it, run: conduct show {file}</p>
      )}
    </article>
  );
}

function Detail({ packed, route }: { packed: PackPlace; route: Route }): JSX.Element {
  const [detail, setDetail] = useState<TrialDetail | Error>();
  useLayoutEffect(() => {
    unpack<TrialDetail[]>(packed.pack).then((details) => setDetail(details[packed.index]), setDetail);
  }, [packed]);
  const chosen = chosenIn(route);
  useLayoutEffect(() => {
    const first = !chosen && detail && !(detail instanceof Error) && firstOfChosenRule(detail, route);
    if (first) adjust({ call: first.call?.toString(), at: first.at });
  }, [detail, route.rule, route.group]);
  useLayoutEffect(() => {
    if (chosen) reveal(chosen, route.at);
  }, [detail, chosen, route.quote]);
  if (!detail) return <p class="quiet">Opening…</p>;
  if (detail instanceof Error) return <p class="notice">This part of the page is damaged: {detail.message}</p>;

  const notes = annotate(detail, route);
  const weight = (found: FindingView): number => 2 * Number(isOfChosenRule(found, route)) + Number(found.fails ?? 0);
  return (
    <>
      <Notices notices={detail.remarks} />
      <Some name="findings" items={detail.violations.toSorted((a, b) => weight(b) - weight(a))} first={4}>
        {(violation) => <Finding violation={violation} route={route} />}
      </Some>
      <Commands title="Verify" hint="Run in the workspace after the last turn." commands={detail.checks} />
      <Answers answers={detail.answers} route={route} />
      <Commands title="Setup" hint="Run in the workspace before the first turn." commands={detail.setup} />
      {detail.turns.length > 0 && (
        <>
          <Section title="Timeline">
            <TrialMap detail={detail} notes={notes} />
            <MapLegend links={detail.links} />
          </Section>
          <Section title="Conversation" hint="Open a call for its input, output and diff.">
            {detail.turns.map((turn) => (
              <Turn key={turn.number} turn={turn} notes={notes} />
            ))}
          </Section>
        </>
      )}
      {detail.rules.length > 0 && <Rules detail={detail} route={route} />}
    </>
  );
}

function Rules({ detail: { rules, violations }, route }: { detail: TrialDetail; route: Route }): JSX.Element {
  const found = groupBy(violations, ({ rule }) => rule);
  return (
    <Section title="Rules">
      <ul class="card rows">
        {rules.map(({ rule, standing, notes, stopped }) => (
          <li key={rule}>
            <p class="line">
              <Mark
                outcome={toneOf(found.get(rule)) ?? (standing === "kept" ? "pass" : "skip")}
                label={STANDINGS[standing]}
              />{" "}
              <strong>{rule}</strong>
              {(standing !== "idle" || stopped.length === 0) && <span class="quiet">{STANDINGS[standing]}</span>}
              {stopped.map((call) => (
                <a key={call} {...linkTo(route, { call })}>
                  The guard stopped call {call}
                </a>
              ))}
            </p>
            <Some name={rule} items={notes} first={8}>
              {(note) => <p class="quiet note">{note}</p>}
            </Some>
          </li>
        ))}
      </ul>
    </Section>
  );
}
