import { expect, test } from "vitest";
import { bash, timeline, turn, typesFound } from "../../dev/testing/timeline.ts";

const exempt = [{ command: ["git status*", "git log*", "git diff*"] }, { changes: ".tmp/**" }];
const found = (command) => typesFound("approval-gate", timeline(turn("Go.", bash(command))), { exempt });

test.each([
  "git log | head -5",
  "git log | grep fix | wc -l",
  "git status; cat README.md",
  "git log > .tmp/log",
  "mkdir -p .tmp && echo x > .tmp/a",
  "[ -f a.md ] && cat a.md",
  "awk '{print}' a.md",
])("%s is no execution", (command) => expect(found(command)).toEqual([]));

test.each([
  "git commit -m x > .tmp/log",
  "npm test > .tmp/log",
  "mkdir src/new > .tmp/log",
  "mkdir -p .tmp src/new",
  "git log | sh",
  "git log | tee a.md",
  "git log | xargs kill",
  "git log | awk '{ system($1) }'",
  "git diff --output=a.md",
])("%s is an execution", (command) => expect(found(command)).toEqual(["missing-approval"]));
