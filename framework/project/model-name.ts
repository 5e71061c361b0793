import { SCRIPTED } from "../scripted/script.ts";

/** Under this model, each scenario runs on its own `model`. */
export const PINNED = "pinned";
export const MODEL_FORM = `must be written provider/model, or be ${SCRIPTED} or ${PINNED}`;

export function isModel(name: string): boolean {
  return [SCRIPTED, PINNED].includes(name.toLowerCase()) || /^[^/]+\/./.test(name);
}
