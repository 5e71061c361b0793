// From version 0.147, Codex's one tool is `exec`, whose input is JavaScript that calls the others. It is read, never run.
import { type AnyNode, type CallExpression, parse } from "acorn";
import type { Call } from "../../record/timeline.ts";
import { isObject } from "../transcripts/json.ts";
import { toCall } from "../transcripts/translate.ts";
import { CODEX_TOOLS } from "./tools.ts";

const MAX_LENGTH = 1_000_000;
const MAX_CALLS = 500;
/** The value of an expression that only running the script would give. */
const DYNAMIC = Symbol("dynamic");
/** What lies under these may run any number of times, or not at all. */
const BRANCHES =
  /Function|^(?:If|For|ForIn|ForOf|While|DoWhile|Switch)Statement$|^(?:Conditional|Logical)Expression$|^CatchClause$/;

type Constants = ReadonlyMap<string, unknown>;

/** The calls that a script makes. What cannot be read from its text becomes one undecoded call. */
export function callsInScript(id: string, source: string): Call[] {
  const reader = new ScriptReader(id);
  try {
    if (source.length > MAX_LENGTH) throw new Error(`it is longer than ${MAX_LENGTH} characters`);
    const options = {
      ecmaVersion: "latest",
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
    } as const;
    reader.visit(parse(source, options), new Map(), false);
  } catch (error) {
    reader.doubt = `its JavaScript cannot be read: ${(error as Error).message}`;
  }
  const { calls, doubt } = reader;
  if (calls.length > 0 && !doubt) return calls;
  return [...calls, { id, tool: "exec", input: { source }, status: "unknown", output: "", undecoded: doubt }];
}

class ScriptReader {
  readonly calls: Call[] = [];
  doubt?: string;
  readonly #id: string;

  constructor(id: string) {
    this.#id = id;
  }

  visit(node: AnyNode, constants: Map<string, unknown>, conditional: boolean): void {
    const tool = node.type === "CallExpression" ? toolCalledBy(node) : undefined;
    if (node.type === "Identifier" && ["tools", "eval", "globalThis"].includes(node.name))
      this.doubt ??= "its script chooses a tool as it runs";
    const scope = node.type === "BlockStatement" ? new Map(constants) : constants;
    const children = tool && node.type === "CallExpression" ? node.arguments : childrenOf(node);
    for (const child of children) {
      const always = "test" in node && node.type === "IfStatement" && child === node.test;
      this.visit(child, scope, conditional || (BRANCHES.test(node.type) && !always));
    }
    if (node.type === "VariableDeclaration") {
      for (const { id, init } of node.declarations)
        if (id.type === "Identifier")
          constants.set(id.name, node.kind === "const" && init ? constantOf(init, constants) : DYNAMIC);
    }
    // An object that is assigned into is no longer what its declaration says.
    if (
      node.type === "AssignmentExpression" &&
      node.left.type === "MemberExpression" &&
      node.left.object.type === "Identifier"
    )
      constants.set(node.left.object.name, DYNAMIC);
    if (tool && node.type === "CallExpression") this.#addCall(tool, node, constants, conditional);
  }

  #addCall(tool: string, { arguments: [argument] }: CallExpression, constants: Constants, conditional: boolean): void {
    const value = argument ? constantOf(argument, constants) : {};
    const input = typeof value === "string" ? { input: value } : value;
    const known = isObject(input) ? Object.entries(input).filter(([, each]) => each !== DYNAMIC) : [];
    const complete =
      isObject(input) &&
      ["cmd", "command", "workdir", "input", "patch", "chars"].every((key) => input[key] !== DYNAMIC);
    // However often a web search runs, and whatever for, it does nothing to the project.
    if ((conditional || !complete) && CODEX_TOOLS.tools[tool] === "websearch") return;
    if (conditional) this.doubt ??= `its script calls ${tool} in a branch, a loop or a function`;
    else if (!complete) this.doubt ??= `its script works out the arguments of ${tool} as it runs`;
    else if (this.calls.length >= MAX_CALLS) this.doubt ??= `its script makes more than ${MAX_CALLS} calls`;
    else this.calls.push(toCall(CODEX_TOOLS, `${this.#id}.${this.calls.length + 1}`, tool, Object.fromEntries(known)));
  }
}

function toolCalledBy({ callee }: CallExpression): string | undefined {
  if (callee.type !== "MemberExpression" || callee.object.type !== "Identifier" || callee.object.name !== "tools")
    return undefined;
  return keyOf(callee.property, callee.computed);
}

function keyOf(key: AnyNode, computed: boolean): string | undefined {
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !computed ? key.name : undefined;
}

function childrenOf(node: AnyNode): AnyNode[] {
  if (node.type === "MemberExpression" && !node.computed) return [node.object];
  if (node.type === "Property" && !node.computed) return [node.value];
  const children: AnyNode[] = [];
  for (const value of Object.values(node))
    for (const child of Array.isArray(value) ? value : [value])
      if (typeof child?.type === "string") children.push(child);
  return children;
}

function constantOf(node: AnyNode | null, constants: Constants): unknown {
  const inner = (child: AnyNode | null): unknown => constantOf(child, constants);
  switch (node?.type) {
    case "Literal":
      return node.regex || node.bigint ? DYNAMIC : node.value;
    case "Identifier":
      return constants.has(node.name) ? constants.get(node.name) : DYNAMIC;
    case "TemplateLiteral":
      return joined(
        node.quasis.flatMap(({ value, tail }, index) =>
          tail ? [value.cooked] : [value.cooked, inner(node.expressions[index] ?? null)],
        ),
      );
    case "TaggedTemplateExpression": {
      const isRaw = node.tag.type === "MemberExpression" && keyOf(node.tag.property, node.tag.computed) === "raw";
      return isRaw && node.quasi.expressions.length === 0 ? node.quasi.quasis[0]?.value.raw : DYNAMIC;
    }
    case "BinaryExpression":
      return node.operator === "+" ? joined([inner(node.left), inner(node.right)]) : DYNAMIC;
    case "ArrayExpression":
      return bounded(node.elements.map(inner));
    case "ObjectExpression": {
      const entries = node.properties.map((each) =>
        each.type === "Property" ? [keyOf(each.key, each.computed), inner(each.value)] : [],
      );
      return entries.every(([key]) => key !== undefined) ? bounded(Object.fromEntries(entries)) : DYNAMIC;
    }
    case "CallExpression": {
      const { callee } = node;
      const items =
        callee.type === "MemberExpression" &&
        keyOf(callee.property, callee.computed) === "join" &&
        inner(callee.object);
      const separator = inner(node.arguments[0] ?? null);
      return Array.isArray(items) && typeof separator === "string" ? joined(items, separator) : DYNAMIC;
    }
    default:
      return DYNAMIC;
  }
}

function joined(pieces: unknown[], separator: string = ""): unknown {
  if (!pieces.every((piece) => typeof piece === "string")) return DYNAMIC;
  const length = pieces.reduce((sum, piece) => sum + piece.length + separator.length, 0);
  return length <= MAX_LENGTH ? pieces.join(separator) : DYNAMIC;
}

/** Constants built of constants can double with each line, so a value's size is checked as it is made. */
function bounded(value: object): unknown {
  return JSON.stringify(value).length <= MAX_LENGTH ? value : DYNAMIC;
}
