import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { edit, timeline, turn } from "../dev/testing/timeline.ts";
import { checkoutsFor } from "./checkouts.ts";

const project = mkdtempSync(join(tmpdir(), "checkouts-"));
mkdirSync(join(project, "src"));
writeFileSync(join(project, "src/tax.js"), "");
afterAll(() => rmSync(project, { recursive: true }));

const found = (root, file) => checkoutsFor({ ...timeline(turn("Go.", edit(file))), root }, project);

it("finds the top of a session that started below it, here or on another machine", () => {
  expect(found(project, "a.js")).toBeUndefined();
  expect(found(join(project, "src"), "a.js")).toEqual([project]);
  expect(found("/home/dev/shop/src", "tax.js")).toEqual(["/home/dev/shop"]);
  expect(found("/home/dev/shop/src", "/home/dev/shop/dist/a.js")).toEqual(["/home/dev/shop"]);
});

it("does not take a checkout for a folder of the project that has its name", () => {
  expect(found("/home/dev/src", "src/tax.js")).toBeUndefined();
});
