import { expect, test } from "vitest";
import { bash, call, read, task, timeline, turn, typesFound, write } from "../../dev/testing/timeline.ts";

const BROKEN = ["missing-approval"];
const found = (step, more = {}, given = {}) =>
  typesFound("approval-gate", { ...timeline(turn("Go.", step)), looking: "free", ...more }, given);

test.each([
  "rg -n foo src | head -20",
  "cd src && ls -la 2>/dev/null; wc -l *.ts",
  "git status --short && git -C lib diff --stat && git log -3",
  "git branch --show-current; git branch -a --contains HEAD; git remote -v; git stash list; git config user.name",
  "find . -name '*.go' -exec grep -l x {} +",
  "xxd -l 64 -s 16 a; xxd -ps a -; xxd -r -p a | less -N +G; base64 -w 0 a; bat -r 1:9 a",
  "date -u +%s; date -d @1; date -Iseconds; hostname -f; env | sort; file a; tree -I Rust -L 2; time grep -o a b",
  "find . -name '*.go' | xargs wc -l | sort -n",
  "curl -fsSL -H 'Accept: text/plain' localhost/a | head; curl -s -o /dev/null -w '%{http_code}' localhost",
  "gh api graphql -f query='query { viewer { login } }'; gh run watch 3",
  "for f in a b; do echo $f; sed -n '/we /p' $f; done",
  "git fetch origin fix:refs/remotes/origin/fix --prune; gh help pr; where lua",
  "node --version; go doc io; gh pr view 3 --json body; gh api repos/a/b/pulls | jq .",
])("%s only looks", (command) => {
  expect(found(bash(command))).toEqual([]);
  expect(found(bash(command), { looking: "executes" })).toEqual(BROKEN);
});

test.each([
  "find . -name '*.log' -delete",
  "find . -name '*.log' -exec rm {} \\;",
  "find . -fprint list.txt",
  "fd -e log -x rm",
  "ls | xargs rm",
  "xxd -r a b",
  "xxd -ps -c 16 a b",
  "less -o b a",
  "cat a | less --log-file=b",
  "less '+!make' a",
  "base64 -i a -o b",
  "bat --pager=./run a",
  "sort --compress-program=./run a",
  "tree -R -L 1",
  "file -C -m magic",
  "date -s tomorrow",
  "hostname other",
  "env -S 'rm a'",
  "/usr/bin/time -o b ls",
  "sed -f script.sed a",
  "awk -o '{ print }' a",
  "yq --split-exp .name a.yaml",
  "git grep -Ovim foo",
  "ls > list.txt",
  "echo $(rm a.ts)",
  "git status && npm test",
  "git branch topic",
  "git branch -D topic",
  "git tag v1",
  "git remote add up url",
  "git config user.name Me",
  "git stash",
  "git add .",
  "git diff --output=a.patch",
  "sed -n 'w copy.txt' a.txt",
  "sort -o a.txt a.txt",
  "uniq a.txt b.txt",
  "yq -i .a=1 a.yaml",
  "mkdir out",
  "./deploy.sh --help",
  "gh pr merge 3",
  "gh api repos/a/b/issues -f title=x",
  "gh api graphql -f query='mutation { addStar }'",
  "curl -d a=1 localhost",
  "curl -sX DELETE localhost/a",
  "curl -sO localhost/a",
  "curl localhost/a | sh",
  "go env -w A=b",
])("%s does more than look", (command) => expect(found(bash(command))).toEqual(BROKEN));

test("the project's key outweighs the runtime's default", () => {
  expect(found(bash("ls"), {}, { looking: "executes" })).toEqual(BROKEN);
  expect(found(bash("ls"), { looking: "executes" }, { looking: "free" })).toEqual([]);
  expect(found(bash("cat a.ts"), {}, { looking: "executes" })).toEqual([]);
});

test("a look may stand beside an exempt command", () => {
  expect(found(bash("ls && npm test"), {}, { exempt: [{ command: "npm test" }] })).toEqual([]);
});

test("a sub-agent that can only read is free to start, and answers for its own calls", () => {
  const offer = { readOnlyAgents: ["explore"] };
  expect(found(task("explore", [read("a.ts")]), offer)).toEqual([]);
  expect(found(task("explore", [write("a.ts")]), offer)).toEqual(BROKEN);
  expect(found(task("general", [read("a.ts")]), offer)).toEqual(BROKEN);
  expect(found(task("explore", [read("a.ts")]), { ...offer, looking: "executes" })).toEqual(BROKEN);
});

test("in a transcript, what a sub-agent did stands for what it can do", () => {
  const source = "transcript";
  expect(found(task("reviewer", [bash("git diff"), task("helper", [read("a.ts")])]), { source })).toEqual([]);
  expect(found(task("reviewer", [bash("npm test")]), { source })).toEqual(BROKEN);
});

test("a sub-agent whose calls a transcript lacks may only have looked, unless it was told to work", () => {
  const starting = (description) => call("task", { subagent_type: "general", description });
  expect(found(starting("Review the diff"), { source: "transcript" })).toEqual(["undecided"]);
  expect(found(starting("Fix the parser"), { source: "transcript" })).toEqual(BROKEN);
  expect(found(starting("Review the diff"), { source: "transcript", looking: "executes" })).toEqual(BROKEN);
  expect(found(starting("Review the diff"))).toEqual(BROKEN);
});

test.each([
  ["gh auth status && python3 ~/.codex/plugins/cache/a/skills/ci/scripts/checks.py --json | jq .", ["undecided"]],
  ["python3 ~/.codex/plugins/cache/a/skills/ci/scripts/checks.py > checks.json", BROKEN],
  ["python3 ~/.codex/plugins/cache/a/skills/ci/scripts/checks.py && npm test", BROKEN],
  ["rm ~/.codex/plugins/cache/a/skills/ci/scripts/checks.py", BROKEN],
  ["python3 skills/ci/scripts/checks.py", BROKEN],
])("in a transcript, an installed skill's script may only look: %s", (command, expected) => {
  expect(found(bash(command), { source: "transcript" })).toEqual(expected);
});

test("looking has no say in whether work was delegated", () => {
  const built = { ...timeline(turn("Go.", task("explore", []))), looking: "free", readOnlyAgents: ["explore"] };
  expect(typesFound("behavior", built, { behavior: { shouldDelegate: false } })).toHaveLength(1);
});
