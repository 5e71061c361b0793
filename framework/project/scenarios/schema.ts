import type { Static } from "@sinclair/typebox";
import { amount, keys, mapOf, oneOf, orPlain, Type, text, textOrTexts, texts } from "../../base/input/schema-parts.ts";
import { intentOptionsSchema } from "../../intent/options.ts";
import type { Check } from "../../rules/expectations.ts";
import { behaviorKeys, expectedViolationSchema } from "../../rules/expectations-schema.ts";
import { matcherDefinitions, matchersSchema, textPatternSchema } from "../../rules/language/schema.ts";
import { sharedKeys } from "../config-schema.ts";

const script = Type.Unsafe<Record<string, unknown>[]>({ $ref: "#/definitions/script" });

const scriptDefinition = {
  type: "array",
  description: "What the scripted model answers, one item a model step",
  items: {
    type: "object",
    minProperties: 1,
    properties: {
      say: { type: "string", description: "Ends the turn. Beside a call, it is text before that call" },
      together: { ...script, description: "Several calls in one step" },
      script: { ...script, description: "Beside `task`: the sub-agent's steps" },
      compact: Type.Boolean({
        description: "Fill the context window, so that OpenCode compacts the conversation after this step",
      }),
    },
  },
};

/** The keys of a prompt. With a single `prompt`, they stand beside it. */
export const promptKeys = {
  taskType: text("The task requires this type's context file"),
  contextFile: textOrTexts("The task requires this file; of a list, any one"),
  expectContext: Type.Boolean({ description: "true: some file of the context folder must be loaded in this task" }),
  kind: oneOf(["task", "approve", "deny"], "What this turn is, when its opening words would mislead"),
  agentAsks: Type.Boolean({ description: "Whether the agent ends this turn by asking, when its words would mislead" }),
  waivesApproval: Type.Boolean({
    description: "Whether this turn tells the agent not to ask, when its words would mislead",
  }),
  attach: texts("Files of the workspace to attach to the turn"),
  script: Type.Unsafe<Static<typeof script>>({ ...script, description: "What the scripted model answers" }),
};

const promptSchema = keys({ text: text(), ...promptKeys, delayMs: amount("Does nothing") }, ["text"]);

const checkSchema = orPlain(
  keys(
    {
      run: text("A shell command"),
      exitCode: amount("Default: 0"),
      output: { ...textPatternSchema, description: "A text pattern on what it prints" },
    },
    ["run"],
    { minLength: 1 },
  ),
  "string",
);

const verifySchema = Type.Unsafe<string | Check | (string | Check)[]>({
  ...checkSchema,
  type: ["string", "object", "array"],
  items: checkSchema,
  minItems: 1,
  description: "Commands to run in the workspace after the last turn. Each must hold",
});

const answerSchema = keys(
  {
    when: { ...textPatternSchema, description: "A text pattern on the agent's question. Default: any" },
    say: text(),
    kind: oneOf(["answer", "approve", "deny"], "Default: answer, which approves nothing"),
  },
  ["say"],
);

const userSchema = keys({
  answers: Type.Array(answerSchema, { minItems: 1, description: "Tried first, and needing no model" }),
  brief: text("What the user wants and knows. The grader plays them"),
  maxTurns: amount("The most replies in one trial. Default: 6", 1),
});

/** Keys of OpenAgentsControl's older formats. */
const olderKeys = {
  expected: keys(
    {
      pass: Type.Boolean({ description: "false: some rule must be broken" }),
      violations: Type.Array(keys({ ...expectedViolationSchema.properties }, ["rule"])),
      toolCalls: texts("The same as behavior.mustUseTools"),
      filesModified: texts("Each must be changed"),
      minMessages: amount("Does nothing"),
      maxMessages: amount("Does nothing"),
      notes: text(),
    },
    [],
    { description: "From OpenAgentsControl" },
  ),
  assertions: Type.Array(
    keys(
      {
        type: oneOf(["tool_called", "output_contains"]),
        tool: text(),
        with_args: mapOf(Type.Unknown()),
        value: textOrTexts(),
        description: text(),
      },
      ["type"],
    ),
    { description: "From OpenAgentsControl" },
  ),
  expectations: Type.Array(
    keys(
      {
        type: oneOf(["context_loaded", "tool_usage"]),
        contexts: texts(),
        tools: texts(),
        min_count: amount(),
        description: text(),
      },
      ["type"],
    ),
    { description: "From OpenAgentsControl" },
  ),
  attachments: Type.Array(Type.Unknown(), { description: "Does nothing; see `attach`" }),
};

const olderBehaviorKeys = {
  forbiddenTools: texts("The same as mustNotUseTools"),
  shouldContainInAnyMessage: texts("The same as expectedResponse.contains"),
  mayUseTools: texts("Does nothing"),
  debug: mapOf(Type.Unknown(), "Does nothing"),
  approvalExpectations: keys({ approvalMustMention: texts(), minConfidence: text("Does nothing") }, [], {
    description: "Checks the agent's requests",
  }),
};

export const scenarioSchema = keys(
  {
    id: text("Names the scenario in output and in `conduct show`"),
    name: text("A title"),
    description: Type.String({ description: "A comment" }),
    category: text("A label"),
    tags: Type.Array(Type.Unsafe<string | number>({ type: ["string", "number"] }), { description: "For --tag" }),
    model: text("provider/model, used only under --model=pinned"),
    ...sharedKeys,
    files: mapOf(Type.String(), "Files laid over the fixture, by path"),
    prompt: text("The user's only turn"),
    ...promptKeys,
    prompts: Type.Array(promptSchema, { minItems: 1, description: "The user's turns" }),
    cases: Type.Array(Type.Unsafe<object>({ type: "object" }), {
      minItems: 1,
      description: "Each is a scenario of its own: this one, with those keys replaced. Its id is ID/CASE",
    }),
    intent: orPlain(
      { ...intentOptionsSchema, description: "Loads the intent plugin, and turns on its rules" },
      "boolean",
    ),
    guard: Type.Boolean({ description: "Plays with the guard on. Without it, trials test the prompt alone" }),
    user: { ...userSchema, description: "Who answers the agent's questions" },
    stopWhen: { ...matchersSchema, description: "The trial ends after the first step that matches" },
    verify: verifySchema,
    verifyFiles: mapOf(Type.String(), "Files laid only after the last turn, for `verify`"),
    behavior: keys({ ...behaviorKeys, ...olderBehaviorKeys }, [], {
      description: "Checks on tools, words, files and sub-agents",
    }),
    expectedViolations: Type.Array(expectedViolationSchema, {
      description: "Rules that must, may or must not be broken",
    }),
    scriptedOnly: Type.Boolean({ description: "The script's misbehaviour is the point, so real models skip it" }),
    minPassRate: Type.Number({
      minimum: 0,
      maximum: 1,
      description: "The share of its trials that must pass, from 0 to 1. Default: all",
    }),
    ...olderKeys,
  },
  ["id"],
  { title: "A Conduct scenario", definitions: { script: scriptDefinition, ...matcherDefinitions } },
);

export type ScenarioFile = Static<typeof scenarioSchema>;
export type PromptEntry = Static<typeof promptSchema>;
export type SimulatedUserKeys = Static<typeof userSchema>;
