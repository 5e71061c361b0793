import { readFileSync } from "node:fs";
import { shippedFile } from "./shipped.ts";

interface Manifest {
  name: string;
  version: string;
  description: string;
  peerDependencies: Record<string, string>;
}

/** Conduct's own package.json. */
export const OWN_PACKAGE: Manifest = JSON.parse(readFileSync(shippedFile("package.json"), "utf8"));
