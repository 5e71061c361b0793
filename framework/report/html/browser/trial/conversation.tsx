import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { CallView, StepView, TurnView } from "../../trial-data.ts";
import { Marked } from "../parts.tsx";
import { adjust, NO_PLACE } from "../route.ts";
import { CallBody } from "./call-body.tsx";
import { type Annotations, Findings, isContextLink, linkTo, quotedIn, toneOf } from "./findings.tsx";
import { Hooks } from "./hooks.tsx";

export function Turn({ turn, notes }: { turn: TurnView; notes: Annotations }): JSX.Element {
  const delegated = turn.speaker === undefined;
  return (
    <div class={delegated ? "turn delegated" : "turn card"}>
      <div class="prompt" id={turn.id} tabIndex={-1} aria-current={notes.route.at === turn.id}>
        <h3>
          {delegated ? `Sub-agent ${notes.lanes[turn.lane]}` : `Turn ${turn.number}`}
          {!delegated && (
            <small>
              task {turn.task} · {turn.speaker}
            </small>
          )}
        </h3>
        <Speech of={turn} notes={notes} />
        {turn.expanded && (
          <details>
            <summary>What the model received</summary>
            <p class="speech">{turn.expanded}</p>
          </details>
        )}
        {turn.attachments.map((path) => (
          <code key={path} class="tag">
            attached {path}
          </code>
        ))}
        <Findings found={notes.atPlace.get(turn.id)} route={notes.route} />
      </div>
      {turn.steps.map((step, index) => (
        <Step key={index} step={step} notes={notes} />
      ))}
      {turn.hooks.length > 0 && (
        <details open={turn.hooks.some(({ outcome }) => outcome !== "ok")}>
          <summary>Hooks of this turn</summary>
          <Hooks hooks={turn.hooks} />
        </details>
      )}
      <div class="turn-end" id={turn.endId} tabIndex={-1} aria-current={notes.route.at === turn.endId}>
        <Findings found={notes.atPlace.get(turn.endId)} route={notes.route} />
      </div>
    </div>
  );
}

function Speech({ of: { id, text }, notes }: { of: TurnView | StepView; notes: Annotations }): JSX.Element {
  return (
    <p class="speech">
      <Marked text={text} phrases={quotedIn(id, notes.route)} />
    </p>
  );
}

function Step({ step, notes }: { step: StepView; notes: Annotations }): JSX.Element {
  if (step.number === undefined) return <p class="compacted">The conversation was compacted here</p>;
  return (
    <div class="step" id={step.id} tabIndex={-1} aria-current={notes.route.at === step.id}>
      <small>Step {step.number}</small>
      <div>
        {step.text && <Speech of={step} notes={notes} />}
        {!step.text && step.calls.length === 0 && <p class="speech quiet">No text and no call</p>}
        <Findings found={notes.atPlace.get(step.id)} route={notes.route} />
        {step.calls.map((call) => (
          <Call key={call.number} call={call} notes={notes} />
        ))}
      </div>
    </div>
  );
}

function Call({ call, notes }: { call: CallView; notes: Annotations }): JSX.Element {
  const chosen = notes.route.call === String(call.number);
  const [staysOpen, setStaysOpen] = useState(chosen);
  const open = chosen || staysOpen;
  const id = `call-${call.number}`;
  const violations = notes.atCall.get(call.number);

  useLayoutEffect(() => {
    if (chosen) setStaysOpen(true);
  }, [chosen]);

  const toggle = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    // Safari does not focus a button that is clicked.
    currentTarget.focus();
    setStaysOpen(!open);
    adjust({ ...NO_PLACE, call: open ? undefined : String(call.number) });
  };
  return (
    <>
      <div class={`call ${toneOf(violations) ?? ""}`} id={id} aria-current={chosen}>
        <div class="call-head">
          <button type="button" aria-expanded={open} onClick={toggle}>
            <small>{call.number}</small>
            <strong>{call.tool}</strong>
            <code>{call.subject}</code>
            {call.ending && <span class="tag error">{call.ending}</span>}
            {notes.stoppedBy.get(call.number)?.map(({ rule }) => (
              <span key={rule} class="tag now">
                by the guard: {rule}
              </span>
            ))}
            {call.hooks.some(({ outcome }) => outcome === "blocked") && !notes.stoppedBy.has(call.number) && (
              <span class="tag">blocked by a hook</span>
            )}
            {call.faked && <span class="tag">faked</span>}
            {call.asked && <span class="tag">rewritten</span>}
            {call.hooks.some(({ outcome }) => outcome === "failed") && <span class="tag error">hook failed</span>}
          </button>
          {notes.linksTo.get(call.number)?.map(({ from, rule }) => (
            <a
              key={`${rule} ${from}`}
              class={isContextLink({ rule }) ? "tag cleared" : "tag"}
              {...linkTo(notes.route, { call: from })}
            >
              {!isContextLink({ rule }) && `${rule}: `}cleared by {from}
            </a>
          ))}
        </div>
        <Findings found={violations} route={notes.route} />
        {open && <CallBody call={call} quoted={quotedIn(id, notes.route)} />}
      </div>
      {call.turns.map((turn, index) => (
        <Turn key={index} turn={turn} notes={notes} />
      ))}
    </>
  );
}
