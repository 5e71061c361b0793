/** Whether something matched; as text, the reason why the record cannot tell. */
export type Match = boolean | string;

export function all(parts: Match[]): Match {
  return parts.includes(false) ? false : (parts.find((part) => part !== true) ?? true);
}

export function any(parts: Match[]): Match {
  return parts.includes(true) || (parts.find(Boolean) ?? false);
}

/** What cannot be told stays so. */
export function negate(match: Match): Match {
  return typeof match === "string" ? match : !match;
}
