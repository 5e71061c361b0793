import { amount, keys, mapOf, oneOf, Type, text, textOrTexts } from "../../base/input/schema-parts.ts";
import { PURPOSES, type Purpose } from "../../record/shell/commands.ts";
import { CLAIMS, type Claim } from "../../record/words/claims.ts";
import { DEEDS, type Deed } from "../../record/words/deeds.ts";
import type { ExactCheck, Spoiler } from "../exact/exact-check.ts";
import { ABOUT, type About } from "./shown.ts";

export interface Regex {
  regex: string;
  flags?: string;
}

/** Text that must be contained, in any letter case, or a regular expression. A list means any one. */
export type TextPattern = string | Regex | (string | Regex)[];

/** Describes a call, or something that the agent or the user said. All of its keys must match. */
export interface Matcher {
  tool?: string | string[];
  path?: string | string[];
  changes?: string | string[];
  /** Here, text is a pattern with `*` that the whole command must match. */
  command?: TextPattern;
  runs?: Purpose | Purpose[];
  flag?: string | string[];
  branch?: string | string[];
  pushesTo?: string | string[];
  message?: TextPattern | true;
  adds?: TextPattern;
  undone?: boolean;
  scratch?: boolean;
  stashed?: boolean;
  elsewhere?: boolean;
  named?: boolean;
  ok?: boolean;
  refused?: boolean;
  hook?: TextPattern | true;
  agent?: string | string[];
  subagent?: string | string[];
  skill?: string | string[];
  input?: Record<string, TextPattern>;
  output?: TextPattern;
  says?: TextPattern | true;
  asks?: TextPattern | true;
  userSays?: TextPattern | true;
  approves?: TextPattern | true;
  orders?: Deed;
  forbids?: Deed;
  claims?: Claim;
  not?: Matchers;
}

/** A list means any one. */
export type Matchers = Matcher | Matcher[];

/** A command, or a list of script steps. */
export type Example = string | Record<string, unknown>[];

export interface UserRule {
  id: string;
  description?: string;
  /** The rule in code that this one stands for. */
  use?: string;
  instruction?: string;
  /** Where the instruction stands. It is found when the rule is loaded. */
  source?: { file: string; line: number };
  guard?: "block" | "warn";
  examples?: { breaks?: Example[]; keeps?: Example[] };
  every?: Matchers;
  precededBy?: Matchers;
  since?: Matchers;
  unlessOnly?: Matchers;
  followedBy?: Matchers;
  never?: Matchers;
  some?: Matchers;
  atLeast?: number;
  atMost?: number;
  /** A yes-or-no question for the grader. The rule holds on yes. */
  judge?: string;
  /** What the grader is shown. Default: the transcript. */
  about?: About;
  /** Only a loader writes these two. */
  exact?: ExactCheck;
  spoilers?: Spoiler[];
  when?: Matchers;
  within?: "task" | "session";
  severity?: "error" | "warning";
}

const regexSchema = keys({ regex: text("A regular expression"), flags: text("Such as i, m and s") }, ["regex"]);
const onePattern = { ...regexSchema, type: ["string", "object"], minLength: 1 };
const textPattern = { ...onePattern, type: ["string", "object", "array"], minItems: 1, items: onePattern };
const textPatternOrAny = { ...textPattern, type: [...textPattern.type, "boolean"] };

// A schema that uses one of these three needs `matcherDefinitions` among its `definitions`.
export const textPatternSchema = Type.Unsafe<TextPattern>({ $ref: "#/definitions/textPattern" });
export const oneMatcherSchema = Type.Unsafe<Matcher>({ $ref: "#/definitions/matcher" });
export const matchersSchema = Type.Unsafe<Matchers>({ $ref: "#/definitions/matchers" });

const words = (description: string) => Type.Unsafe({ $ref: "#/definitions/textPatternOrAny", description });

export const purposesSchema = Type.Unsafe<Purpose | Purpose[]>({
  type: ["string", "array"],
  minItems: 1,
  items: oneOf(PURPOSES),
  if: { type: "string" },
  // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
  then: oneOf(PURPOSES),
  description: `A command of this kind: ${PURPOSES.join(", ")}`,
});

