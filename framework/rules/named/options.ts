// The options of the named rules. A rule takes an option if its file has a YAML anchor of that name.
import type { Static, TObject } from "@sinclair/typebox";
import { Type, textOrTexts } from "../../base/input/schema-parts.ts";
import { listOf } from "../../base/text/lists.ts";
import { type Matcher, type TextPattern, textPatternSchema } from "../language/schema.ts";

export const optionKeys = {
  tests: textOrTexts("Patterns of the commands that run the tests, in place of those that Conduct knows"),
  ignore: textOrTexts("Globs of the files whose changes need no run of the tests"),
  fresh: Type.Boolean({ description: "The run must also follow the last change" }),
  allowLease: Type.Boolean({ description: "Allow --force-with-lease" }),
  branches: textOrTexts("Patterns of the protected branches"),
  paths: textOrTexts("Globs of the files that the rule is about"),
  madeBy: textOrTexts("Patterns of the commands that are meant to make those files"),
  patterns: Type.Unsafe<TextPattern>({ ...textPatternSchema, description: "The text that may not be added" }),
  types: textOrTexts("The types that a commit message may start with"),
};

export type RuleOptions = Partial<Static<TObject<typeof optionKeys>>>;
export type OptionName = keyof RuleOptions;

export const OPTION_NAMES = Object.keys(optionKeys) as OptionName[];

const CODE_CHANGE: Matcher = {
  changes: ["**", "!**/*.{md,log}", "!~/.*/**", "!**/.git/**"],
  not: [
    { scratch: true },
    { elsewhere: true },
    { runs: ["format", "tests"] },
    { command: ["git stash*", "git commit*"] },
  ],
};

/** What stands at an option's anchor once the option is given. `written` is what the file has there. */
export function filledIn(name: OptionName, options: RuleOptions, written: unknown): unknown {
  const { tests, fresh, allowLease, madeBy, types } = options;
  switch (name) {
    case "tests":
      return { runs: "tests", command: tests };
    case "fresh":
      return fresh ? [...listOf(written), CODE_CHANGE] : written;
    case "allowLease":
      return listOf(written).filter((flag) => !allowLease || flag !== "--force-with-lease");
    case "madeBy":
      return [...listOf(written), { command: madeBy }];
    case "types": {
      const plain = listOf(types).map((type) => type.replace(/\W/g, "\\$&"));
      return { regex: (written as { regex: string }).regex.replace(/\([\w|]+\)/, () => `(${plain.join("|")})`) };
    }
    default:
      return options[name];
  }
}
