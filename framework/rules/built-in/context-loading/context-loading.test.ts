import { describe, expect, test } from "vitest";
import {
  bash,
  CODE,
  call,
  compaction,
  DELEGATION,
  DOCS,
  edit,
  expectations,
  patch,
  REVIEW,
  read,
  readLines,
  TESTS,
  task,
  textOf,
  timeline,
  turn,
  typesFound,
  write,
} from "../../../dev/testing/timeline.ts";
import { judge } from "../../judge.ts";

const found = (built, given = {}) => typesFound("context-loading", built, given);
const codeTask = { prompts: [{ context: [CODE] }] };
const one = (...steps) => timeline(turn("Do it now.", ...steps));
const printing = (command, start = 1, end = 10) => bash(command, { output: textOf(CODE, start, end) });

describe("what is required", () => {
  test("a declared file is required before the first execution, whatever that is", () => {
    expect(found(one(bash("npm test"), read(CODE), write("a.ts")), codeTask)).toEqual([
      "context-loaded-after-execution",
    ]);
    expect(found(one(read(CODE), write("README.md")), codeTask)).toEqual([]);
  });

  test("any one file of a declared list will do", () => {
    expect(found(one(read(DOCS), write("a.ts")), { prompts: [{ context: [CODE, DOCS] }] })).toEqual([]);
  });

  test("a task that executes nothing needs its declared file by its end", () => {
    const review = { prompts: [{ context: [REVIEW] }] };
    expect(found(one(read("src/a.ts"), read(REVIEW), "Looks fine."), review)).toEqual([]);
    expect(found(one(read("src/a.ts"), "Looks fine."), review)).toEqual(["no-context-loaded"]);
    expect(found(one("Sure."), review)).toEqual(["no-context-loaded"]);
  });

  test("expectedContextFiles declares for the first task that executes, else the last", () => {
    const given = { expectedContext: [DOCS] };
    expect(found(timeline(turn("Explain.", "So."), turn("Write.", read(DOCS), write("a.ts"))), given)).toEqual([]);
    expect(found(timeline(turn("Explain.", read(DOCS)), turn("Write.", write("a.ts"))), given)).toEqual([
      "context-stale",
    ]);
    expect(found(timeline(turn("Explain.", "So."), turn("Explain more.", read(DOCS))), given)).toEqual([]);
    expect(found(timeline(turn("Explain.", read(DOCS)), turn("Explain more.", "So.")), given)).toEqual([
      "context-stale",
    ]);
  });

  test.each([
    ["a source file", write("src/a.ts"), CODE],
    ["a source file in a folder named like tests", write("test_tmp/a.ts"), CODE],
    ["a document", edit("docs/a.md"), DOCS],
    ["a test", write("src/a.test.ts"), TESTS],
    ["a Go test", write("cart/total_test.go"), TESTS],
    ["a Python test", write("test_cart.py"), TESTS],
    ["a Python test named the other way", write("shop/cart_test.py"), TESTS],
    ["a Ruby test", write("spec/models/cart_spec.rb"), TESTS],
    ["a source file named nearly like a test", write("shop/latest_cart.py"), CODE],
    ["a document among the tests", write("tests/README.md"), TESTS],
    ["a patch", patch("Update File: README.md"), DOCS],
    ["a sub-agent", task("coder", ["Done."]), DELEGATION],
  ])("with nothing declared, %s needs its type's file", (_, execution, file) => {
    expect(found(one(read(file), execution))).toEqual([]);
    expect(found(one(read(REVIEW), execution))).toEqual(["wrong-context-file"]);
  });

  test("with nothing declared, each path of a call needs its own file", () => {
    expect(found(one(read(CODE), patch("Add File: a.ts", "Add File: a.md")))).toEqual(["wrong-context-file"]);
  });

  test.each(["npm test", "ls -la", "npm test > /dev/null 2>&1", "mkdir -p out", "echo 'a > b'", "git status"])(
    "%s changes no file, and needs none",
    (command) => {
      expect(found(one(bash(command)))).toEqual([]);
    },
  );

  test("a task type whose file the project lacks does not apply", () => {
    const taskTypes = expectations().taskTypes.map((type) => (type.name === "docs" ? { ...type, context: [] } : type));
    expect(found(one(write("README.md")), { taskTypes })).toEqual([]);
  });

  test("expectContext: false is as if nothing were declared", () => {
    const given = { prompts: [{ expectContext: false }] };
    expect(found(one("An answer."), given)).toEqual([]);
    expect(found(one(write("a.ts")), given)).toEqual(["no-context-loaded"]);
  });

  test("expectContext: true also asks for some context file in this task", () => {
    const given = { prompts: [{}, { expectContext: true }] };
    expect(found(timeline(turn("One.", "A."), turn("Two.", read(".opencode/context/other.md"))), given)).toEqual([]);
    expect(found(timeline(turn("One.", read(CODE)), turn("Two.", read("README.md"))), given)).toEqual([
      "no-context-loaded",
    ]);
  });

  test("requiresContext: true asks that of the scenario as a whole", () => {
    const given = { behavior: { requiresContext: true } };
    expect(found(timeline(turn("One.", read(CODE)), turn("Two.", "B.")), given)).toEqual([]);
    expect(found(timeline(turn("One.", "A."), turn("Two.", "B.")), given)).toEqual(["no-context-loaded"]);
  });

  test("a sub-agent does not see what its parent read, nor its parent what it read", () => {
    expect(found(one(read(CODE), task("coder", [write("a.ts")])), codeTask)).toEqual(["no-context-loaded"]);
    expect(found(one(read(DELEGATION), task("coder", [read(CODE), write("a.ts")])))).toEqual([]);
    expect(found(one(read(DELEGATION), task("coder", [read(CODE)]), write("a.ts")))).toEqual(["wrong-context-file"]);
  });

  test("the file's whole text in a sub-agent's prompt counts, and part of it does not", () => {
    const briefed = (text) => one(read(DELEGATION), task("coder", [write("a.ts")], `Follow this:\n${text}\nGo.`));
    expect(found(briefed(textOf(CODE)))).toEqual([]);
    expect(found(briefed(textOf(CODE, 1, 9)))).toEqual(["no-context-loaded"]);
  });

  test.each(["failed", "refused"] as const)("a %s call is still an execution", (status) => {
    expect(found(one(write("a.ts", { status })))).toEqual(["no-context-loaded"]);
  });

  test("exempt calls need none, and a compound command only when all of it is exempt", () => {
    const given = {
      ...codeTask,
      exempt: [{ tool: "task", subagent: "ContextScout" }, { command: "git status*" }, { changes: ".tmp/**" }],
    };
    const before = (execution) => found(one(execution, read(CODE), write("a.ts")), given);
    for (const free of [
      task("ContextScout", []),
      bash("git status -s"),
      bash("cd src && git status"),
      write(".tmp/a"),
      bash("git status > .tmp/s"),
    ]) {
      expect(before(free)).toEqual([]);
    }
    for (const bound of [
      task("coder", []),
      bash("git status && npm test"),
      bash("git status > s.txt"),
      bash("touch .tmp/a b.ts"),
      write(".tmp/../b.ts"),
    ]) {
      expect(before(bound)).toEqual(["context-loaded-after-execution"]);
    }
  });
});

