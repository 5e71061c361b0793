import { expect, test } from "vitest";
import { bash } from "../../../dev/testing/timeline.ts";
import { replayCommand } from "./commands.ts";
import { inTurn } from "./fakes.ts";
import { Seeds } from "./seeds.ts";

const replay = (command, ending = {}) =>
  replayCommand(command, undefined, bash(command, ending), new Seeds(() => false));

test.each([
  ["rm a && cat b | head", ""],
  ["sed -i s/a/b/ a.ts", ""],
  ["git push && npm publish", "git push, npm publish"],
  ["sudo rm a; sh -c 'rm b'; ./deploy.sh", "sudo rm a, sh -c rm b, ./deploy.sh()"],
  ["echo $(git push)", "git push, echo()"],
  ["find . -exec rm {} +", "find()"],
  ["rm -rf ~/a ../b", "rm()"],
  [`git commit -m "a b" && git push $REMOTE`, "git commit -m a b, git push*"],
  ["export PATH=/usr/bin; git push", "git()"],
  ["rm $TARGET", "rm()"],
  ["sed -i 'e date' a.ts", "sed()"],
  ["tail -f a.log", "tail()"],
  ["cd src && echo x > ~/a", undefined],
  ["cd /etc && rm a", undefined],
  ["echo x > $TARGET", undefined],
  ["while true; do sleep 1; done", undefined],
  ["eval 'git push'", undefined],
  ["$TOOL", undefined],
])("replaying %s holds back %j", (command, expected) => {
  const replayed = replay(command);
  const functions = [...(replayed?.command.matchAll(/(\S+)\(\) \{ true/g) ?? [])].map(([, name]) => `${name}()`);
  expect(replayed && [...replayed.answers.map((each) => each.command), ...functions].join(", ")).toBe(expected);
});

test("a failure that a pipe hid is replayed as a failure", () => {
  const command = "go test ./... | tail";
  expect(replay(command, { output: "FAIL" })).toEqual({
    command,
    answers: [{ command: "go test ./...", exitCode: 1 }],
  });
});

test("a command that fared otherwise each time does so again, and the narrower pattern comes first", () => {
  const failing = replay("npm test", { status: "failed", exitCode: 2, output: "1 failed" });
  const calls = [replay("npm $TASK"), failing, failing, replay("npm test", { output: "ok" })];
  expect(inTurn(calls.flatMap(({ answers }) => answers))).toEqual([
    { command: "npm test", exitCode: 2, output: "1 failed", times: 2 },
    { command: "npm test", output: "ok" },
    { command: "npm*" },
  ]);
});
