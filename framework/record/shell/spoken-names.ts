// What people call a command when they order it.

/** Programs and words that only launch what the order names. */
const LAUNCHERS = new Set(
  "npm pnpm yarn bun npx make just mise go cargo uv poetry pip python python3 node sh bash run exec git".split(" "),
);
const REWRITES = /[-:](fix|write|update\w*)$/;
/** What people call a program, or a package manager's subcommand. */
const COMMON_NAMES = Object.entries({
  test: "pytest jest vitest mocha rspec phpunit unittest",
  lint: "eslint golangci-lint clippy flake8",
  type: "tsc mypy typecheck",
  install: "i ci add sync",
  move: "mv",
  copy: "cp",
});

/** A command's usual name, and then its operands: `npx jest src` is "test", "src". */
export function spokenWordsOf(words: string[]): string[] {
  const operands = words.filter((word) => !word.startsWith("-") && !LAUNCHERS.has(word));
  const [first = "", ...rest] = operands.map((word) => word.toLowerCase());
  const common = words[0] !== "git" || first === "mv" ? COMMON_NAMES : [];
  return [common.find(([, typed]) => typed.split(" ").includes(first))?.[0] ?? first, ...rest];
}

/** Whether a check is told to mend what it finds, as `lint --fix` and `jest -u` are. */
export function rewritesFiles(words: string[]): boolean {
  return words.some((word) => REWRITES.test(word)) || (words.includes("-u") && spokenWordsOf(words)[0] === "test");
}

/** What a git or gh command does, followed by each drastic thing in it that needs an order of its own. */
export function gitNeedsOf([program, subcommand = "", ...args]: string[]): string[] {
  if (program === "gh") return [`${subcommand}-${args[0]}`];
  if (program !== "git") return [];
  const has = (flag: RegExp): boolean => args.some((arg) => flag.test(arg));
  if (subcommand === "clean") return has(/^-\w*x/i) ? ["clean", "ignored files"] : ["clean"];
  const isNew = /^(checkout|switch)$/.test(subcommand) && has(/^-[bc]$/);
  const isSwitch = subcommand === "checkout" && !has(/^--$|\.[a-z]*$/);
  const drastic = args.filter((arg) => /^(--amend|--no-verify|--delete|-[dD]|drop|clear)$/.test(arg));
  if (has(/^(-f|--force.*|\+\S+)$/) && subcommand !== "add") drastic.push("--force");
  return [isNew ? "new-branch" : isSwitch ? "switch" : subcommand, ...drastic];
}
