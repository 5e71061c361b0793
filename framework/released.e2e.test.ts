// What version 0.1.0 offers. Each test fails when something goes, and not when something is added.
// offer.json was taken from that version's own package. Add to it at a release; never take a line out.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { shippedFile } from "./base/files/shipped.ts";
import { filesOf, modules } from "./dev/testing/manual.ts";
import { TestProject } from "./dev/testing/project.ts";
import offer from "./dev/testing/released/offer.json" with { type: "json" };
import { commandsUnder, jsonFields, keysOf } from "./dev/testing/released/offer.ts";
import { validateProject } from "./project/checks/validate.ts";

const read = (file) => readFileSync(shippedFile(file), "utf8");
const gone = (released, today) => released.filter((name) => !today.includes(name));
const user = new TestProject({
  "package.json": '{ "type": "module" }',
  ...filesOf(modules),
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

test("the manual's programs compile against the built declarations", () => {
  symlinkSync(shippedFile("node_modules/@types"), user.path("node_modules/@types"));
  const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  node(
    shippedFile("node_modules/typescript/bin/tsc"),
    ...options,
    "--allowJs",
    "--checkJs",
    ...modules.map(({ file }) => file),
  );
});

test.each(Object.entries(offer.exports))("%s loads, with its exports", (entry, names) => {
  const today = node("--input-type=module", "-e", `console.log(...Object.keys(await import("${entry}")))`);
  expect(gone(names, today.split(/\s/))).toEqual([]);
});

test("the files that users point at are where they were", () => {
  const { bin } = JSON.parse(read("package.json"));
  expect(bin.conduct).toBe("dist/cli/main.js");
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

test("the names of rules", async () => {
  const project = new TestProject({ "conduct.yaml": { rules: offer.rules } });
  expect((await validateProject(project.root)).problems.filter(({ severity }) => severity === "error")).toEqual([]);
});

test("the fields of every --json output", async () => {
  expect(gone(offer.json, await jsonFields())).toEqual([]);
});
