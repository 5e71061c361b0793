// Puts a runtime's calls in the words of the tool vocabulary, by that runtime's mapping. No argument is lost.
import { type Call, lookUp } from "../../record/timeline.ts";
import { isExecutingTool, isKnownTool, SELECT_TOOL, type ToolName, toolOf } from "../../record/tools.ts";
import { decoded, type Json, objectsOf, textOf } from "./json.ts";

export type Translated = Pick<Call, "tool" | "input" | "undecoded">;
/** For a tool that is more than one of ours under another name. Its result's arguments are then renamed as any are. */
export type Translator = (input: Json) => Translated;

/** How a runtime's tools map to ours. Its tools' names are in lower case. */
export interface ToolMapping {
  tools: Record<string, ToolName | Translator>;
  /** Its names for each of our arguments, best first. They apply to those of our tools that take the argument. */
  arguments: Record<string, string[]>;
  /** Tools that we have no name for, and that neither read nor change the project's files. */
  bystanders: string[];
}

const DEFAULTS: Record<string, Json> = { list: { path: "." }, task: { subagent_type: "general" } };
const CHANGING_VERB = /write|edit|create|delete|remove|move|rename|replace|insert|patch|exec|run|shell/i;
const INFORMING_VERB = /^(?:[gG]et|[lL]ist|[lL]oad|[sS]how|[dD]escribe|[wW]ait)(?:$|[_A-Z])/;
const TARGET = /^(?:filePath|(?:(?:file|absolute|relative|notebook|dir)_)?path|target_file|command)$/;

/** A call in our words, with its outcome still unknown. `given` is an object, or its JSON text. */
export function toCall(mapping: ToolMapping, id: string, name: string, given: unknown): Call {
  const input = decoded(given ?? {});
  const translated = translate(mapping, name, input ?? {});
  const undecoded = input ? translated.undecoded : "its arguments are not a JSON object";
  return { id, ...translated, undecoded, status: "unknown", output: "" };
}

/** Those of a runtime's own tools that Conduct does not know, if there are any. An MCP server's are not its own. */
export function unknownAmong(mapping: ToolMapping, tools: string[]): string[] | undefined {
  const isKnown = (name: string): boolean =>
    name.startsWith("mcp__") ||
    Object.hasOwn(mapping.tools, name) ||
    isKnownTool(name) ||
    mapping.bystanders.includes(name);
  const unknown = tools.filter((name) => !isKnown(name.toLowerCase()));
  return unknown.length > 0 ? unknown : undefined;
}

function translate(mapping: ToolMapping, written: string, given: Json): Translated {
  const name = written.toLowerCase();
  const { reads, asks, starts } = toolOf(name);
  const isOurs = reads || asks || starts || isExecutingTool(name);
  const known = lookUp(mapping.tools, name) ?? (isOurs ? name : undefined);
  if (!known) return mapping.bystanders.includes(name) ? { tool: name, input: given } : foreign(written, given);
  const { tool, input, undecoded } =
    typeof known === "string" ? { tool: known, input: given, undecoded: undefined } : known(given);
  // Of several edits in one call, the first stands in the arguments of ours.
  const [edit = {}] = toolOf(tool).changes === "part" ? objectsOf(input.edits) : [];
  const renamed = renameArguments(mapping, tool, { ...edit, ...input });
  for (const [key, value] of Object.entries(lookUp(DEFAULTS, tool) ?? {})) renamed[key] ??= value;
  return { tool, input: renamed, undecoded };
}

function renameArguments(mapping: ToolMapping, tool: string, input: Json): Json {
  const { subject, otherArguments = [] } = toolOf(tool);
  const renames = new Map<string, string>();
  for (const ours of subject ? [subject, ...otherArguments] : []) {
    const given = [ours, ...(mapping.arguments[ours] ?? [])].find((name) => (input[name] ?? null) !== null);
    if (given && given !== ours) renames.set(given, ours);
  }
  const kept = Object.entries(input).filter(([name]) => !renames.has(name));
  return Object.fromEntries([...kept, ...Array.from(renames, ([given, ours]) => [ours, input[given]])]);
}

function foreign(name: string, input: Json): Translated {
  const undecoded = `Conduct does not know what the tool ${name} does`;
  if (!name.startsWith("mcp__"))
    return { tool: name, input, undecoded: onlyInforms(name, input) ? undefined : undecoded };
  if (name.endsWith(`__${SELECT_TOOL}`)) return { tool: SELECT_TOOL, input };
  // Any other MCP tool goes by SERVER_TOOL.
  const tool = name.slice("mcp__".length).replace("__", "_");
  const mayChangeFiles =
    CHANGING_VERB.test(tool) && Object.entries(input).some(([key, value]) => TARGET.test(key) && textOf(value));
  return { tool, input, undecoded: mayChangeFiles ? undecoded : undefined };
}

/** A tool that is named for fetching something, and is given no text that could be a file or a command. */
function onlyInforms(name: string, input: Json): boolean {
  const isPlain = (value: unknown): boolean => typeof value !== "object" && !/[^\w-]/.test(String(value));
  return (
    INFORMING_VERB.test(name) &&
    !CHANGING_VERB.test(name) &&
    Object.entries(input).every(([key, value]) => !TARGET.test(key) && isPlain(value))
  );
}

/** The entries for several names of one tool. */
export function allAs(tool: ToolName | Translator, names: string[]): ToolMapping["tools"] {
  return Object.fromEntries(names.map((name) => [name, tool]));
}
