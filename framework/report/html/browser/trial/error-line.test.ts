import { expect, test } from "vitest";
import { findErrorLine } from "./error-line.ts";

test.each([
  [["logged an error", "--- FAIL: TestCart (0.00s)", "  want 2", "FAIL"], 1],
  [["# shop", "./cart.go:12:3: too few arguments", "Finished in 7s"], 1],
  [["cart.c:1:1: warning: unused", "src/a.ts(3,1): error TS2304: Cannot find name"], 1],
  [["retrying after an error", "sh: tsx: not found", "3 passed, 0 failed"], 1],
  [["done"], -1],
])("%j", (lines, index) => {
  expect(findErrorLine(lines)).toBe(index);
});
