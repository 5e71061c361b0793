import type { Static } from "@sinclair/typebox";
import { amount, keys, mapOf, oneOf, orPlain, Type, text, textOrTexts, texts } from "../base/input/schema-parts.ts";
import { HOST_PATTERN } from "../base/system/sandbox/hosts.ts";
import {
  matcherDefinitions,
  oneMatcherSchema,
  purposesSchema,
  type TextPattern,
  userRuleKeys,
} from "../rules/language/schema.ts";
import { optionKeys } from "../rules/named/options.ts";
import { DEFAULT_RUNTIME, RUNTIMES } from "../runtimes/index.ts";
import { fakeSchema } from "./fakes.ts";
import type { RuleEntry } from "./rule-entries.ts";

const RUNTIME_NAMES = RUNTIMES.map(({ name }) => name);

const variableName = Type.String({ pattern: "^[A-Za-z_]\\w*$", description: "the name of a variable" });

const runtimeSchema = keys({
  command: text("The program, in place of the installed package's"),
  settings: mapOf(Type.Unknown(), "Merged into its configuration"),
  baseURL: text("Another endpoint for real models"),
});

const approvalStrategySchema = keys(
  {
    type: oneOf(["auto-approve", "auto-deny", "smart"], "Default: auto-approve"),
    chat: Type.Boolean({ description: "Also answer an agent that ends its turn asking to proceed" }),
    config: keys(
      {
        maxApprovals: amount("Deny once this many approvals have been given"),
        deniedTools: texts(),
        allowedTools: texts(),
        denyPatterns: texts("Regular expressions, tried on commands, paths and questions"),
        approvePatterns: texts("Regular expressions, tried on commands, paths and questions"),
        defaultDecision: oneOf([true, false, "approve", "deny"], "Default: approve"),
      },
      [],
      { description: "For smart, tried in this order" },
    ),
  },
  [],
  { description: "How permission prompts and questions are answered" },
);

const ruleSchema = keys({ ...userRuleKeys, use: text("A built-in rule, which `conduct rules` lists"), ...optionKeys });

const programSchema = keys(
  {
    command: textOrTexts("A pattern with * wildcards on one of the team's own commands"),
    runs: purposesSchema,
    changes: Type.Unsafe<string | string[]>({
      ...textOrTexts("Globs of all the files that it changes; [] for none"),
      minItems: 0,
    }),
    wraps: Type.Boolean({ description: "It runs the command after it" }),
  },
  ["command"],
);

/** The keys that conduct.yaml sets for every scenario, and a scenario for itself. */
export const sharedKeys = {
  $schema: text(),
  runtime: oneOf(RUNTIME_NAMES, `The program that the agent runs in. Default: ${DEFAULT_RUNTIME.name}`),
  agent: text("The agent under test"),
  fixture: text('The folder that the workspace starts from; "." is the tracked files of this repository'),
  setup: textOrTexts("Shell commands to run in the workspace before the first turn; conduct.yaml's come first"),
  timeout: amount("Milliseconds for each turn. Default: 120000", 1),
  sandbox: Type.Boolean({
    description:
      "Confine the agent's commands. Default: always on a real model, and where possible on the scripted one",
  }),
  network: Type.Unsafe<string[] | boolean>({
    type: ["array", "boolean"],
    items: Type.String({ pattern: HOST_PATTERN, description: "HOST, *.HOST or HOST:PORT" }),
    description: "The hosts that commands may reach, or true for any. Default: none",
  }),
  env: Type.Unsafe<Record<string, string | number | boolean>>({
    type: "object",
    propertyNames: variableName,
    additionalProperties: { type: ["string", "number", "boolean"] },
    description: "Variables to set for the trial's commands",
  }),
  passEnv: Type.Array(variableName, { description: "Further variables to pass on from your environment" }),
  withoutHooks: Type.Unsafe<TextPattern>({
    $ref: "#/definitions/textPattern",
    description: "Text patterns on the commands of the project's hooks that trials leave out",
  }),
  fakes: Type.Array(fakeSchema, { description: "Answers for commands and MCP tools. A scenario's come first" }),
  approvalStrategy: approvalStrategySchema,
  rules: Type.Array(Type.Unsafe<RuleEntry>(orPlain(ruleSchema, "string")), {
    description: "Names of rules to turn on, and rules of your own",
  }),
  exempt: Type.Array(oneMatcherSchema, { description: "Calls that need neither context nor approval" }),
  contextLasts: oneOf(["task", "session"], "How long one read of a context file counts. Default: task"),
  looking: oneOf(
    ["free", "executes"],
    "Whether a shell command that only looks is an execution. Default: executes on OpenCode, free elsewhere",
  ),
  undecided: oneOf(
    ["warn", "error", "fail"],
    "The outcome of a trial with an undecided rule and no failure. Default: error in a live run, warn in an audit",
  ),
  delegationThreshold: amount("How many changed files make `delegation` ask for a sub-agent. Default: 5", 1),
};

