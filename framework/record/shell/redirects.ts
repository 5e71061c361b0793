import type { Redirection } from "unbash";
import type { SimpleCommand } from "./commands.ts";
import { expandWord, type Variables } from "./words.ts";

export type Streams = Pick<SimpleCommand, "writes" | "appends" | "inputs" | "output" | "errors">;

/** Where a command's input and output go, given its own redirects and those of the group around it. */
export function redirectStreams(outer: Streams, redirects: readonly Redirection[], variables: Variables): Streams {
  const { appends, inputs, output, errors } = outer;
  const streams = { writes: [...outer.writes], appends, inputs, output, errors };
  for (const redirect of redirects) {
    if (redirect.type !== "Redirect" || !redirect.target) continue;
    const { operator, descriptor } = redirect;
    const [target = ""] = expandWord(redirect.target, variables);
    if (operator === "<") streams.inputs = [target];
    if (operator.startsWith("&") || (descriptor?.type === "FileDescriptor" && descriptor.value === 2))
      streams.errors = operator.startsWith("&") || target === "1" ? "merged" : "hidden";
    if (!operator.includes(">") || (operator === ">&" && /^(\d+|-)$/.test(target))) continue;
    streams.writes.push(target);
    if (operator.endsWith(">>")) streams.appends = [...streams.appends, target];
    if (descriptor?.type !== "FileDescriptor" || descriptor.value === 1) streams.output = "hidden";
  }
  return streams;
}

/** The text of a here-document or a here-string. */
export function standardInputOf(redirects: readonly Redirection[]): string | undefined {
  const last = redirects.findLast(({ type }) => type === "HereDoc" || type === "HereString");
  return last?.type === "HereDoc" ? last.body.text : last?.target?.value;
}
