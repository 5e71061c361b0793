import type { Utterance } from "../timeline/outline.ts";
import { waivesApproval } from "../timeline/words.ts";

/** Where a task stands with its user at some point. */
export interface Consent {
  state: "none" | "waived" | "approved" | "refused";
  /** The requests that the user has approved since last refusing, latest first. */
  approved?: ApprovedRequest;
  /** The request that was refused. The user may still change their mind about it. */
  refused?: string;
}

export interface ApprovedRequest {
  text: string;
  previous?: ApprovedRequest;
}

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

function advance(consent: Consent, { reply, request, turn }: Utterance): Consent {
  const text = request ?? consent.refused;
  if (reply === "approve" && text !== undefined)
    return { state: "approved", approved: { text, previous: consent.approved } };
  if (turn && consent.state !== "approved" && (turn.notes.waivesApproval ?? waivesApproval(turn.turn.text)))
    return { state: "waived" };
  // An opening "No" with nothing before it refuses nothing.
  if (reply === "deny" && turn?.number !== 1) return { state: "refused", refused: text };
  return consent;
}