export const configSchema = keys(
  {
    ...sharedKeys,
    scenarios: text("The folder that is searched for scenarios. Default: evals"),
    exclude: texts("Globs of scenarios to leave out unless a pattern names them. Default: **/_archive/**"),
    agents: text("The folder laid at .opencode/agent. Default: agents"),
    context: text("The folder laid at .opencode/context. Default: context"),
    promptFiles: textOrTexts("Globs of further files that count as the prompt: laid in workspaces, and fingerprinted"),
    model: text("The runtime's name for a model, such as provider/model. Default: the scripted model"),
    grader: text("[RUNTIME:]MODEL, which answers `judge` rules, reads unclear words and plays a briefed user"),
    opencode: mapOf(Type.Unknown(), "Merged into OpenCode's configuration"),
    runtimes: Type.Unsafe<Partial<Record<string, Static<typeof runtimeSchema>>>>(
      keys(Object.fromEntries(RUNTIME_NAMES.map((name) => [name, runtimeSchema])), [], {
        description: "Settings under each runtime's name",
      }),
    ),
    plugins: Type.Boolean({
      description: "Load the other plugins that the project's settings name, and its own gatekeeper",
    }),
    programs: Type.Array(programSchema, { description: "What the team's own commands do" }),
    pluginDirs: Type.Unsafe<string | string[]>({
      ...textOrTexts("The folders of the plugins and skills that this repository publishes. Default: those found"),
      minItems: 0,
    }),
    evaluators: text("A module whose default export is a list of evaluators"),
    taskTypes: mapOf(
      keys(
        {
          context: textOrTexts("The file that the type requires; of a list, any one"),
          files: textOrTexts("Globs of the changed files that fall under it"),
          tools: textOrTexts("Tools whose calls fall under it"),
        },
        ["context"],
      ),
      "For a changed file, the first type whose `files` match wins",
    ),
  },
  [],
  { title: "conduct.yaml", definitions: matcherDefinitions },
);

export type Config = Static<typeof configSchema>;
export type ApprovalStrategy = Static<typeof approvalStrategySchema>;

export const DEFAULT_SCENARIOS = "evals";
export const DEFAULT_TIMEOUT = 120_000;
export const DEFAULT_DELEGATION_THRESHOLD = 5;
export const DEFAULT_EXCLUDE = ["**/_archive/**"];
export const DEFAULT_TASK_TYPES: NonNullable<Config["taskTypes"]> = {
  tests: {
    context: ".opencode/context/core/standards/tests.md",
    files: ["**/*.{test,spec}.*", "**/{test,tests,__tests__}/**", "**/{*_test.go,test_*.py,*_test.py,*_spec.rb}"],
  },
  docs: { context: ".opencode/context/core/standards/docs.md", files: ["**/*.{md,mdx,rst}"] },
  code: { context: ".opencode/context/core/standards/code.md", files: ["**"] },
  review: { context: ".opencode/context/core/workflows/review.md" },
  delegation: { context: ".opencode/context/core/workflows/delegation.md", tools: ["task"] },
};
