/** No step is lower than this many pixels. */
const LOWEST_STEP = 30;
/** A browser lays out what lies within about two screens of the view. */
const SCREENS = 2.5;
const PARTS = ".step, .prompt, .turn-end";

/** Beside a call in an address, `at` with this value leads to the error in its output. */
export const AT_ERROR = "error";

/** Focuses a turn, step or call of the conversation, and brings it, or the quote that is marked in it, into view. */
export function reveal(id: string, at?: string): void {
  const element = document.getElementById(id);
  const handle = element?.querySelector<HTMLElement>(":scope > .call-head button") ?? element;
  if (!element || !handle || document.activeElement === handle) return;
  layOutAround(element);
  // A reader who goes through the rules in their list must keep it.
  if (!document.activeElement?.matches("select")) handle.focus({ preventScroll: true });
  handle.scrollIntoView({ block: handle === element ? "start" : "center" });
  if (at === AT_ERROR) element.querySelector(".output")?.scrollIntoView({ block: "nearest" });
  element.querySelector("mark")?.scrollIntoView({ block: "center" });
}

/** Steps out of view have a guessed height. Were those nearby to get their real one after the scroll, it would miss. */
function layOutAround(element: HTMLElement): void {
  const parts = [...document.querySelectorAll<HTMLElement>(PARTS)];
  const place = parts.indexOf(element.closest(PARTS) ?? element);
  const reach = Math.ceil((innerHeight * SCREENS) / LOWEST_STEP);
  for (const [index, part] of parts.entries())
    if (Math.abs(index - place) <= reach || part.contains(element)) part.style.contentVisibility = "visible";
}
