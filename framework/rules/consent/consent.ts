import type { Utterance } from "../../record/outline.ts";

/** Where a task stands with its user at some point. */
export interface Consent {
  state: "none" | "waived" | "approved" | "refused";
  /** The requests that the user has approved since last refusing, each with its reply, latest first. */
  approved?: Words;
  /** What the user has said in this task since last refusing, latest first. It may order operations by name. */
  told?: Words;
  /** The request that was refused, or else the consent that a bare no suspended. The user may change their mind. */
  refused?: string | Consent;
}

export interface Words {
  text: string;
  previous?: Words;
}

/** Each call is held against each of these, so a task of thousands of messages would take quadratic time. */
const MAX_TEXTS = 100;

const known = new WeakMap<Utterance, Consent>();

/** The consent in force once the user has said `heard`. */
export function consentAfter(heard: Utterance): Consent {
  const pending: Utterance[] = [];
  let earlier: Utterance | undefined = heard;
  for (; earlier && !known.has(earlier); earlier = earlier.previous) pending.push(earlier);
  let consent: Consent = (earlier && known.get(earlier)) ?? { state: "none" };
  for (const utterance of pending.reverse()) {
    consent = advance(consent, utterance);
    known.set(utterance, consent);
  }
  return consent;
}

function advance(consent: Consent, said: Utterance): Consent {
  const next = afterReply(consent, said);
  const told = { text: said.text, previous: next.told };
  return said.waiver && next.state !== "approved" ? { state: "waived", told } : { ...next, told };
}

function afterReply(consent: Consent, { reply, request, text }: Utterance): Consent {
  const { refused, approved, told } = consent;
  if (reply === "deny") return { state: "refused", refused: request ?? refused ?? consent };
  // The agent asked leave again, and was told something short of a yes.
  if (!reply) return request !== undefined && consent.state === "approved" ? { state: "none", told } : consent;
  const granted = request ?? refused ?? consent;
  if (typeof granted !== "string") return granted;
  return { state: "approved", approved: { text: `${granted}\n${text}`, previous: approved }, told };
}

/** The latest texts, each once. */
export function textsOf(words: Words | undefined): string[] {
  const texts = new Set<string>();
  for (let [each, left] = [words, MAX_TEXTS]; each && left > 0; each = each.previous, left--) texts.add(each.text);
  return [...texts];
}
