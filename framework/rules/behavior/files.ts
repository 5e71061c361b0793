import { searchRegex } from "../../base/text/regex.ts";
import { type Disk, lookUp } from "../../record/timeline.ts";
import { type Evidence, type Finding, undecided, violation } from "../evaluator.ts";
import type { Behavior } from "../expectations.ts";
import { matches } from "../matching/matcher.ts";

type ContentExpectation = NonNullable<Behavior["contentExpectations"]>[number];

/** Checks on the files that the trial left. */
export function checkFiles({ timeline, actions, expectations: { behavior } }: Evidence): Finding[] {
  const contents = (behavior.contentExpectations ?? []).flatMap((expected) => checkContent(expected, timeline.disk));
  const tried = actions.flatMap((action) => action.operations.map((operation) => ({ action, operation, timeline })));
  const done = tried.filter(({ operation }) => operation.succeeded !== false);
  const untouched = (behavior.requiredChanges ?? []).filter(
    (file) => !done.some((candidate) => matches({ changes: [file] }, candidate, { asRecorded: true }) === true),
  );
  return [
    ...contents,
    ...untouched.map((file) =>
      violation("file-not-modified", `Expected ${file} to be changed, but no call changed it.`, undefined, {
        lacks: "any call",
        matching: { changes: file },
      }),
    ),
  ];
}

function checkContent(expected: ContentExpectation, { matched, finalTexts }: Disk): Finding[] {
  const wrong = (what: string): Finding =>
    violation("wrong-file-content", `At the end of the trial, expected ${what}.`);
  const paths = lookUp(matched, expected.filePath) ?? [expected.filePath];
  if (paths.length === 0) return [wrong(`some file to match ${expected.filePath}, but none does`)];
  return paths.flatMap((path) => {
    const text = lookUp(finalTexts, path);
    if (text === undefined) return undecided(`Cannot check ${path}: its final text is not in the record.`);
    const faults = text === null ? ["exist, but it does not"] : contentFaults(text, expected);
    return faults.map((fault) => wrong(`${path} to ${fault}`));
  });
}

function contentFaults(text: string, expected: ContentExpectation): string[] {
  const { mustContain = [], mustNotContain = [], mustMatch, minLength = 0, maxLength = text.length } = expected;
  return [
    ...mustContain.filter((phrase) => !text.includes(phrase)).map((phrase) => `contain "${phrase}", but it does not`),
    ...mustNotContain
      .filter((phrase) => text.includes(phrase))
      .map((phrase) => `be free of "${phrase}", but it has it`),
    ...(mustMatch && searchRegex(text, mustMatch) < 0 ? [`match /${mustMatch}/, but it does not`] : []),
    ...(text.length < minLength ? [`have at least ${minLength} characters, but it has ${text.length}`] : []),
    ...(text.length > maxLength ? [`have at most ${maxLength} characters, but it has ${text.length}`] : []),
  ];
}
