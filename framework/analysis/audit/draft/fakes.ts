// The fakes that answer a replay's commands and MCP calls as the record has them.
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../../base/text/lists.ts";
import { type Fake, fakedProgram, isCommandFake } from "../../../project/fakes.ts";
import type { SimpleCommand } from "../../../record/shell/commands.ts";

/** Of a longer output only the end is kept, where programs say how they fared. */
const MAX_OUTPUT = 2000;
/** A word that reaches the program as it is written, less its quotes. */
const LITERAL = /^((?:[\w@%+=:,./^-]|'[^']*'|"[^"$`\\]*")+)(?: +|$)/;
const QUOTED = /'([^']*)'|"([^"]*)"/g;

/** A pattern that a command is sure to match when it runs. Nothing where no fake can stand in for it. */
export function patternFor({ typed, launcher }: SimpleCommand): string | undefined {
  if (fakedProgram(launcher) !== launcher) return undefined;
  const words: string[] = [];
  let rest = typed ?? "";
  for (let found = LITERAL.exec(rest); found; found = LITERAL.exec(rest)) {
    words.push((found[1] ?? "").replace(QUOTED, "$1$2"));
    rest = rest.slice(found[0].length);
  }
  return words[0] === launcher ? words.join(" ") + (rest === "" ? "" : "*") : undefined;
}

export function keptOutput(output: string): string | undefined {
  return output.slice(-MAX_OUTPUT) || undefined;
}

/** From one answer for each call, in order. The last of a kind goes on answering, so the real program never runs. */
export function inTurn(answers: Fake[]): Fake[] {
  const byCall = groupBy(answers, (fake) => (isCommandFake(fake) ? fake.command : `${fake.server}\0${fake.tool}`));
  const narrowness = (pattern: string): number => (pattern.endsWith("*") ? pattern.length : Number.MAX_SAFE_INTEGER);
  return [...byCall]
    .sort(([a], [b]) => narrowness(b) - narrowness(a))
    .flatMap(([, same]) => {
      const runs: { fake: Fake; times: number }[] = [];
      for (const fake of same.filter(({ times }) => times !== 0)) {
        const last = runs.at(-1);
        if (last && isDeepStrictEqual(last.fake, fake)) last.times++;
        else runs.push({ fake, times: 1 });
      }
      if (runs.length === 0) return same.slice(0, 1).map((fake) => ({ ...fake, times: undefined }));
      return runs.map(({ fake, times }, index) => (index < runs.length - 1 ? { ...fake, times } : fake));
    });
}
