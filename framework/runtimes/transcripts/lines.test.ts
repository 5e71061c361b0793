import { writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { TestProject } from "../../dev/testing/project.ts";
import { linesOf } from "./lines.ts";

const project = new TestProject();
const linesIn = (name, content) => {
  writeFileSync(project.path(name), content);
  return Array.from(linesOf(project.path(name)), String);
};

test("lines end in LF, CRLF or CR, wherever a chunk ends", () => {
  const pieces = fc.array(fc.constantFrom("\n", "\r", "\r\n", "é"));
  fc.assert(
    fc.property(fc.integer({ min: 65_530, max: 65_537 }), pieces, (length, rest) => {
      const text = "a".repeat(length) + rest.join("");
      expect(linesIn("a.jsonl", text)).toEqual(text.split(/\r\n|\r|\n/));
    }),
  );
});

test("a file packed with Zstandard is read, and one that is cut off is refused", () => {
  // A frame's header, and one block that holds three bytes as they are.
  const packed = Buffer.concat([Buffer.from("28b52ffd2003190000", "hex"), Buffer.from("a\nb")]);
  expect(linesIn("a.jsonl.zst", packed)).toEqual(["a", "b"]);
  expect(() => linesIn("b.jsonl.zst", packed.subarray(0, -1))).toThrow("cannot be unpacked");
});
