import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf } from "../base/input/problem.ts";
import type { Reporter } from "../base/input/reporter.ts";
import { builtInEvaluators } from "../rules/built-in/index.ts";
import type { Evaluator } from "../rules/evaluator.ts";

/** Loads the module that conduct.yaml names under `evaluators`, which may be TypeScript. */
export async function loadEvaluators(root: string, module: string, report: Reporter): Promise<Evaluator[]> {
  try {
    const { createJiti } = await import("jiti");
    const exported = await createJiti(pathToFileURL(`${root}/`).href, { fsCache: false, moduleCache: false }).import(
      resolve(root, module),
      { default: true },
    );
    const evaluators = [exported].flat() as Evaluator[];
    const taken = new Set(builtInEvaluators.map(({ rule }) => rule));
    for (const evaluator of evaluators) {
      if (typeof evaluator?.rule !== "string" || typeof evaluator.evaluate !== "function") {
        throw new Error("its default export must be a list of { rule, evaluate(evidence) }");
      }
      if (taken.has(evaluator.rule)) throw new Error(`there is already a rule "${evaluator.rule}"`);
      taken.add(evaluator.rule);
    }
    return evaluators;
  } catch (error) {
    report.error(["evaluators"], `cannot load ${module}: ${messageOf(error).split("\nRequire stack")[0]}`);
    return [];
  }
}
