/** A pure function of an object, worked out once for each. */
export function remembered<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return keptIn(new WeakMap<Key, Value>(), compute);
}

/** A pure function of a text, worked out once for each of the latest so many. */
export function recalled<Value>(limit: number, compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return keptIn(known, (text) => {
    if (known.size >= limit) known.clear();
    return compute(text);
  });
}

function keptIn<Key, Value>(
  known: { get(key: Key): Value | undefined; has(key: Key): boolean; set(key: Key, value: Value): unknown },
  compute: (key: Key) => Value,
): (key: Key) => Value {
  return (key) => {
    const kept = known.get(key);
    if (kept !== undefined || known.has(key)) return kept as Value;
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}
