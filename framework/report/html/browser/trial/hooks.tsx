import type { JSX } from "preact";
import type { HookView } from "../../trial-data.ts";

export function Hooks({ hooks }: { hooks: HookView[] }): JSX.Element {
  return (
    <>
      {hooks.map(({ event, command, outcome, ending, output }, index) => (
        <div key={index} class="hook">
          <p class="quiet">
            {event} hook {command && <code>{command}</code>}{" "}
            <span class={outcome === "ok" ? "tag" : "tag error"}>{ending}</span>
          </p>
          {output && <pre class="output">{output}</pre>}
        </div>
      ))}
    </>
  );
}
