import { stringify } from "yaml";
import { InputError, type Problem } from "../../../base/input/problem.ts";
import { MEGABYTE } from "../../../base/input/text-file.ts";
import { Secrets } from "../../../base/system/secrets.ts";
import type { Fake } from "../../../project/fakes.ts";
import type { ExpectedViolation } from "../../../rules/expectations.ts";

const MAX_SCENARIO_BYTES = 4 * MEGABYTE;
const HEADER = `# Drafted from the record of a session. It holds that session's prompts and code: read it before you share it.
# The script repeats what the agent did. \`fakes\` stand in for its programs and MCP servers, and answer as they did.
# To test a real model on it, remove \`scriptedOnly\` and \`expectedViolations\`, and mend the script to do the right thing.
`;

export interface Draft {
  /** The scenario, as YAML. */
  text: string;
  problems: Problem[];
}

interface Parts {
  /** Its other keys. */
  scenario: object;
  expected: ExpectedViolation[];
  fakes: Fake[];
  prompts: object[];
  files: Record<string, string>;
}

/** `file` is what it was drafted from, which the notes are about. */
export function draftOf({ scenario, expected, fakes, prompts, files }: Parts, file: string, notes: string[]): Draft {
  const written = {
    ...scenario,
    scriptedOnly: expected.some(({ shouldViolate }) => shouldViolate !== false) || undefined,
    expectedViolations: expected.length > 0 ? expected : undefined,
    fakes: fakes.length > 0 ? fakes : undefined,
    prompts,
    files: Object.keys(files).length > 0 ? files : undefined,
  };
  const blotted = new Secrets().redact(written);
  const text = HEADER + stringify(blotted, { lineWidth: 0, aliasDuplicateObjects: false });
  if (Buffer.byteLength(text) > MAX_SCENARIO_BYTES)
    throw InputError.at(file, 0, `is too long for a scenario, whose limit is ${MAX_SCENARIO_BYTES / MEGABYTE} MB`);
  const all = blotted === written ? notes : [...notes, "Secrets are blotted out of the draft, as [redacted]."];
  return { text, problems: all.map((message): Problem => ({ file, line: 0, severity: "note", message })) };
}
