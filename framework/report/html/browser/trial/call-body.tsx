import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FileDiff } from "../../../file-diffs.ts";
import type { CallView } from "../../trial-data.ts";
import { Marked, Pairs, Some } from "../parts.tsx";
import { Hooks } from "./hooks.tsx";

/** What a call changed, what went into it and what came out. `quoted` are words to mark in it. */
export function CallBody({ call, quoted }: { call: CallView; quoted: string[] }): JSX.Element {
  return (
    <div class="call-body">
      <Some items={call.diffs} first={20}>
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
      <Output text={call.output} failed={call.status === "failed"} quoted={quoted} />
      <Hooks hooks={call.hooks} />
      {call.remarks.length > 0 && <p class="quiet">{call.remarks.join(" · ")}</p>}
    </div>
  );
}

/** A failure's output opens at its end, where the error is. */
export function Output(props: { text: string; failed: boolean; quoted?: string[] }): JSX.Element {
  const { text, failed, quoted = [] } = props;
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    if (failed) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [failed]);
  return (
    <>
      <h4>Output</h4>
      {text ? (
        <pre ref={box} class="output">
          <Marked text={text} phrases={quoted} />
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
