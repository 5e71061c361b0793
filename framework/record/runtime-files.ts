// What a runtime has its agent write for itself: plans, memory and scratch files. They are not the project.
// Settings, instructions and skills are not among them, wherever they lie.
import { isOutside, isTemporary } from "../base/files/paths.ts";

const ANYWHERE = [
  /(?:^|\/)\.(?:claude|opencode)\/plans(?:\/[^/]*\.md)?$/,
  /(?:^|\/)\.claude\/agent-memory(?:-local)?(?:\/|$)/,
];
/** In the user's own folders for a runtime, and in a trial's. */
const OUTSIDE = [
  /\/(?:\.claude[\w-]*|claude-code)\/(?:plans|todos|tasks|projects\/[^/]+\/memory)(?:\/|$)/,
  /\/\.?codex\/(?:memories|plans)(?:\/|$)/,
  /\/opencode\/(?:plans|tool-output)(?:\/|$)/,
];
const SCRATCH = /\/(?:tmp|T|Temp)\/(?:claude(?:-\d+)?|opencode)(?:\/|$)/;

/** Whether a normalized path is such a file, or one of their folders. */
export function isRuntimesOwn(path: string): boolean {
  const fits = (pattern: RegExp): boolean => pattern.test(path);
  return ANYWHERE.some(fits) || (isOutside(path) && (OUTSIDE.some(fits) || (isTemporary(path) && fits(SCRATCH))));
}
