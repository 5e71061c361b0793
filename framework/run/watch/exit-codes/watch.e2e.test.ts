// The trap, tried on real bash: it must record each code rightly, and change nothing that the command shows.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tempFolder } from "../../../dev/testing/project.ts";
import { effectsOf } from "../../../record/effects.ts";
import { ExitCodeWatch } from "./watch.ts";

const root = tempFolder();
const [startUp, truth] = [join(root, "shell", "start-up.sh"), join(root, "truth")];
mkdirSync(join(root, "sub"));
writeFileSync(join(root, "t"), `#!/bin/sh\necho "t $1 $2" >> ${truth}\nexit $2\n`, { mode: 0o755 });

describe.each([
  ["given to bash", (command) => command],
  ["given to eval", (command) => `: && eval '${command.replaceAll("'", `'"'"'`)}' < /dev/null && pwd -P >| /dev/null`],
])("a command %s", (_, wrap) => {
  const run = (command, env = {}) => {
    writeFileSync(truth, "");
    const options = { cwd: root, env: { PATH: `${root}:/usr/bin:/bin`, ...env }, encoding: "utf8", stdio: ["ignore"] };
    const { stdout, stderr, status, signal } = spawnSync("bash", ["-c", wrap(command)], options);
    return { stdout, stderr, status, signal };
  };
  const traced = (command) => {
    const [watch, note] = [new ExitCodeWatch(root, startUp), {}];
    const call = { session: "s", id: "c", tool: "bash", input: { command } };
    watch.beforeCall(call, effectsOf(call, root), note);
    const shown = run(command, { BASH_ENV: startUp });
    watch.afterCall(call);
    const exits = (note.exits ?? []).map(({ command, code = shown.status }) => ({ command, code }));
    return { shown, exits: exits.filter(({ command }) => /^(A=1 )?t /.test(command)) };
  };

  test.each([
    ["t a 1 | t b 0", [1, 0]],
    ["cd sub && t a 2 2>&1 | tail -5 && t b 0", [2, 0]],
    ["t a 3 && t b 0", [3]],
    ["t a 3 || t b 0; t c 4", [3, 0, 4]],
    ["(cd sub && t a 1) | cat", [1]],
    ["t a 1 | cat; (t b 2 | cat); t c 0", [1, 2, 0]],
    ['out=$(t a 1 2>&1); echo "$out" | cat', [1]],
    ["for n in 1 0; do t a $n | cat; done", [1, 0]],
    ["if t a 1; then :; fi; ! t b 0", [1, 0]],
    ["A=1 t \\\n a 1 'it'\\''s' $'\\t' <<'EOF' | cat\ntext\nEOF", [1]],
    ["set -euxo pipefail; t a 0 | cat; t b 5 | cat", [0, 5]],
    ["t a 1 | cat # a comment", [1]],
    ["t() { return 7; }; t a 1 | cat", [7]],
    ["t a 1; f() { :; }; t b 0", [1, 0]],
    ["t a 1 & wait; t b 2 | cat", [2]],
  ])("%j records %j", (command, codes) => {
    expect(traced(command).exits.map(({ code }) => code)).toEqual(codes);
  });

  test.each([
    'false | true; echo "$? ${PIPESTATUS[*]}"; mkdir -p sub; echo $_',
    "env | sort | cat",
    "no-such-program | cat; no-such-program",
    "set -ex; t a 0; t b 1",
    "set -u; t a 1 | cat; echo $missing",
    "trap 'echo bye' EXIT; t a 1 | cat",
    "t a 1 | cat; trap -p; declare -F; set -o; echo $-",
    "t a 0 | cat; sh -c 'kill -9 $$' 2>&1 | cat",
    "bash -c 'env | grep -c BASH_ENV' | cat",
    "t a 1 | cat; exit 9",
    "yes | head -1",
  ])("%j shows the same as without the trap", (command) => {
    expect(traced(command).shown).toEqual(run(command));
  });

  test("any mix of pipes, lists and groups records only codes that its programs gave", () => {
    const { line } = fc.letrec((tie) => ({
      simple: fc.nat(2).map((code) => `t NAME ${code}`),
      part: fc.oneof(
        { maxDepth: 2 },
        { weight: 5, arbitrary: tie("simple") },
        fc
          .tuple(
            fc.constantFrom("( X )", "{ X; }", "echo $( X )", "if X; then :; fi", "for i in 1; do X; done"),
            tie("line"),
          )
          .map(([form, inner]) => form.replace("X", () => inner)),
      ),
      line: fc
        .array(fc.tuple(tie("part"), fc.constantFrom(" | ", " && ", " || ", "; ")), { minLength: 1, maxLength: 3 })
        .map((parts) => parts.flat().slice(0, -1).join("")),
    }));
    fc.assert(
      fc.property(line, (form) => {
        let names = 0;
        const command = `t first 0; ${form.replaceAll("NAME", () => `n${++names}`)}`;
        const { exits } = traced(command);
        const ran = readFileSync(truth, "utf8").split("\n").filter(Boolean);
        const recorded = exits.map((exit) => exit.command);
        expect(ran, command).toEqual(expect.arrayContaining(recorded));
        // Some copies of the shell end without running their trap.
        if (!/[({]|\bfor |\bif /.test(command)) expect(recorded.sort(), command).toEqual(ran.sort());
        expect(
          exits.filter(({ command, code }) => !command.endsWith(` ${code}`)),
          command,
        ).toEqual([]);
      }),
    );
  });
});
