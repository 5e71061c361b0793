import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { strictScript } from "./strict-script.ts";

it.each([
  ["! true\ntrue", 1],
  ["(exit 3) && true # why\ntrue", 3],
  ["true &&\n  false &&\n  true\ntrue", 1],
  ["! grep -q é <<EOF\né\nEOF\ntrue", 1],
  ["false && cat <<EOF\na\nEOF\ntrue", 1],
  ["for a in 1 2; do\n  ! test $a = 1\ndone\ntrue", 1],
  ["! false\nfalse || true\ntrue && cat <<EOF\na && b\nEOF\ntrue", 0],
  ["if false && true; then false; fi\nwhile ! true; do false; done", 0],
  ["false && true &\ntrue", 0],
  ["set +e\n! true\ntest $? = 1", 0],
])("%j exits with %i", (script, code) => {
  expect(spawnSync("bash", ["-e", "-c", strictScript(script)]).status).toBe(code);
});
