import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A trial opens at its top. The overview comes back as it was left: scrolled as far, and with the same link in focus. */
export function useReadingPlace(main: RefObject<HTMLElement>, trial: string | undefined): void {
  const left = useRef({ top: 0, link: -1 });
  const links = (): Element[] => [...(main.current?.querySelectorAll("section a") ?? [])];
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
    const { top, link } = trial ? { top: 0, link: -1 } : left.current;
    scrollTo(0, top);
    ((links()[link] as HTMLElement | undefined) ?? main.current)?.focus({ preventScroll: true });
    if (trial) return;
    const listening = new AbortController();
    const { signal } = listening;
    // A new address takes the focus away at once, and is drawn on `hashchange`, which follows `popstate`.
    addEventListener("focusin", ({ target }) => (left.current.link = links().indexOf(target as Element)), { signal });
    addEventListener("popstate", () => (left.current.top = scrollY), { signal });
    return () => listening.abort();
  }, [trial]);
}
