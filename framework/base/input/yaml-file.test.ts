import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { TestProject } from "../../dev/testing/project.ts";
import { InputError } from "./problem.ts";
import { parseYaml, readYamlFile } from "./yaml-file.ts";

const read = (content) => readYamlFile(new TestProject({ "a.yaml": content }).path("a.yaml"), "a.yaml");

test("a byte-order mark, CRLF and blank lines change neither values nor what their lines are", () => {
  const file = read("\ufeff\r\nid: a\r\n\r\nprompt: |\r\n  one\r\n  two\r\n");
  expect([file.value, file.lineOf(["prompt"])]).toEqual([{ id: "a", prompt: "one\ntwo\n" }, 4]);
});

test("a lone CR ends a line, and so a comment", () => {
  expect(read("# Ours.\rid: a\r").value).toEqual({ id: "a" });
});

test.each([
  "id: a\n---",
  "---\r\nid: a\r\n---\r\n\r\n",
  "id: a\n---\n# The end.\n---\n",
  "---\n# Ours.\n---\nid: a\n...\n",
])("documents that hold nothing are passed over: %j", (content) => expect(read(content).value).toEqual({ id: "a" }));

const laughs = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join("\n");
test.each([
  ["a tab", "id: a\nb:\n\tc: 1\n", /^a\.yaml:3: error: is not valid YAML/],
  ["a pasted space", "id: a\nb:\u00a01\nc: 1\n", /^a\.yaml:2: .*no-break space/],
  ["a pasted fence", "```yaml\nid: a\n```\n", /^a\.yaml:1: .*Markdown fence/],
  ["a comment of another language", '// Ours\n{\n  "id": "a"\n}\n', /^a\.yaml:1: .*comment/],
  ["a repeated key", "id: a\nid: b\n", /^a\.yaml:2: .*"id" appears twice/],
  ["two documents", "id: a\n---\nid: b\n", /^a\.yaml:2: .*second YAML document/],
  ["two documents, with an empty one between", "id: a\n---\n---\nid: b\n", /^a\.yaml:3: .*second YAML document/],
  ["an unquoted glob", "id: a\npath: *.ts\n", /^a\.yaml:2: .*in quotes/],
  ["a cycle", "a: &a\n  b: *a\n", /^a\.yaml:2: .*refers to itself/],
  ["UTF-16", Buffer.from("\ufeffid: a", "utf16le"), /Save it as UTF-8/],
  ["aliases that multiply", `k0: &a0 x\n${laughs}`, /limit of 1000/],
  ["deep nesting", "[".repeat(100) + "]".repeat(100), /limit of 64 levels/],
  ["nesting past the stack", "[".repeat(100_000), /limit of 64 levels/],
  ["great size", `a: ${"x".repeat(5_000_000)}`, /limit of 4 MB/],
])("%s is refused with its cause", (_, content, message) => {
  expect(() => read(content)).toThrow(message);
});

test("what is written is read back", () => {
  const values = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, fc.string(), fc.integer(), fc.array(tie("value")), tie("map")),
    map: fc.dictionary(fc.stringMatching(/^[a-z]{1,6}$/), tie("value"), { noNullPrototype: true }),
  })).map;
  fc.assert(fc.property(values, (value) => void expect(parseYaml(stringify(value), "a").value).toEqual(value)));
});

test("any text is read, or refused as bad input", () => {
  const pieces = fc.constantFrom(..."a|: |- |\n|  |[|]|{|}|&a |*a|<<|!!x |'|\"|? |,|#|---|\t|>".split("|"));
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => {
      try {
        expect(parseYaml(parts.join(""), "a").lineOf(["a", 0])).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
  );
});
