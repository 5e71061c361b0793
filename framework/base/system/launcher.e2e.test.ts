import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { launcherScript } from "./launcher.ts";

test.each([
  ["none is given", [], {}, "/ours"],
  ["none is given, though it would be kept", ["PATH"], {}, "/ours"],
  ["another is given", [], { PATH: "/theirs" }, "/ours"],
  ["another is given and kept", ["PATH"], { PATH: "/theirs" }, "/theirs"],
])("a program's PATH, when %s", (_, kept, env, path) => {
  const script = launcherScript({ variables: { PATH: "/ours" }, kept, confinement: "", program: ["/usr/bin/env"] });
  expect(execFileSync("/bin/sh", ["-c", script], { env }).toString().split("\n")).toContain(`PATH=${path}`);
});
