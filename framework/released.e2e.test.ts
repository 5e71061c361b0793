// What version 0.1.0 offers. Each test fails when something goes, and not when something is added.
// offer.json was taken from that version's own package. Add to it at a release; never take a line out.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { shippedFile } from "./base/files/shipped.ts";
import { TestProject } from "./dev/testing/project.ts";
import offer from "./dev/testing/released/offer.json" with { type: "json" };
import { commandsUnder, jsonFields, keysOf } from "./dev/testing/released/offer.ts";

const read = (file) => readFileSync(shippedFile(file), "utf8");
const gone = (released, today) => released.filter((name) => !today.includes(name));
const user = new TestProject({
  "package.json": '{ "type": "module" }',
  "program.ts": read("framework/dev/testing/released/program.ts"),
}).linkPackage();

function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: user.root,
    encoding: "utf8",
    env: { PATH: process.env.PATH, HOME: user.home },
  });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test("a user's program compiles against the built declarations", () => {
  symlinkSync(shippedFile("node_modules/@types"), user.path("node_modules/@types"));
  const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  node(shippedFile("node_modules/typescript/bin/tsc"), ...options, "program.ts");
});

test.each(Object.entries(offer.exports))("%s loads, with its exports", (entry, names) => {
  const today = node("--input-type=module", "-e", `console.log(...Object.keys(await import("${entry}")))`);
  expect(gone(names, today.split(/\s/))).toEqual([]);
});

test("the files that users point at are where they were", () => {
  const { bin, exports } = JSON.parse(read("package.json"));
  expect([bin.conduct, exports["./server"].default]).toEqual(["dist/cli/main.js", "./dist/intent/plugin.js"]);
  expect(offer.files.filter((file) => !existsSync(shippedFile(file)))).toEqual([]);
  for (const file of ["package.json", "schemas/conduct.schema.json", "schemas/scenario.schema.json"])
    node("--input-type=commonjs", "-e", `require("agent-conduct/${file}")`);
});

test("commands and flags", async () => {
  expect(gone(offer.commands, await commandsUnder())).toEqual([]);
});

test("the keys of conduct.yaml and of scenarios, with the values that they take", () => {
  const today = ["conduct", "scenario"].flatMap((name) =>
    keysOf(JSON.parse(read(`schemas/${name}.schema.json`)), name),
  );
  expect(gone(offer.keys, today)).toEqual([]);
});

// That each is given when it is due is for its rule's own tests.
test("the names of rules and the types of violations", () => {
  const files = globSync(["dist/{rules,intent}/**/*.js", "dist/project/checks/shared-checks.js"], {
    cwd: shippedFile("."),
  });
  const today = files.flatMap((file) => [...read(file).matchAll(/"([a-z-]+)"/g)].map(([, word]) => word));
  expect(gone([...offer.rules, ...offer.violations], today)).toEqual([]);
});

test("the fields of every --json output", async () => {
  expect(gone(offer.json, await jsonFields())).toEqual([]);
});
