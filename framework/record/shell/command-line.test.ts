import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { joinWords } from "../../base/text/escape.ts";
import { effectsOf } from "../effects.ts";
import { parseCommandLine } from "./command-line.ts";
import { commandsOf } from "./commands.ts";

const programs = (text: string) =>
  parseCommandLine(text).commands.map(({ program, args }) => [program, ...args].join(" "));

/** What a command does to files, in short: `+a` writes, `-a` deletes, `>a` moves away, `?` unnamed, `a:1-9` prints. */
function effects(command: string, root = "/repo", input = {}) {
  const { operations, undecoded } = effectsOf({ tool: "bash", input: { command, ...input }, status: "ok" }, root);
  const mark = { write: "+", delete: "-", move: ">" };
  const found = operations.flatMap(({ changes, unnamed, prints }) => [
    ...changes.map(({ kind, path }) => mark[kind] + path),
    ...unnamed.map(({ kind }) => `${mark[kind]}?`),
    ...prints.map(({ path, lines }) => `${path}:${lines.start}-${Number.isFinite(lines.end) ? lines.end : ""}`),
  ]);
  return undecoded ? "undecoded" : found.join(" ");
}

test.each([
  ["a && b | c; d &", ["a", "b", "c", "d"]],
  ["FOO=1 env BAR=2 timeout 5 /usr/bin/npm test", ["npm test"]],
  [`/bin/zsh -lc 'cd x && ls'`, ["cd x", "ls"]],
  ["pnpm exec vitest run", ["vitest run"]],
  ["uv run --with rich python a.py", ["python a.py"]],
  ["for f in a b; do wc $f; done", ["wc a", "wc b"]],
  ["echo 'rm -rf x' # rm y", ["echo rm -rf x"]],
  ["cat <<EOF\nrm a\nEOF", ["cat"]],
  ["sh <<EOF\nrm a\nEOF", ["rm a"]],
  ["touch {a,b}.ts", ["touch a.ts b.ts"]],
])("%s runs %j", (text, expected) => expect(programs(text)).toEqual(expected));

test.each([
  ["a && b", ["b", "a"]],
  ["a; b", ["b"]],
  ["a | b", ["b"]],
  ["a || b", []],
  ["set -o pipefail; a | b", ["b", "a"]],
  ["a || exit 1; b", ["b", "a"]],
  ["a || { echo no; exit 1; }; b", ["b", "a"]],
  ["if ! a; then exit 1; fi; b", ["b", "a"]],
  ["if a; then echo yes; else exit 1; fi; b", ["b", "a"]],
  ["if ! a; then echo no; fi; b", ["b"]],
  ["a || exit 0; b", []],
  ["a || { echo no; exit; }; b", []],
])("the success of %s vouches for %j", (text, expected) => {
  expect(commandsOf(parseCommandLine(text).success).map(({ program }) => program)).toEqual(expected);
});

test("a command knows the word that the line's own shell starts it by", () => {
  const { commands } = parseCommandLine(`sudo rm a; sh -c 'git push'; find . -exec rm {} +; ./run.sh`);
  expect(commands.map(({ launcher }) => launcher)).toEqual(["sudo", "sh", "find", "find", "./run.sh"]);
});