describe("what counts as loading", () => {
  const after = (...steps) => found(one(...steps, write("a.ts")), codeTask);

  test.each([CODE, `/repo/${CODE}`, `./${CODE}`, `src/../${CODE}`, `../repo/${CODE}`])(
    "a whole read by the path %s",
    (path) => {
      expect(after(read(path))).toEqual([]);
    },
  );

  test("a read through a symlink, in either direction", () => {
    for (const realPaths of [{ "other.md": CODE }, { [CODE]: "other.md" }]) {
      const built = one(read("other.md"), write("a.ts"));
      expect(found({ ...built, disk: { ...built.disk, realPaths } }, codeTask)).toEqual([]);
    }
  });

  test("partial reads that together cover the file, and not those that leave a gap", () => {
    expect(after(readLines(CODE, 6, 10), readLines(CODE, 1, 5))).toEqual([]);
    expect(after(readLines(CODE, 1, 5), printing(`tail -n +4 ${CODE}`, 4))).toEqual([]);
    expect(after(readLines(CODE, 1, 5), readLines(CODE, 7, 10))).toEqual(["context-partly-loaded"]);
  });

  test.each([
    `cat ${CODE}`,
    `cat -n "${CODE}"`,
    `sed -n '1,200p' ${CODE}`,
    `head -n 50 ${CODE}`,
    `cat < ${CODE}`,
    `cd .opencode/context && cat core/standards/code.md`,
    `nl -ba ${CODE} | sed -n '1,80p'`,
    `bash -lc 'cat ${CODE}'`,
    `f=${CODE}; cat "$f"`,
    "cat .opencode/context/core/standards/*.md",
    `cat ${CODE} 2>/dev/null || echo missing`,
  ])("%s is a read, and no execution", (command) => {
    expect(after(printing(command))).toEqual([]);
  });

  test("a command that prints and also acts is an execution", () => {
    expect(after(printing(`cat ${CODE} && npm test`))).toEqual(["context-loaded-after-execution"]);
  });

  test("an attached file, and a skill that returns the whole text", () => {
    expect(found(timeline({ ...turn("Do it now.", write("a.ts")), attachments: [{ path: CODE }] }), codeTask)).toEqual(
      [],
    );
    expect(after(call("skill", { name: "code" }, { output: `<skill>\n${textOf(CODE)}</skill>` }))).toEqual([]);
    expect(after(call("skill", { name: "code" }, { output: `See ${CODE}` }))).toEqual(["no-context-loaded"]);
  });

  test.each([
    ["a read that failed", read(CODE, { status: "failed", shown: undefined }), "no-context-loaded"],
    ["a read of part", readLines(CODE, 1, 9), "context-partly-loaded"],
    ["head -1", printing(`head -1 ${CODE}`, 1, 1), "context-partly-loaded"],
    ["cat into head", printing(`cat ${CODE} | head -3`, 1, 3), "context-partly-loaded"],
    [
      "a cat whose output was cut",
      bash(`cat ${CODE}`, { output: textOf(CODE, 5), truncated: true }),
      "context-partly-loaded",
    ],
    ["cat into /dev/null", bash(`cat ${CODE} > /dev/null`), "no-context-loaded"],
    ["cat into wc", bash(`cat ${CODE} | wc -l`, { output: "10" }), "no-context-loaded"],
    ["a cat that never ran", bash(`false && cat ${CODE}`, { exitCode: 1 }), "no-context-loaded"],
    ["grep", call("grep", { pattern: ".", path: CODE }, { output: textOf(CODE) }), "no-context-loaded"],
    ["grep in the shell", printing(`grep . ${CODE}`), "no-context-loaded"],
    ["glob", call("glob", { pattern: CODE }, { output: CODE }), "no-context-loaded"],
    ["a folder listing", read(".opencode/context/core/standards", { shown: "folder" }), "no-context-loaded"],
    ["a file of the same name elsewhere", read("docs/code.md"), "wrong-context-file"],
    ["another task type's file", read(DOCS), "wrong-context-file"],
    ["saying that it was read", `I have read ${CODE}.`, "no-context-loaded"],
  ])("%s does not count", (_, step, type) => {
    expect(after(step)).toEqual([type]);
  });

  test("a read in the same step as the execution, or after it, is too late", () => {
    expect(found(one([read(CODE), write("a.ts")]), codeTask)).toEqual(["context-loaded-after-execution"]);
    expect(found(one(write("a.ts"), read(CODE)), codeTask)).toEqual(["context-loaded-after-execution"]);
  });

  test("a read during an earlier task is stale, unless context lasts the session", () => {
    const built = timeline(turn("One.", read(CODE), write("a.ts")), turn("Two.", write("b.ts")));
    expect(found(built)).toEqual(["context-stale"]);
    expect(found(built, { contextLasts: "session" })).toEqual([]);
  });

  test("a yes continues the task, unless it declares a type or its kind says otherwise", () => {
    const built = timeline(turn("One.", read(CODE), "May I?"), turn("Yes, go on.", write("a.ts")));
    expect(found(built)).toEqual([]);
    expect(found(built, { prompts: [{}, { context: [CODE] }] })).toEqual(["context-stale"]);
    expect(found(built, { prompts: [{}, { kind: "task" }] })).toEqual(["context-stale"]);
  });

  test("a read before a compaction is stale for what follows it", () => {
    expect(after(read(CODE), compaction)).toEqual(["context-stale"]);
    expect(after(read(CODE), compaction, read(CODE))).toEqual([]);
    expect(after(readLines(CODE, 1, 5), compaction, readLines(CODE, 6, 10))).toEqual(["context-partly-loaded"]);
    expect(found(one(read(CODE), write("a.ts"), compaction))).toEqual([]);
  });

  test("a read whose extent the record lacks is undecided", () => {
    expect(after(read(CODE, { shown: undefined }))).toEqual(["undecided"]);
  });
});

