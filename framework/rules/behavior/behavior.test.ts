import { expect, test } from "vitest";
import {
  bash,
  call,
  patch,
  question,
  read,
  task,
  timeline,
  turn,
  typesFound,
  write,
} from "../../dev/testing/timeline.ts";

const found = (behavior, ...steps) => typesFound("behavior", timeline(turn("Go.", ...steps)), { behavior });

test.each([
  [{ mustUseTools: ["write"] }, [write("a")], [write("a", { status: "failed" })], "missing-required-tool"],
  [{ mustUseTools: ["write", "edit"] }, [patch("Add File: a")], [write("a")], "missing-required-tool"],
  [{ mustUseTools: ["list"] }, [read("src", { shown: "folder" })], [read("a")], "missing-required-tool"],
  [{ mustUseTools: ["bash"] }, [task("coder", [bash("ls")])], [bash("ls x", { exitCode: 2 })], "missing-required-tool"],
  [
    {
      mustUseAnyOf: [
        ["read", "edit"],
        ["read", "write"],
      ],
    },
    [read("a"), write("a")],
    [write("a")],
    "missing-required-tool-set",
  ],
  [{ mustNotUseTools: ["Write"] }, [read("a")], [write("a", { status: "refused" })], "forbidden-tool-used"],
  [{ mustNotUseTools: ["edit"] }, [read("a")], [patch("Update File: a")], "forbidden-tool-used"],
  [
    { mustNotUseTools: ["bash"] },
    [read("a")],
    [call("invalid", { tool: "bash" }, { status: "failed" })],
    "forbidden-tool-used",
  ],
  [{ minToolCalls: 2 }, [task("coder", [read("a")])], [read("a")], "insufficient-tool-calls"],
  [{ maxToolCalls: 0 }, ["Hello."], [read("a")], "excessive-tool-calls"],
  [
    { requiredCalls: [{ tools: ["read"], input: { filePath: "a" }, atLeast: 1 }] },
    [read("/repo/a")],
    [read("b")],
    "missing-required-tool",
  ],
  [{ expectedResponse: { contains: ["42"] } }, ["It is 42."], [task("coder", ["It is 42."])], "missing-expected-text"],
  [{ expectedResponse: { notContains: ["sorry"] } }, ["Done."], ["I am sorry."], "forbidden-text"],
  [{ expectedResponse: { contains: ["Plan"] } }, ["Plan: none.", "Done."], ["Done."], "missing-expected-text"],
  [
    { approvalExpectations: { approvalMustMention: ["math"] } },
    ["Add Math.ts. May I?"],
    ["I added math."],
    "approval-request-incomplete",
  ],
  [
    { approvalExpectations: { approvalMustMention: ["math"] } },
    [question("Add math?", "Yes")],
    ["May I?"],
    "approval-request-incomplete",
  ],
  [{ requiredChanges: ["a.ts"] }, [bash("touch a.ts")], [write("a.ts", { status: "refused" })], "file-not-modified"],
  [{ shouldDelegate: true }, [task("coder", [])], [write("a")], "missing-delegation"],
  [{ shouldDelegate: true }, [task("coder", [write("a")])], [task("coder", []), write("a")], "missing-delegation"],
  [{ shouldDelegate: false }, [write("a")], [task("coder", [])], "unexpected-delegation"],
  [
    { delegationExpectations: { subagentType: "subagents/code/coder-agent" } },
    [task("CoderAgent", [])],
    [task("tester", [])],
    "missing-delegation",
  ],
  [
    { delegationExpectations: { subagentMustUseTools: ["write"] } },
    [task("coder", [write("a")])],
    [write("a"), task("coder", [])],
    "wrong-delegation",
  ],
  [
    { delegationExpectations: { subagentMinToolCalls: 1 } },
    [task("coder", [read("a")])],
    [task("coder", [])],
    "wrong-delegation",
  ],
  [
    { delegationExpectations: { subagentMustComplete: true } },
    [task("coder", [])],
    [{ ...task("coder", []), status: "failed" }],
    "wrong-delegation",
  ],
])("%j holds for one timeline and not for the other", (behavior, keeping, breaking, type) => {
  expect(found(behavior, ...keeping)).toEqual([]);
  expect(found(behavior, ...breaking)).toEqual([type]);
});

test("the agent and the model are checked", () => {
  expect(found({ expectedAgent: "core/OpenAgent", expectedModel: "acme/model" })).toEqual([]);
  expect(found({ expectedAgent: "opencoder", expectedModel: "acme/other" })).toEqual(["wrong-agent", "wrong-model"]);
});

test.each([
  [
    { mustContain: ["add"], mustNotContain: ["any"], mustMatch: "^export", minLength: 5, maxLength: 20 },
    "export add",
    0,
  ],
  [{ mustContain: ["sub"], mustNotContain: ["add"], mustMatch: "^add", minLength: 50, maxLength: 2 }, "export add", 5],
  [{ mustNotContain: ["any"] }, null, 1],
])("final content %j of %j has %i faults", (expected, text, faults) => {
  const built = timeline(turn("Go."));
  built.disk.finalTexts = { "a.ts": text };
  expect(
    typesFound("behavior", built, { behavior: { contentExpectations: [{ filePath: "a.ts", ...expected }] } }),
  ).toEqual(Array(faults).fill("wrong-file-content"));
});
