// The hook starts this when the stored rules are out of date. What a project's evaluators print then cannot reach its answer.
import { compileRules } from "./compile.ts";

await compileRules(process.argv[2] ?? ".");
process.exit();
