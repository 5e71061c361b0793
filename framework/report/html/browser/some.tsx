// Long lists, of which the reader asks for more.
import { createContext, type JSX } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { recall, remember } from "./memory.ts";

/** The trial and the section that a list lies in. With its name, that tells it from every other list. */
export const Within = createContext("");

/** The first items of a list, and a button for more while there are any. How many are shown outlasts Back and a reload. */
export function useSome<Item>(name: string, items: Item[], first: number): [shown: Item[], more: JSX.Element | false] {
  const key = `${location.pathname} ${useContext(Within)} ${name}`;
  const [limit, setLimit] = useState(() => Number(recall("sessionStorage", key)) || first);
  const focusNew = useRef<() => void>();
  useLayoutEffect(() => focusNew.current?.(), [limit]);

  const showMore = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    // The new items come before the button, so the keyboard would pass them by.
    const around = currentTarget.closest("section, nav, main");
    const controls = (): HTMLElement[] => [...(around?.querySelectorAll<HTMLElement>("a, button") ?? [])];
    const known = new Set(controls());
    focusNew.current = () =>
      controls()
        .find((control) => !known.has(control))
        ?.focus({ preventScroll: true });
    remember("sessionStorage", key, String(limit * 4));
    setLimit(limit * 4);
  };
  const more = items.length > limit && (
    <button type="button" class="more" onClick={showMore}>
      Show more ({(items.length - limit).toLocaleString()} left)
    </button>
  );
  return [items.slice(0, limit), more];
}

export function Some<Item>(props: {
  name: string;
  items: Item[];
  first: number;
  children: (item: Item) => JSX.Element;
}): JSX.Element {
  const [shown, more] = useSome(props.name, props.items, props.first);
  return (
    <>
      {shown.map(props.children)}
      {more}
    </>
  );
}
