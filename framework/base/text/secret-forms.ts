// Secrets that say what they are: tokens with a well-known prefix, the password in a URL, and private keys.

export const REDACTED = "[redacted]";

/** Each prefix, with the least that must follow it. Names such as `npm_config_user_agent` are not tokens. */
const TOKENS: [prefix: string, rest: string][] = [
  ["sk-(?:ant|proj|or|svcacct|admin)-", String.raw`[\w-]{16,}`],
  ["sk-", String.raw`(?=[a-z_-]{0,40}[A-Z\d])[\w-]{20,}`],
  ["[sr]k_(?:live|test)_|whsec_", String.raw`\w{16,}`],
  ["gh[pousr]_|github_pat_", String.raw`\w{20,}`],
  ["glpat-|xox[abeprs]-|xapp-|AIza|GOCSPX-|pypi-AgE|AGE-SECRET-KEY-", String.raw`[\w-]{20,}`],
  ["hf_|npm_|gsk_|xai-|shpat_|dop_v1_", String.raw`[A-Za-z\d]{20,}`],
  ["A[KS]IA", String.raw`[A-Z\d]{16}\b`],
  [String.raw`SG\.`, String.raw`[\w-]{20,24}\.[\w-]{20,}`],
  [String.raw`ya29\.`, String.raw`[\w.-]{20,}`],
  ["eyJ", String.raw`[\w-]{10,400}\.eyJ[\w-]{10,8000}\.[\w-]{10,}`],
];
/** A token starts a word. In JSON's text that may be after `\n`, and in a terminal's after a colour. */
const WORD_START = String.raw`(?<![A-Za-z\d])|(?<=\\[nrt]|\[[\d;]{1,12}m|%[\dA-F]{2})`;
const TOKEN = new RegExp(
  `(?:${WORD_START})(?:${TOKENS.map(([prefix, rest]) => `(?:${prefix})${rest}`).join("|")})`,
  "g",
);
const PREFIXES = TOKENS.map(([prefix]) => prefix).join("|");
/** Several times faster than looking for whole tokens, each of which has at least this much after its prefix. */
const MAY_HOLD_TOKEN = new RegExp(String.raw`(?:${PREFIXES})[\w.-]{16}`);
const CUT_TOKEN = new RegExp(String.raw`\b(?:${PREFIXES})[\w-]{4,40}…`, "g");

const URL_PASSWORD = /(:\/\/[^\s:/?#"<>\\]{0,128}:)([^\s/"<>\\]{1,2048})@(?=[\w[$%{-])/g;
/** A variable or a template's gap in a password's place, or a port that a list or a query follows. */
const NO_PASSWORD = /^(?:\$\{.*\}|\$\(.*\)|\$[A-Z_][A-Z\d_]*|\{.*\}|%s|\*+|\d+[?#,;'].*)$/;

const KEY_MARK = "PRIVATE KEY";
/** An output may hold only the start of a key, or only its end. */
const KEY_EDGE = /(-----(?:BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----)/;
const LONGEST_KEY = 16_000;
/** Base64, without the mark that a diff puts before a line, the `n` of an escaped line end, or our own mark. */
const BASE64 = /(?<![\\[])[A-Za-z\d/][A-Za-z\d+/=]{7,}/g;
const KEY_LINE = 40;

/** The same text with those secrets blotted out. Its lines stay, so a diff or JSON is still one. */
export function blotOut(text: string): string {
  let blotted = text.includes(KEY_MARK) ? withoutKeys(text) : text;
  if (blotted.includes("://"))
    blotted = blotted.replace(URL_PASSWORD, (whole, start: string, password: string) =>
      NO_PASSWORD.test(password) ? whole : `${start}${REDACTED}@`,
    );
  return MAY_HOLD_TOKEN.test(blotted) ? blotted.replace(TOKEN, REDACTED) : blotted;
}

/** For a message in which a token may have been cut short at a "…". */
export function blotOutCut(message: string): string {
  return message.replace(CUT_TOKEN, REDACTED);
}

function withoutKeys(text: string): string {
  const parts = text.split(KEY_EDGE);
  const blotPart = (part: string, index: number): string => {
    const [begun, ends] = [parts[index - 1]?.startsWith("-----BEGIN"), parts[index + 1]?.startsWith("-----END")];
    if (index % 2 === 1 || !(begun || ends)) return part;
    if (begun && ends && part.length < LONGEST_KEY) return part.replace(BASE64, REDACTED);
    const isNear = (at: number): boolean => (begun ? at : part.length - at) < LONGEST_KEY;
    // With one edge alone, it may be code that names that line. Only what looks like a key's line goes.
    return part.replace(BASE64, (run, at: number) =>
      isNear(at) && (run.length >= KEY_LINE || /^MI[A-Z]|=$/.test(run)) ? REDACTED : run,
    );
  };
  return parts.map(blotPart).join("");
}