describe("what a command does to files", () => {
  test.each([
    ["npm test > /dev/null 2>&1", ""],
    ["npm test &> out.log", "+out.log"],
    ["echo x | sudo tee -a a.txt", "+a.txt"],
    ["cd src && rm ../a b", "-a -src/b"],
    ["(cd src; touch a); touch b", "+src/a +b"],
    ["sed -i '' s/a/b/ a.ts", "+a.ts"],
    ["perl -0pi -e s/a/b/ a.ts", "+a.ts"],
    ["mv a b/", "+b/a >a"],
    ["pnpm exec rimraf dist", "-dist"],
    ["find . -name '*.log' | xargs rm", "-?"],
    ["rsync -a --delete a b", "+b -?"],
    ["wget -qO a.js localhost/a.js", "+a.js"],
    ["wget -qO- localhost/a.js", ""],
    ["tar xzf a.tgz", "+?"],
    ["tar tzf a.tgz", ""],
    ["git checkout -- a.ts", "+a.ts"],
    ["git checkout a.ts", "+a.ts"],
    ["git checkout -b fix/a.ts", ""],
    ["git reset --hard", "+?"],
    ["git reset HEAD a.ts", ""],
    ["git stash", "+?"],
    ["git stash list", ""],
    ["mise run fmt", "+?"],
    ["npm run lint:fix", "+?"],
    ["cargo fmt --check", ""],
    ["npx prettier -w src", "+?"],
    ["python3 -c 'import tool'", "+?"],
    ["python3.12 - <<EOF\nimport shutil; shutil.rmtree('x')\nEOF", "+? -?"],
    ["python3 -c 'l = [1]; l.remove(1)'", "+?"],
    ["python3 -c 'from os import remove; remove(a)'", "+? -?"],
    ["python -m pytest -c setup.cfg", ""],
    ["node --test", ""],
    [
      "cd app && apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: a.ts\n*** Add File: b.ts\n+b\n*** End Patch\nEOF",
      "-app/a.ts +app/b.ts",
    ],
    ["nl -ba a.md | sed -n '10,20p'", "a.md:10-20"],
    ["sed -n '5,+10p' a.md", "a.md:5-15"],
    ["sed 200q a.md", "a.md:1-200"],
    ["tail -n +3 a.md | head -2", "a.md:3-4"],
    ["cat a.md > b.md", "+b.md"],
    ["cat a.md | wc -l", ""],
    ["$TOOL a", "undecoded"],
    ["echo 'unclosed", "undecoded"],
  ])("%s: %s", (command, expected) => expect(effects(command)).toBe(expected));

  test.each([
    ["Get-Content -Raw docs\\a.md", "docs/a.md:1-"],
    ["Get-Content -Path C:\\Repo\\a.md -TotalCount 40 2>$null", "a.md:1-40"],
    ["get-content a.md | Select-Object -First 5", "a.md:1-5"],
    ["Get-Content a.md | Select-Object -Skip 5 -First 5", ""],
    ["Remove-Item -Recurse -Force .\\dist,out", "-dist -out"],
    ["Remove-Item dist -WhatIf", ""],
    ["Set-Content -Encoding utf8 src\\a.ts hello", "+src/a.ts"],
    ["Move-Item a -Destination b", "+b >a"],
    ["gci | ForEach-Object { Remove-Item $_ }", "undecoded"],
  ])("in PowerShell, %s: %s", (command, expected) => {
    expect(effects(command, "C:\\repo", { shell: "powershell" })).toBe(expected);
  });

  test("Git Bash's spelling of a drive, and a Windows workdir, are placed in the working folder", () => {
    expect(effects("rm /c/repo/a.ts b.ts", "C:\\repo", { workdir: "C:\\repo\\src" })).toBe("-a.ts -src/b.ts");
  });
});

describe("any text at all", () => {
  const pieces = [
    ..."rm cat sed -n -i cd git find -exec xargs -I sh -c eval env sudo tee head python apply_patch Get-Content -Path".split(
      " ",
    ),
    ..."for in do done if then fi case esac while function [[ ]] ! a a.ts * .. ~ - -- = x=1 $x ${x $( $(( <( ( ) { } {a,b} {} ; ;; && || | & > >> < <<EOF EOF <<< 2>&1".split(
      " ",
    ),
    ...["'", '"', "`", "\\", "\n", "#", "\0", "é", "__proto__", "--__proto__"],
  ];
  const soup = fc.array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom(" ", " ", "")), {
    maxLength: 40,
    size: "max",
  });

  test("is read without an exception, and within the limit on commands", () => {
    fc.assert(
      fc.property(
        fc.oneof(
          soup.map((words) => words.flat().join("")),
          fc.string({ unit: "binary" }),
        ),
        (command) => {
          for (const root of ["/repo", "C:\\repo"]) {
            const { operations, line } = effectsOf({ tool: "bash", input: { command }, status: "ok" }, root);
            expect(operations.length).toBeGreaterThan(0);
            expect(line?.commands.length).toBeLessThanOrEqual(2000);
            expect(operations.flatMap(({ changes }) => changes).filter(({ path }) => path.includes("\0"))).toEqual([]);
          }
        },
      ),
      { numRuns: 1500 },
    );
  });

  test("comes back as the same words once it is quoted", () => {
    fc.assert(
      fc.property(
        fc.array(fc.string({ unit: fc.constantFrom(...pieces.filter((piece) => piece !== "\0"), " ") })),
        (words) => {
          expect(parseCommandLine(joinWords(["tool", ...words])).commands.map(({ args }) => args)).toEqual([words]);
        },
      ),
    );
  });

  test.each([
    ["nested subshells", `${"( ".repeat(20_000)}rm a${" )".repeat(20_000)}`],
    ["nested substitutions", `${"echo $(".repeat(5000)}rm a${")".repeat(5000)}`],
    ["nested loops", `${"for x in 1 2 3 4 5 6 7 8 9; do ".repeat(30)}y=1${"; done".repeat(30)}`],
    ["a long list", "rm a; ".repeat(5000)],
    ["nested evals", `${"eval ".repeat(5000)}rm a`],
    ["a long line", `echo ${"a".repeat(1_000_001)}`],
  ])("past the limits is refused as a whole: %s", (_, text) => {
    const { commands, problem } = parseCommandLine(text);
    expect(problem).toBeDefined();
    expect(commands.length).toBeLessThanOrEqual(2000);
  });

  test("a variable that doubles itself becomes unknown before it fills the memory", () => {
    expect(effects(`x=ab; ${"x=$x$x; ".repeat(60)}rm $x`)).toBe("-?");
  });
});
