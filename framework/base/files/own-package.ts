import { readFileSync } from "node:fs";
import { shippedFile } from "./shipped.ts";

/** Conduct's own package.json. */
export const OWN_PACKAGE: { name: string; version: string; description: string } = JSON.parse(
  readFileSync(shippedFile("package.json"), "utf8"),
);
