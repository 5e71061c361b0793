import type { JSX } from "preact";
import type { AnswerView } from "../../trial-data.ts";
import { Section } from "../parts.tsx";
import type { Route } from "../route.ts";
import { Some } from "../some.tsx";
import { linkTo } from "./findings.tsx";

/** What a grader was asked about a trial, and what it answered. */
export function Answers({ answers, route }: { answers: AnswerView[]; route: Route }): JSX.Element | null {
  if (answers.length === 0) return null;
  return (
    <Section title="Grader" hint="These answers are a model's. Check them against the words that it quotes.">
      <Some name="answers" items={answers} first={5}>
        {(answer) => <Answer answer={answer} route={route} />}
      </Some>
    </Section>
  );
}

function Answer({ answer, route }: { answer: AnswerView; route: Route }): JSX.Element {
  const { question, about, grader, verdict, reason, shortened, quotes } = answer;
  return (
    <div class="card answer">
      <h3>
        {question} <small>{about}</small>
      </h3>
      <p class="line">
        <span class={verdict ? "tag now" : "tag undecided"}>{verdict ?? "not asked"}</span>
        <code class="quiet">{grader}</code>
        {shortened && <small>It saw long outputs only in part.</small>}
      </p>
      <p class="speech">{reason}</p>
      {quotes.map(({ text, place }, index) => (
        <blockquote key={index}>
          <q>{text}</q>{" "}
          {place ? (
            <a {...linkTo(route, place, text)}>Go to {place.label}</a>
          ) : (
            <span class="tag undecided">not in the transcript</span>
          )}
        </blockquote>
      ))}
    </div>
  );
}
