import { existsSync, lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import { foldersOf, isOutside, normalizePath } from "../base/files/paths.ts";
import { InputError } from "../base/input/problem.ts";
import { someOf } from "../base/text/phrases.ts";
import { worktreesAddedBy } from "../record/checkouts.ts";
import { type Effects, effectsOf } from "../record/effects.ts";
import type { Intent } from "../record/intents.ts";
import { isChangingTool, isFileTool, runsCommands, SELECT_TOOL } from "../record/tools.ts";
import { ORCHESTRATION } from "./folder.ts";
import { gitUseOf } from "./git/commands.ts";
import { isClosed, readIntents } from "./intents-file.ts";
import { recipientProblem } from "./ledger/recipients.ts";
import { isMutationClass } from "./ledger/record.ts";
import { readNotes } from "./local-state.ts";
import type { IntentOptions } from "./options.ts";
import { Allowances, type Breach, commandOnlyLooks } from "./policy.ts";
import { isInOwnedScope, isProtected } from "./scope.ts";
import { choicesAmong, findIntent } from "./selection.ts";
import { namerAt, placeAt, type TargetPlace, targetsOf } from "./targets.ts";
import { undoneBy } from "./undoing.ts";

const MAX_SCOPE_SHOWN = 30;

/** A refusal's message says what was wrong, and what the model should do next. */
export type GatekeeperDecision = { allowed: true } | { allowed: false; breach: Breach; message: string };

export interface GatekeeperOptions extends Pick<IntentOptions, "alwaysAllow" | "looking"> {
  directory?: string;
}

export const NO_PLAIN_TEXT = "Its records are never written in plain text, so ask the user to put that right.";

const ALLOWED: GatekeeperDecision = { allowed: true };

/** Decides whether a tool call may run. It reads the intents file each time, so an edit to it applies at once. */
export class Gatekeeper {
  readonly #place: TargetPlace;
  readonly #allowances: Allowances;
  readonly #looksAreFree: boolean;

  /** `directory` is where relative paths start, if not at `root`. */
  constructor(root: string, { directory, alwaysAllow, looking }: GatekeeperOptions = {}) {
    this.#place = placeAt(root, directory);
    this.#allowances = new Allowances(alwaysAllow);
    this.#looksAreFree = looking === "free";
  }

  /** `tool` and `input` are OpenCode's; `activeId` is the intent that the session has selected. */
  check(tool: string, input: Record<string, unknown>, activeId: string | undefined): GatekeeperDecision {
    if (!isChangingTool(tool)) return ALLOWED;
    const { root, directory, repository } = this.#place;
    const effects = effectsOf({ tool, input }, directory);
    const looks = runsCommands(tool) && commandOnlyLooks(effects);
    if (looks && this.#looksAreFree) return ALLOWED;
    const undone = undoneBy({ tool, input }, effects, this.#place, readNotes(repository, "strays"));
    const fromRoot = (path: string): string => normalizePath(root, path, directory);
    // A folder that exists already holds the project's own files, whatever git is told to do there.
    const added = worktreesAddedBy(effects, directory).filter((path) => !existsSync(resolve(directory, path)));
    const named = namerAt(root, added.map(fromRoot));
    const files = targetsOf({ tool, input }, effects, this.#place).flatMap((path) =>
      undone.has(path) ? [] : named(path),
    );
    if (this.#allowances.coversCall(effects, files, (path) => named(fromRoot(path)))) return ALLOWED;
    if (activeId !== undefined && this.#mayBringBack(activeId, effects, files)) return ALLOWED;
    return this.#under(activeId, (intent, intents) => {
      const problem = !looks && recipientProblem(intent);
      if (problem) return refusal("no-recipient", `${problem} ${NO_PLAIN_TEXT}`);
      const scope = this.#checkScope(files, intent, intents);
      return scope.allowed && isFileTool(tool) ? checkArguments(tool, input, intent) : scope;
    });
  }

  /** A stash, a checkout or a merge can take the selected intent away, and then only git can bring it back. */
  #mayBringBack(activeId: string, effects: Effects, files: string[]): boolean {
    const { brings, authors } = gitUseOf(effects);
    if (!brings || authors || files.length > 0) return false;
    try {
      return !readIntents(this.#place.root).some(({ id }) => id === activeId);
    } catch {
      return true;
    }
  }

  /** Judges the files that a shell command turned out to have changed. */
  review(changed: string[], activeId: string | undefined): GatekeeperDecision {
    const files = changed.map(namerAt(this.#place.root));
    if (files.every((path) => this.#allowances.coversPath(path))) return ALLOWED;
    return this.#under(activeId, (intent, intents) => this.#checkScope(files, intent, intents));
  }

  #under(
    activeId: string | undefined,
    decide: (intent: Intent, intents: Intent[]) => GatekeeperDecision,
  ): GatekeeperDecision {
    const select = `Call ${SELECT_TOOL} with the id of the intent that this work belongs to, then try again.`;
    let intents: Intent[] | undefined;
    try {
      intents = readIntents(this.#place.root);
      if (activeId === undefined)
        return refusal("no-intent-selected", `No intent is selected. ${select} ${choicesAmong(intents)}`);
      return decide(findIntent(intents, activeId), intents);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const next = intents ? select : "\nAsk the user to put that file right: nothing may change without an intent.";
      return refusal("no-intent-selected", `${error.message} ${next}`);
    }
  }

  #checkScope(files: string[], intent: Intent, intents: Intent[]): GatekeeperDecision {
    const strays = this.#allowances.strays(files, intent);
    if (strays.length === 0) return ALLOWED;
    if (strays.some(isProtected)) {
      return refusal(
        "protected-path",
        `No intent may change ${ORCHESTRATION}/ (${someOf(strays.filter(isProtected))}). Leave it alone, or ask the user to make the change.`,
      );
    }
    const owners = intents.filter(
      (other) => !isClosed(other) && strays.every((path) => isInOwnedScope(path, other.owned_scope)),
    );
    const other =
      owners.length > 0
        ? `call ${SELECT_TOOL} for ${someOf(owners.map(({ id }) => id))} if the work belongs there, `
        : "";
    return refusal(
      "scope-violation",
      `${someOf(strays)} ${strays.length > 1 ? "are" : "is"} outside the owned_scope of ${intent.id} (${someOf(intent.owned_scope, MAX_SCOPE_SHOWN) || "empty"}). Keep to that scope, ${other}or ask the user to widen it.${this.#aboutBuildOutput(strays)}`,
    );
  }

  /** Suggests `alwaysAllow` for a path in an ignored folder. Never for an ignored file, since a `.env` cannot be built again. */
  #aboutBuildOutput([path = ""]: string[]): string {
    const { root, repository } = this.#place;
    if (isOutside(path)) return "";
    const isFile = lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory() === false;
    const folders = [...foldersOf(path).reverse(), ...(isFile || /\.\w+$/.test(path) ? [] : [path])];
    const ignored = folders.find((folder) => repository.pathsNow(["check-ignore", "--", `${folder}/`]));
    return ignored
      ? ` Git ignores ${ignored}/. If it is build output, ask the user to add "${ignored}/**" to the gatekeeper's option alwaysAllow.`
      : "";
  }
}

function checkArguments(tool: string, input: Record<string, unknown>, { id }: Intent): GatekeeperDecision {
  const claimed = String(input.intent_id ?? "") || id;
  if (claimed !== id) {
    return refusal(
      "intent-mismatch",
      `intent_id is "${claimed}", but the selected intent is ${id}. Pass ${id}, or call ${SELECT_TOOL} first.`,
    );
  }
  if (isMutationClass(input.mutation_class)) return ALLOWED;
  return refusal(
    "invalid-mutation-class",
    `${tool} requires a valid mutation_class. Call it again with AST_REFACTOR (behaviour stays the same) or INTENT_EVOLUTION (behaviour is added or changed).`,
  );
}

function refusal(breach: Breach, message: string): GatekeeperDecision {
  return { allowed: false, breach, message };
}
