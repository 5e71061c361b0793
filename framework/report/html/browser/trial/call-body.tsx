import type { JSX } from "preact";
import type { CallView } from "../../trial-data.ts";
import { Pairs } from "../parts.tsx";

/** What went into a call and what came out. */
export function CallBody({ call }: { call: CallView }): JSX.Element {
  const remarks = [...call.changes.map(({ kind, path }) => `${kind} ${path}`), ...call.remarks];
  return (
    <div class="call-body">
      {call.diff && (
        <>
          <h4>Diff</h4>
          <Diff text={call.diff} />
        </>
      )}
      <h4>Input</h4>
      <Pairs
        pairs={call.input.map(([name, value]) => [
          name,
          name === "patchText" ? <Diff key={name} text={value} /> : value,
        ])}
      />
      <h4>Output</h4>
      {call.output ? <pre>{call.output}</pre> : <p class="quiet">None</p>}
      {remarks.length > 0 && <p class="quiet">{remarks.join(" · ")}</p>}
    </div>
  );
}

const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "quiet", "*": "quiet" };

function Diff({ text }: { text: string }): JSX.Element {
  // The header only repeats the path, and its "---" and "+++" would read as changes.
  const lines = text.replace(/^(Index: .*\n=+\n)?--- .*\n\+\+\+ .*\n/, "").trimEnd();
  return (
    <pre class="diff">
      {lines.split("\n").map((line, index) => (
        <span key={index} class={LINE_KINDS[line.charAt(0)]}>
          {line || " "}
        </span>
      ))}
    </pre>
  );
}
