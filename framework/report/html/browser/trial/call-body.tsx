import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FileDiff } from "../../../file-diffs.ts";
import type { CallView } from "../../trial-data.ts";
import { Marked, Pairs } from "../parts.tsx";
import { Some } from "../some.tsx";
import { findErrorLine } from "./error-line.ts";
import { Hooks } from "./hooks.tsx";

/** What a call changed, what went into it and what came out. `quoted` are words to mark in it. */
export function CallBody({ call, quoted }: { call: CallView; quoted: string[] }): JSX.Element {
  return (
    <div class="call-body">
      <Some name={`diffs ${call.number}`} items={call.diffs} first={20}>
        {(diff) => <Diff key={diff.path} diff={diff} />}
      </Some>
      {call.asked && (
        <>
          <h4>The model asked for</h4>
          <Pairs pairs={call.asked} marked={quoted} />
        </>
      )}
      <h4>{call.asked ? "Input, as a hook rewrote it" : "Input"}</h4>
      <Pairs pairs={call.input} marked={quoted} />
      <Output text={call.output} failed={call.failed} quoted={quoted} />
      {call.hooks.length > 0 && <h4>Hooks</h4>}
      <Hooks hooks={call.hooks} />
      {call.remarks.length > 0 && <p class="quiet">{call.remarks.join(" · ")}</p>}
    </div>
  );
}

/** A failure's output opens at its error, or else at its end. */
export function Output(props: { text: string; failed: boolean; quoted?: string[] }): JSX.Element {
  const { text, failed, quoted = [] } = props;
  const box = useRef<HTMLPreElement>(null);
  const error = useRef<HTMLSpanElement>(null);
  const lines = failed ? text.split(/(?<=\n)/) : [];
  const at = findErrorLine(lines);
  useLayoutEffect(() => {
    const shown = box.current;
    if (!failed || !shown) return;
    const below = error.current
      ? error.current.getBoundingClientRect().bottom - shown.getBoundingClientRect().top
      : shown.scrollHeight;
    shown.scrollTo(0, below - shown.clientHeight * 0.4);
  }, [failed]);
  return (
    <>
      <h4>Output</h4>
      {text ? (
        <pre ref={box} class="output">
          {at < 0 || quoted.length > 0 ? (
            <Marked text={text} phrases={quoted} />
          ) : (
            <>
              {lines.slice(0, at).join("")}
              <span ref={error} class="error-line">
                {lines[at]}
              </span>
              {lines.slice(at + 1).join("")}
            </>
          )}
        </pre>
      ) : (
        <p class="quiet">None</p>
      )}
    </>
  );
}

const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "quiet", "\\": "quiet" };

function Diff({ diff: { path, kind, lines, note } }: { diff: FileDiff }): JSX.Element {
  return (
    <>
      <h4 class="file">
        <code>{path}</code> <small>{kind ?? "changed"}</small>
      </h4>
      {note && <p class="quiet">{note}</p>}
      {lines && (
        <pre class="diff">
          {lines
            .replace(/\n+$/, "")
            .split("\n")
            .map((line, index) => (
              <span key={index} class={LINE_KINDS[line.charAt(0)]}>
                {line || " "}
              </span>
            ))}
        </pre>
      )}
    </>
  );
}
