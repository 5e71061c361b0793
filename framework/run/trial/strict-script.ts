import { forEachChild, parse, type SyntaxNode } from "unbash";
import { isNegated } from "../../record/shell/flow.ts";

/** `set -e` overlooks a failing `! A` or `A && B`, but not a subshell after it that ends with the same code. */
const REPEAT_ENDING = "; (exit $?)";

/** A script in which `bash -e` stops at any line that fails. */
export function strictScript(script: string): string {
  const ends: number[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Word") return;
    if (node.type === "Statement" && !node.background && isOverlooked(node.command)) ends.push(node.command.end);
    forEachChild(node, visit);
  };
  visit(parse(script));
  return ends.sort((a, b) => b - a).reduce((text, end) => text.slice(0, end) + REPEAT_ENDING + text.slice(end), script);
}

function isOverlooked(node: SyntaxNode): boolean {
  return node.type === "AndOr" || (node.type === "Pipeline" && isNegated(node));
}
