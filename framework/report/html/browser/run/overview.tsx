import type { JSX } from "preact";
import { groupBy } from "../../../../base/text/lists.ts";
import { count } from "../../../../base/text/phrases.ts";
import type { Cause, RunPage, Standing, TrialRow } from "../../run-data.ts";
import { duration } from "../format.ts";
import { Facts, Mark, Notices, OUTCOMES, Section } from "../parts.tsx";
import { hrefOf, NO_PLACE, type Route } from "../route.ts";
import { Some } from "../some.tsx";
import { Comparison } from "./comparison.tsx";
import { Rules } from "./rules.tsx";
import { Rates, Texts } from "./tables.tsx";
import { Trend } from "./trend.tsx";
import { Weeks } from "./weeks.tsx";

const ERRORS_MEAN = {
  trial: "Not the agent's doing, so they stay out of every rate.",
  transcript: "These could not be judged in full, so they cannot pass. The tasks that were judged still count below.",
};

/** The verdict, then what went wrong, then the figures. */
export function Overview({ run, route }: { run: RunPage; route: Route }): JSX.Element {
  const having = (standing: Standing, noise: boolean = false): Listing => ({
    standing,
    route,
    noun: run.noun,
    list: standing === "undecided" ? "undecided" : "causes",
    trials: run.trials.filter(({ outcome, gated, undecided }) =>
      standing === "undecided"
        ? undecided.length > 0
        : outcome === standing &&
          !(outcome === "error" && undecided.length > 0 && run.noun === "trial") &&
          noise === (outcome === "fail" && Boolean(gated?.noise)),
    ),
  });
  return (
    <>
      {run.audit && <Rules rules={run.audit} route={route} />}
      {run.audit && <Weeks rules={run.audit} />}
      <Verdict run={run} />
      <Notices notices={[...(run.scripted ? [run.scripted] : []), ...run.notices]} />
      {run.comparison && <Comparison table={run.comparison} route={route} />}
      <Causes {...having("fail")} title="Failures" />
      <Causes {...having("error")} title="Errors" hint={ERRORS_MEAN[run.noun]} />
      <Causes {...having("undecided")} title="Undecided" hint="The record cannot show whether these rules held." />
      <Causes
        {...having("error")}
        list="warnings"
        trials={run.trials.filter(({ warnings }) => warnings.length > 0)}
        title="Warnings"
        hint={`These do not make a ${run.noun} fail.`}
      />
      {run.rates && run.rates.rows.length > 0 && <Rates table={run.rates} route={route} />}
      <Causes {...having("fail", true)} title="Failures taken for noise" hint="Their scenarios held." />
      {run.trend.length > 1 && <Trend points={run.trend} />}
      {run.tables.map((table) => (
        <Texts key={table.title} table={table} route={route} />
      ))}
      <Causes {...having("skip")} title="Skipped" />
    </>
  );
}

function Verdict({ run }: { run: RunPage }): JSX.Element {
  const { tone, headline, reasons } = run.verdict;
  const outcomes = (["pass", "fail", "error", "skip"] as const).filter((outcome) => run.counts[outcome] > 0);
  return (
    <section class={`card verdict ${tone}`} aria-label="Verdict">
      <h1>
        <Mark outcome={tone} /> {headline}
      </h1>
      <Some name="reasons" items={reasons} first={8}>
        {(reason) => <p class="reason">{reason}</p>}
      </Some>
      <div class="bar" aria-hidden="true">
        {outcomes.map((outcome) => (
          <i key={outcome} class={outcome} style={{ flexGrow: run.counts[outcome] }} />
        ))}
      </div>
      <Facts
        facts={[
          ...outcomes.map((outcome): [string, number] => [OUTCOMES[outcome].label, run.counts[outcome]]),
          ["With an undecided rule", run.counts.undecided || undefined],
          ["Runtime", [...new Set(run.trials.flatMap(({ runtime }) => runtime ?? []))].sort().join(", ") || undefined],
          [
            "Model",
            run.noun === "trial"
              ? [...new Set(run.trials.map(({ model }) => model))].sort().join(", ") || undefined
              : undefined,
          ],
          ["Time", run.durationMs === undefined ? undefined : duration(run.durationMs)],
          [run.grading ? "The agent's usage" : "Usage", run.usage],
          ["Grader", run.grading],
        ]}
      />
    </section>
  );
}

interface Listing extends Pick<RunPage, "trials" | "noun"> {
  standing: Standing;
  /** Which of a trial's findings to tell. */
  list: "causes" | "undecided" | "warnings";
  route: Route;
}

interface Case {
  trial: TrialRow;
  cause?: Cause;
}

/** Trials with one outcome. Those that went the same way are told once: by scenario, or for a whole audit. */
function Causes(props: Listing & { title: string; hint?: string }): JSX.Element | null {
  const { trials, noun, list, title, hint } = props;
  const cases = trials.flatMap((trial): Case[] => {
    const causes = trial[list];
    return causes.length > 0 ? causes.map((cause) => ({ trial, cause })) : [{ trial }];
  });
  const groups = groupBy(cases, ({ trial, cause }) =>
    cause ? [noun === "trial" && trial.scenario, cause.rule, cause.type].join("\0") : trial.reason,
  );
  if (groups.size === 0) return null;
  const rank = ([first]: Case[]): number => first?.trial.gated?.rank ?? 0;
  return (
    <Section title={title} hint={hint}>
      <Some
        name="cases"
        items={[...groups.values()].sort((a, b) => rank(a) - rank(b) || b.length - a.length)}
        first={5}
      >
        {(alike) => <Cases {...props} cases={alike} />}
      </Some>
    </Section>
  );
}

function Cases({ cases, noun, standing, list, route }: Listing & { cases: Case[] }): JSX.Element {
  const { trial, cause } = cases[0] as Case;
  const { key, scenario, name, reason } = trial;
  const others = new Set(cases.map((each) => each.trial.scenario)).size - 1;
  // A transcript may have hundreds of findings, so it opens at this one.
  const rule = cause && noun === "transcript" ? `${list === "undecided" ? list : "broke"} ${cause.rule}` : route.rule;
  return (
    <a class={`finding ${standing}`} href={hrefOf({ ...route, ...NO_PLACE, rule, trial: key })}>
      <Mark outcome={standing} label={list === "warnings" ? "Warning" : undefined} />
      <div>
        <p class="line">
          <strong>{scenario}</strong>
          {noun === "trial" && others === 0 && name !== scenario && <span class="quiet">{name}</span>}
          {others > 0 && <span class="quiet">and {others} more</span>}
          {cause && <span class={`tag ${standing}`}>{cause.rule}</span>}
          {cause && standing !== "undecided" && <code>{cause.type}</code>}
          {cases.length > 1 && <span class="tag last">{count(cases.length, noun)}</span>}
        </p>
        <p>{cause?.message ?? reason}</p>
      </div>
    </a>
  );
}