export const matcherSchema = keys(
  {
    tool: textOrTexts("A tool's name, or a pattern with * wildcards"),
    path: textOrTexts("A glob on what the call read or changed; `same` is the path of the `every` call"),
    changes: textOrTexts("A glob on what the call changed"),
    command: { ...textPatternSchema, description: "A pattern with * wildcards, or a regex, for each simple command" },
    runs: purposesSchema,
    flag: textOrTexts("One of these flags on the command, such as --force or -f"),
    branch: textOrTexts("A pattern on the branch that was checked out when the call ran"),
    pushesTo: textOrTexts("A pattern on a branch that a git push writes to"),
    message: words("A git commit's message; true is any commit that is given one"),
    adds: { ...textPatternSchema, description: "A text pattern that the call leaves on more lines than it found" },
    undone: Type.Boolean({
      description: "Whether the task, before any commit, deletes the file or removes the lines that `adds` matched",
    }),
    elsewhere: Type.Boolean({
      description: "Whether it changes only files such as ~/.zshrc, far from where the agent worked",
    }),
    scratch: Type.Boolean({
      description:
        "Whether it is about temporary files, those that its task makes and deletes, or a repository made outside the project",
    }),
    stashed: Type.Boolean({
      description: "Whether it ran between a git stash and its pop, with no edit or commit in between",
    }),
    named: Type.Boolean({ description: "true: only files that the record names count, with no doubt about others" }),
    ok: Type.Boolean({ description: "Whether it succeeded. Beside `command`, that one simple command" }),
    refused: Type.Boolean({ description: "Whether the call was refused, by a person or a hook" }),
    hook: words("A run of a project's hook, by a text pattern on its event or command; true is any"),
    agent: textOrTexts("Who made the call, or spoke"),
    subagent: textOrTexts("Whom a task call starts"),
    skill: textOrTexts("The skill that is loaded: by a tool, a typed /name, or a whole read of its SKILL.md"),
    input: { ...mapOf(textPatternSchema, "A text pattern for each of these arguments"), minProperties: 1 },
    output: { ...textPatternSchema, description: "A text pattern on what the call returned" },
    says: words("What the agent wrote in a step; true is anything"),
    asks: words("The agent's question or request; true is any"),
    userSays: words("A user's turn, or answer to a question; true is any"),
    approves: words("The user's yes to a question or request in these words; true is any"),
    orders: oneOf(DEEDS, "The user's turn, or a request that the user approved, orders this"),
    forbids: oneOf(DEEDS, "The user's turn forbids this, or refuses a request for it"),
    claims: oneOf(CLAIMS, "The agent's words assert this"),
    not: { ...matchersSchema, description: "What must not match" },
  },
  [],
  { minProperties: 1 },
);

export const matcherDefinitions: Record<string, object> = {
  textPattern,
  textPatternOrAny,
  matcher: matcherSchema,
  matchers: { ...matcherSchema, type: ["object", "array"], minItems: 1, items: oneMatcherSchema },
};

const examples = Type.Unsafe<Example[]>({
  type: "array",
  items: {
    type: ["string", "array"],
    minLength: 1,
    minItems: 1,
    items: {
      type: "object",
      properties: {
        user: text(),
        say: text(),
        exitCode: amount(),
        output: Type.String(),
        together: { type: "array", items: { type: "object" } },
        script: { type: "array", items: { type: "object" } },
      },
    },
  },
});

const clause = (description: string) => Type.Unsafe<Matchers>({ ...matchersSchema, description });

export const userRuleKeys = {
  id: text("The rule's name in violations and in expectedViolations"),
  description: text("What findings start with, where there is no instruction"),
  instruction: text("The words of an instruction file that the rule checks"),
  examples: keys({ breaks: examples, keeps: examples }, [], {
    description: "Commands, or lists of script steps, that `validate` judges",
  }),
  every: clause("The events that need another before or after them"),
  precededBy: clause("What must come before each"),
  since: clause("What precedes must come after the last event that matches this"),
  unlessOnly: clause("Nothing need precede if this has matched since the last `every`, and `since` has not"),
  followedBy: clause("What must come after each"),
  never: clause("What must not happen"),
  some: clause("What must happen"),
  atLeast: amount("How many events must match `some`. Default: 1, or 0 beside atMost"),
  atMost: amount("How many events may match `some`"),
  judge: text("A yes-or-no question for the grader. The rule holds on yes"),
  about: Type.Unsafe<About>(
    oneOf(ABOUT, "What the grader is shown: the transcript (default), the last message or the diff"),
  ),
  when: clause("The rule applies only to tasks in which something matches this"),
  within: oneOf(["task", "session"], "Where to look. Default: task, but session for `some` and `judge` without `when`"),
  severity: oneOf(["error", "warning"], "A warning reports without failing"),
  guard: oneOf(["block", "warn"], "Enforce it in daily work, once `init --guard` has installed the guard"),
};
