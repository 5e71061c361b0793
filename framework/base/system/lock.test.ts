import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../dev/testing/project.ts";
import { takeLock } from "./lock.ts";

test("a holder that was taken for dead does not free the lock of the one that took over", async () => {
  const folder = tempFolder();
  const path = join(folder, "lock");
  const freeSlow = await takeLock(path, 60_000);
  const freeNext = await takeLock(path, 1);
  freeSlow();
  expect(readdirSync(path)).toHaveLength(1);
  const order = [];
  const waiting = takeLock(path, 60_000).finally(() => order.push("taken"));
  await new Promise(setImmediate);
  order.push("freed");
  freeNext();
  (await waiting)();
  expect([order, readdirSync(folder)]).toEqual([["freed", "taken"], []]);
});
