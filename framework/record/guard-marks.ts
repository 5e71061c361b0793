// What the guard leaves in a session's record: its refusals, and the user's waivers.
import type { Call } from "./timeline.ts";

const STOPPED = "Conduct's guard stopped this call";
const RULES_NAMED = new RegExp(`${STOPPED} \\[([^\\]\\n]+)\\]`);
const OFFER = "Only the user can waive this, by typing";
/** A waiver, with whatever before it makes it none: a refusal that the user pasted, or a negation. */
const WAIVER = new RegExp(`(${OFFER}|\\bnot|n['’]t|\\bnever)?[ "'\`]*\\bconduct allow +([^\\s"'\`,;]+)`, "gi");

/** How a refusal starts. */
export function stoppedHeading(rules: string[]): string {
  return `${STOPPED} [${rules.join(", ")}]`;
}

/** The rules for which the guard refused a call. A command that only printed such words has an exit code. */
export function stoppedFor({ status, exitCode, output }: Pick<Call, "status" | "exitCode" | "output">): string[] {
  const neverRan = exitCode === undefined && (status === "refused" || status === "failed");
  return (neverRan && RULES_NAMED.exec(output)?.[1]?.split(", ")) || [];
}

export function waiverOffer(rule: string): string {
  return `${OFFER} "conduct allow ${rule}".`;
}

/** The rules that a user's words waive, in lower case. */
export function waivedBy(text: string): string[] {
  if (!/conduct allow/i.test(text)) return [];
  return [...text.matchAll(WAIVER)].flatMap(([, undoing, rule = ""]) =>
    undoing ? [] : rule.replace(/[.:!)]+$/, "").toLowerCase(),
  );
}

/** Such a turn belongs to the task that was stopped. */
export function onlyWaives(text: string): boolean {
  return /^\s*(?:["'`]?conduct allow \S+\s*){1,10}$/i.test(text);
}
