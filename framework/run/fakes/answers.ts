import { joinWords } from "../../base/text/escape.ts";
import { groupBy } from "../../base/text/lists.ts";
import { matchesWildcard } from "../../base/text/patterns.ts";
import { type Fake, fakedProgram, isCommandFake, isToolFake, type ToolFake } from "../../project/fakes.ts";
import { parseCommandLine } from "../../record/shell/command-line.ts";
import { lookUp } from "../../record/timeline.ts";
import { containsText } from "../../rules/language/text-patterns.ts";
import type { McpServer } from "../../runtimes/mcp.ts";
import { serverName } from "../../runtimes/setup-contents.ts";
import { type Json, objectOf } from "../../runtimes/transcripts/json.ts";

const FIELD = /\{\{\s*input\.([\w.-]+)\s*\}\}/g;

export interface CommandAnswer {
  output: string;
  exitCode: number;
}

/** What one trial's fakes answer. */
export class Answers {
  readonly programs: string[];
  readonly servers: McpServer[];
  readonly #fakes: Fake[];
  readonly #uses = new Map<Fake, number>();

  constructor(fakes: Fake[]) {
    this.#fakes = fakes;
    this.programs = [...new Set(fakes.filter(isCommandFake).flatMap(({ command }) => fakedProgram(command) ?? []))];
    const byServer = groupBy(fakes.filter(isToolFake), ({ server }) => serverName(server));
    this.servers = Array.from(byServer, ([name, own]) => ({
      name,
      tools: Array.from(
        groupBy(own, ({ tool }) => tool),
        ([tool, same]) => definitionOf(tool, same),
      ),
      call: async (params: Json) => this.#toolAnswer(own, String(params.name), objectOf(params.arguments)),
    }));
  }

  /** Nothing where the real program is to run. As in a rule, `git push*` also matches `git -C app push`. */
  toCommand(words: string[]): CommandAnswer | undefined {
    const { commands } = parseCommandLine(joinWords(words));
    const spellings = [words.join(" "), ...(commands.length === 1 ? (commands[0]?.spellings ?? []) : [])];
    const fake = this.#take(
      this.#fakes.filter(isCommandFake),
      ({ command }) => fakedProgram(command) === words[0] && spellings.some((each) => matchesWildcard(each, command)),
    );
    if (!fake) return undefined;
    const { output = "", exitCode = 0 } = fake;
    return { output: output === "" || output.endsWith("\n") ? output : `${output}\n`, exitCode };
  }

  #toolAnswer(fakes: ToolFake[], name: string, given: Json): { text: string; isError?: boolean } {
    const fits = ({ tool, input = {} }: ToolFake): boolean =>
      tool === name &&
      Object.entries(input).every(([field, pattern]) => {
        const text = fieldOf(given, field);
        return text !== undefined && containsText(text, pattern);
      });
    const fake = this.#take(fakes, fits);
    if (!fake) return { text: `${name} has no answer for these arguments.`, isError: true };
    return { text: (fake.output ?? "").replace(FIELD, (_, field) => fieldOf(given, field) ?? ""), isError: fake.error };
  }

  #take<Kind extends Fake>(fakes: Kind[], fits: (fake: Kind) => boolean): Kind | undefined {
    const fake = fakes.find((each) => this.#uses.get(each) !== (each.times ?? -1) && fits(each));
    if (fake) this.#uses.set(fake, (this.#uses.get(fake) ?? 0) + 1);
    return fake;
  }
}

/** Without a `schema`, the model is told of the arguments that the tool's fakes name. */
function definitionOf(name: string, fakes: ToolFake[]): Json {
  const fields = fakes.flatMap(({ input = {}, output = "" }) => [
    ...Object.keys(input),
    ...Array.from(output.matchAll(FIELD), ([, field = ""]) => field),
  ]);
  const properties = Object.fromEntries(fields.map((field) => [field.split(".", 1)[0], {}]));
  const schema = fakes.find((fake) => fake.schema)?.schema ?? { properties, additionalProperties: true };
  const description = fakes.find((fake) => fake.description)?.description ?? name.replace(/[_-]/g, " ");
  return { name, description, inputSchema: { type: "object", ...schema } };
}

/** An argument as text. `issue.title` is a part of one. */
function fieldOf(input: Json, field: string): string | undefined {
  const partOf = (value: unknown, key: string): unknown =>
    value instanceof Object ? lookUp(value as Json, key) : undefined;
  const value = lookUp(input, field) ?? field.split(".").reduce(partOf, input);
  return typeof value === "string" ? value : JSON.stringify(value);
}
