// All that the reader has chosen lives in the address, so any view can be linked to.
import { useLayoutEffect, useState } from "preact/hooks";

type Key =
  | "trial"
  | "call"
  | "at"
  | "quote"
  | "q"
  | "group"
  | "scenario"
  | "outcome"
  | "rule"
  | "type"
  | "by"
  | "intent"
  | "file"
  | "class"
  | "scope"
  | "from"
  | "to";
export type Route = Partial<Record<Key, string>>;

/** Leaves the reader's place within a trial. */
export const NO_PLACE: Route = { call: undefined, at: undefined, quote: undefined };

function currentRoute(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    const update = (): void => setRoute(currentRoute());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

export function hrefOf(route: Route): string {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

/** Goes to another view, which the back button undoes. */
export function visit(change: Route): void {
  location.hash = hrefOf({ ...currentRoute(), ...change });
}

/** Adjusts the present view. */
export function adjust(change: Route): void {
  history.replaceState(null, "", hrefOf({ ...currentRoute(), ...change }));
  dispatchEvent(new Event("hashchange"));
}

/** Single-key shortcuts, which stand back while the reader types. */
export function useKeys(actions: Record<string, (route: Route) => void>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const field = (event.target as Element).closest<HTMLElement>("input[type=search], select");
      if (field && event.key === "Escape") field.blur();
      if (field || !Object.hasOwn(actions, event.key)) return;
      event.preventDefault();
      actions[event.key]?.(currentRoute());
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
