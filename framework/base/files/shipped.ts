import { fileURLToPath } from "node:url";

/** The path of a file in Conduct's own package, such as `dist/cli/main.js`. */
export function shippedFile(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}
