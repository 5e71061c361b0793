// What the page remembers outside its address. A browser may deny it storage, and then it forgets.

type Store = "localStorage" | "sessionStorage";

export function recall(store: Store, name: string): string | undefined {
  try {
    return window[store].getItem(`conduct ${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(store: Store, name: string, value: string): void {
  try {
    window[store].setItem(`conduct ${name}`, value);
  } catch {
    // The choice still holds for this view.
  }
}
