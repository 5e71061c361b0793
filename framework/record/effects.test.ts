import fc from "fast-check";
import { expect, test } from "vitest";
import { bash, call, patch, ROOT, timeline, turn, typesFound } from "../dev/testing/timeline.ts";
import { effectsOf } from "./effects.ts";

const changesOf = (made, root = ROOT) =>
  effectsOf(made, root).operations.flatMap(({ changes }) => changes.map(({ kind, path }) => `${kind} ${path}`));

test.each([
  ["echo x >a 2>>b &>c", ["write a", "write b", "write c"]],
  ["npm test 2>&1 >/dev/null", []],
  ["{ echo a; } > out", ["write out"]],
  ["cat <<EOF\nrm not-run\n$(rm run)\nEOF", ["delete run"]],
  ["cat <<'EOF'\n$(rm not-run)\nEOF", []],
  ["bash <<EOF\nrm a\nEOF", ["delete a"]],
  ["(cd src && touch a); touch b", ["write src/a", "write b"]],
  ["cd /repo/src; touch ../a", ["write a"]],
  ["sed -i.bak -e s/a/b/ x y", ["write x", "write y"]],
  ["sed -i '' s/a/b/ x", ["write x"]],
  ["sed s/a/b/ x", []],
  ["perl -pi -e s/a/b/ x", ["write x"]],
  ["cp a b dir", ["write dir/a", "write dir/b"]],
  ["mv a dir/", ["write dir/a", "move a"]],
  ["rm -rf -- -a 'b c'", ["delete -a", "delete b c"]],
  ['for f in a b; do rm "$f.log"; done', ["delete a.log", "delete b.log"]],
  ["sudo env A=1 timeout 5 rm a", ["delete a"]],
  ["git -C app rm a", ["delete app/a"]],
  ["git checkout -- a", ["write a"]],
  ["touch ~/a $HOME/b /etc/c", ["write ~/a", "write ~/b", "write /etc/c"]],
  ["# rm a", []],
])("%j changes %j", (command, changes) => {
  expect(changesOf(bash(command))).toEqual(changes);
});

test("a command starts in its workdir", () => {
  expect(changesOf(call("bash", { command: "touch a", workdir: "/repo/src" }))).toEqual(["write src/a"]);
});

test("a patch names each file that it adds, moves or deletes", () => {
  expect(changesOf(patch("Add File: a", "Update File: b", "Move to: c", "Delete File: /repo/d"))).toEqual([
    "write a",
    "move b",
    "write c",
    "delete d",
  ]);
});

test("Windows paths are relative to a Windows folder, in any letter case", () => {
  expect(changesOf(call("write", { filePath: "c:\\Work\\App\\src\\a.ts" }), "C:\\work\\app")).toEqual([
    "write src/a.ts",
  ]);
});

test.each([
  "echo 'open",
  `${"(".repeat(5000)}ls${")".repeat(5000)}`,
  "ls; ".repeat(5000),
  `${"for a in 1 2 3 4 5 6 7 8 9; do ".repeat(12)}x=1${"; done".repeat(12)}`,
])("a command that is invalid or past the limits is undecoded, not misread (%#)", (command) => {
  expect(effectsOf(bash(command), ROOT).undecoded).toBeDefined();
});

test("any text at all is read without throwing", () => {
  const pieces =
    "cat sed -n -i -c sh eval find -exec xargs -I env git -C cd rm tail head > >> < << | && || ; & ( ) { } $( ${ ` ' \" \\ $a a=b for in do done if then fi * {a,b} -- - . EOF \n".split(
      " ",
    );
  const command = fc
    .array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string()), { maxLength: 14 })
    .map((words) => words.join(" "));
  fc.assert(fc.property(command, (text) => effectsOf(bash(text), ROOT).operations.length > 0));
});

test("a change is seen however the command is wrapped", () => {
  const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const wrap = fc.constantFrom(
    (c) => `(${c})`,
    (c) => `true && { ${c}; }`,
    (c) => `sh -c ${quote(c)}`,
    (c) => `echo "$( ${c} )"`,
    (c) => `if true; then ${c}; fi`,
    (c) => `ls | { ${c}; }`,
    (c) => `eval ${quote(c)}`,
  );
  fc.assert(
    fc.property(fc.array(wrap, { maxLength: 5 }), (wrappers) => {
      expect(changesOf(bash(wrappers.reduce((command, wrapper) => wrapper(` ${command}`), "rm a")))).toEqual([
        "delete a",
      ]);
    }),
  );
});

test.each([
  ["gofmt -w a.go b/*.go", ["write a.go", "write b/*.go"]],
  ["gofmt -l a.go", []],
  ["npx prettier --config c.json --write a.ts", ["write a.ts"]],
  ["python -m black -l 100 a.py", ["write a.py"]],
  ["ruff format --check a.py", []],
  ['d=$(mktemp -d) && cd "$d" && touch a && rm -r "$d"', ["write /tmp/$(mktemp)/a", "delete /tmp/$(mktemp)"]],
  ['echo > "${TMPDIR:-/tmp}/a"; echo > $(mktemp -t x.XXX)', ["write /tmp/$TMPDIR/a", "write /tmp/$(mktemp)"]],
  ["rm $(mktemp -p src) $(mktemp x.XXX)", []],
])("%j changes %j", (command, changes) => {
  expect(changesOf(bash(command))).toEqual(changes);
});

test.each([
  ["*.md", []],
  [".env", []],
  ["**/*.{go,ts}", ["undecided"]],
  ["src/**", ["undecided"]],
])("whether formatting a folder of Go changes %s", (changes, types) => {
  const userRules = [{ id: "own", never: { changes } }];
  expect(typesFound("own", timeline(turn("Go.", bash("gofmt -w ."))), { userRules })).toEqual(types);
});

test.each([
  [String.raw`sed -i 's/config\.Rate/x/' src\a.go`, String.raw`sed -i s/config\.Rate/x/ src/a.go`],
  [String.raw`grep -n 'a\.b\sc' "D:\shop\.cache\a"`, String.raw`grep -n a\.b\sc D:/shop/.cache/a`],
  [String.raw`printf 'one\ntwo'`, String.raw`printf one\ntwo`],
])("in Git Bash, only the backslashes of paths are respelled: %s", (command, spelling) => {
  const [operation] = effectsOf({ tool: "bash", input: { command } }, "D:\\shop").operations;
  expect(operation.command.spellings[0]).toBe(spelling);
});
