// The small pieces that both pages are made of.
import type { ComponentChildren, JSX } from "preact";
import { useContext } from "preact/hooks";
import { looseRegex } from "../../../base/text/loose-regex.ts";
import type { Standing } from "../run-data.ts";
import { adjust, NO_PLACE, type Route } from "./route.ts";
import { Some, useSome, Within } from "./some.tsx";
import { switchTheme } from "./theme.ts";

export const OUTCOMES: Record<Standing, { label: string; glyph: string }> = {
  fail: { label: "Failed", glyph: "M5.5 5.5l5 5m0-5l-5 5" },
  error: { label: "Error", glyph: "M8 4.5v4m0 2.9v.1" },
  pass: { label: "Passed", glyph: "M4.8 8.3l2.2 2.2 4.2-4.6" },
  skip: { label: "Skipped", glyph: "M5 8h6" },
  undecided: { label: "Undecided", glyph: "M6 6.2a2 2 0 1 1 3 1.7q-1 .5-1 1.2m0 2.6v.1" },
};

/** An outcome by shape as well as by colour. */
export function Mark({ outcome, label }: { outcome: Standing; label?: string }): JSX.Element {
  return (
    <svg class={`mark ${outcome}`} viewBox="0 0 16 16" role="img" aria-label={label ?? OUTCOMES[outcome].label}>
      <circle cx="8" cy="8" r="8" />
      <path d={OUTCOMES[outcome].glyph} />
    </svg>
  );
}

export function Masthead({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <header class="masthead">
      <strong class="brand">Conduct</strong>
      <div class="about">{children}</div>
      <button type="button" onClick={switchTheme} aria-label="Switch between light and dark" title="Light or dark">
        ◐
      </button>
    </header>
  );
}

export function Section(props: { title: string; hint?: string; children: ComponentChildren }): JSX.Element {
  return (
    <section aria-label={props.title}>
      <div class="heading">
        <h2>{props.title}</h2>
        {props.hint && <p>{props.hint}</p>}
      </div>
      <Within.Provider value={`${useContext(Within)} ${props.title}`}>{props.children}</Within.Provider>
    </section>
  );
}

export function Facts({ facts }: { facts: [label: string, value: string | number | undefined][] }): JSX.Element {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value !== undefined)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value?.toLocaleString()}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Notices({ notices }: { notices: string[] }): JSX.Element {
  return (
    <Some name="notices" items={notices} first={5}>
      {(notice) => <p class="notice">{notice}</p>}
    </Some>
  );
}

export function Table<Row>(props: { heads: string[]; rows: Row[]; children: (row: Row) => JSX.Element }): JSX.Element {
  const [shown, more] = useSome("rows", props.rows, 25);
  return (
    <>
      <div class="card scrolls">
        <table>
          <thead>
            <tr>
              {props.heads.map((head) => (
                <th key={head} scope="col">
                  {head}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>{shown.map(props.children)}</tbody>
        </table>
      </div>
      {more}
    </>
  );
}

/** On a narrow screen a table has no heads, so each cell shows its own. */
export function LabelledCell(props: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <td>
      <small class="label">{props.label} </small>
      {props.children}
    </td>
  );
}

interface ChoiceProps {
  label: string;
  name: keyof Route;
  route: Route;
  options: string[];
  /** What to show for an option, if not itself. */
  describe?: (option: string) => string;
}

/** A filter. A value that a link asked for is shown even when nothing has it. */
export function Choice({ label, name, route, options, describe = String }: ChoiceProps): JSX.Element | null {
  const chosen = route[name] ?? "";
  if (options.length === 0 && !chosen) return null;
  return (
    <select
      aria-label={label}
      value={chosen}
      onChange={({ currentTarget }) => adjust({ ...NO_PLACE, [name]: currentTarget.value })}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {[...new Set([...options, chosen])]
        .filter(Boolean)
        .sort()
        .map((option) => (
          <option key={option} value={option}>
            {describe(option)}
          </option>
        ))}
    </select>
  );
}

export function Search({ label, route }: { label: string; route: Route }): JSX.Element {
  return (
    <input
      id="search"
      type="search"
      aria-label={label}
      placeholder={`${label}  ( / )`}
      value={route.q ?? ""}
      onInput={({ currentTarget }) => adjust({ q: currentTarget.value })}
      onKeyDown={({ key }) => key === "Escape" && adjust({ q: undefined })}
    />
  );
}

export function focusSearch(): void {
  document.getElementById("search")?.focus();
}

export function wordsOf(search: string = ""): string[] {
  return search.toLowerCase().split(/\s+/).filter(Boolean);
}

/** Whether every word of a search is in some of the texts. */
export function matchesSearch(search: string | undefined, texts: (string | undefined)[]): boolean {
  if (!search) return true;
  const text = texts.join("\n").toLowerCase();
  return wordsOf(search).every((word) => text.includes(word));
}

/** Text in which some phrases stand out. */
export function Marked({ text, phrases }: { text: string; phrases: string[] }): JSX.Element {
  const pieces = phrases.length > 0 ? text.split(looseRegex(phrases)) : [text];
  return <>{pieces.map((piece, index) => (index % 2 === 1 ? <mark key={index}>{piece}</mark> : piece))}</>;
}

/** Named texts, such as a call's arguments. */
export function Pairs({ pairs, marked }: { pairs: [name: string, value: string][]; marked: string[] }): JSX.Element {
  return (
    <dl class="pairs">
      {pairs.map(([name, value], index) => (
        <div key={index}>
          <dt>{name}</dt>
          <dd>
            <pre>
              <Marked text={value} phrases={marked} />
            </pre>
          </dd>
        </div>
      ))}
    </dl>
  );
}
