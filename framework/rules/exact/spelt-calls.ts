// A trial's calls in the names of a check's author, whichever runtime made them.
import { posix } from "node:path";
import type { Action } from "../../record/outline.ts";
import { type Call, lookUp, type Timeline } from "../../record/timeline.ts";
import { inOurSpelling, toolOf, unofferedToolOf } from "../../record/tools.ts";
import type { Evidence } from "../evaluator.ts";
import type { Spelling } from "./exact-check.ts";
import { skillsTakenBy } from "./skill-choice.ts";

export interface SpeltCall {
  action: Action;
  name: string;
  input: Record<string, unknown>;
  /** The same arguments, with a plugin's skill under its other name. */
  alias?: Record<string, unknown>;
}

type Plain = Pick<Call, "tool" | "input">;

export function speltCalls(actions: Action[], timeline: Timeline, spelling: Spelling): SpeltCall[] {
  return actions.flatMap((action) => {
    const tried = unofferedToolOf(action.call);
    const own = tried ? { tool: inOurSpelling(tried), input: {} } : action.call;
    return [own, ...stoodFor(action, timeline)].map((call) => ({ action, ...spelt(call, spelling) }));
  });
}

/** The agent's words, calls and their results, one message a line, as Anthropic's protocol has them. */
export function traceOf({ steps, actions, timeline }: Evidence, spelling: Spelling): string {
  const line = (role: string, block: object): string =>
    JSON.stringify({ type: role, message: { role, content: [block] } });
  const said = steps
    .filter(({ text }) => text.trim())
    .map(({ order, text }) => ({ order, lines: [line("assistant", { type: "text", text })] }));
  const called = speltCalls(actions, timeline, spelling).map(({ action: { order, call }, name, input }) => {
    const result = { tool_use_id: call.id, type: "tool_result", content: call.output };
    const lines = [
      line("assistant", { type: "tool_use", id: call.id, name, input }),
      line("user", call.status === "ok" ? result : { ...result, is_error: true }),
    ];
    return { order, lines };
  });
  return [...said, ...called]
    .sort((a, b) => a.order.forward - b.order.forward)
    .flatMap(({ lines }) => lines)
    .join("\n");
}

/** On a runtime that lacks a tool, another call does its work: `cat` reads a file or a skill, and a patch writes. */
function stoodFor(action: Action, { tools: offered, root }: Timeline): Plain[] {
  const { call, operations } = action;
  const isLacking = (tool: string): boolean => tool !== call.tool && offered !== undefined && !offered.includes(tool);
  const skills = isLacking("skill") ? skillsTakenBy(action).map((name) => ({ tool: "skill", input: { name } })) : [];
  const files = operations.flatMap(({ tools, reads, changes }) => {
    const on = (tool: string, path: string, rest = {}): Plain[] =>
      isLacking(tool) && tools.includes(tool)
        ? [{ tool, input: { filePath: posix.resolve(root, path), ...rest } }]
        : [];
    return [
      ...reads.flatMap((path) => on("read", path)),
      ...changes.flatMap(({ path, created }) => on(created ? "write" : "edit", path, call.input)),
    ];
  });
  return [...skills, ...files];
}

function spelt({ tool, input }: Plain, { tools, prefixes, skills }: Spelling): Omit<SpeltCall, "action"> {
  const [ours, theirs] = Object.entries(prefixes).find(([start]) => tool.toLowerCase().startsWith(start)) ?? [];
  if (ours) return { name: theirs + tool.slice(ours.length), input };
  const { name = tool, arguments: names } = lookUp(tools, tool) ?? {};
  // Models give these in this order, which renaming them on the way into a timeline has lost.
  const { subject = "", otherArguments = [], starts } = toolOf(tool);
  const order = [...new Set([subject, ...otherArguments, ...Object.keys(input)])].filter((key) => key in input);
  const renamed = (given: Call["input"]): Call["input"] =>
    Object.fromEntries(order.map((key) => [lookUp(names, key) ?? key, given[key]]));
  if (starts !== "skill") return { name, input: renamed(input) };
  const skill = String(input[subject]);
  const other = lookUp(skills, skill) ?? skill.replace(/^.*:/, "");
  return { name, input: renamed(input), alias: renamed({ ...input, [subject]: other }) };
}
