import { expect, test } from "vitest";
import { fingerprint } from "./hash.ts";

test("files that differ only in bytes that are not UTF-8 have different fingerprints", () => {
  const of = (text) => fingerprint(Buffer.from(text, "latin1"));
  expect(new Set([of("café\n"), of("cafè\n"), fingerprint("café\n"), fingerprint("caf\ufffd\n")]).size).toBe(4);
  expect(of("café\r\n")).toBe(of("café\n"));
});

test("a text file keeps the fingerprint that baselines hold", () => {
  expect(fingerprint(Buffer.from("\ufeffcafé\r\n"))).toBe("7b49b9e063bd91a4");
});
