/** A value that users may write as one item or as a list. */
export function listOf<Item>(value: Item | readonly Item[] | undefined): Item[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value.slice() : [value as Item];
}

/** Items by key, each group in its first order. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** How many items at the start of a list pass a test that all the later ones fail. It takes logarithmic time. */
export function countWhile<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first item with each key. By default, items that have the same JSON are one. */
export function distinct<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown = JSON.stringify): Item[] {
  return Array.from(groupBy(items, keyOf).values(), ([first]) => first as Item);
}