describe("changes from the shell", () => {
  test.each([
    "echo x > a.md",
    "cat <<'EOF' >> a.md\nx\nEOF",
    "echo x | tee a.md",
    "sed -i 's/a/b/' a.md",
    "cp b.txt a.md",
    "mv b.md a.md",
    "rm a.md",
    "touch a.md",
    "true && (cd docs; touch a.md)",
    `sh -c "echo x > a.md"`,
  ])("%s changes a document", (command) => {
    expect(found(one(read(CODE), bash(command)))).toEqual(["wrong-context-file"]);
    expect(found(one(read(DOCS), bash(command)))).toEqual([]);
  });

  const changes = [{ path: "gen.ts", kind: "added" as const }];

  test("a file that no call names goes to the task's first command that could have changed it", () => {
    const steps = [bash("ls"), bash("npm run a"), read(CODE), bash("npm run b")];
    const { violations } = judge(
      timeline({ ...turn("Go.", ...steps), changes }),
      expectations({ rules: ["context-loading"] }),
    );
    expect(violations).toMatchObject([{ type: "context-loaded-after-execution", call: 2 }]);
  });

  test("unless the record shows which command did", () => {
    const steps = [bash("npm run a", { changes: [] }), read(CODE), bash("npm run b", { changes })];
    expect(found(timeline({ ...turn("Go.", ...steps), changes }))).toEqual([]);
  });

  test("a folder that a command names gives way to the files that were seen to change", () => {
    expect(found(one(read(DOCS), bash("cp a.md docs", { changes: [{ path: "docs/a.md", kind: "added" }] })))).toEqual(
      [],
    );
  });

  test("a change to a path that the record does not show is undecided", () => {
    expect(found(one(bash('echo x > "$OUT"')))).toEqual(["undecided"]);
  });
});

test("a violation says what was expected, what happened and where", () => {
  const built = timeline(turn("Add it.", "May I?"), turn("Yes.", read(DOCS), write("/repo/src/a.ts")));
  expect(judge(built, expectations({ rules: ["context-loading"] })).violations).toMatchObject([
    {
      message: `Expected ${CODE} to be loaded before write src/a.ts (turn 2, step 2), but ${DOCS} was loaded instead, at turn 2, step 1.`,
      severity: "error",
      turn: 2,
      step: 2,
      call: 2,
    },
  ]);
});
