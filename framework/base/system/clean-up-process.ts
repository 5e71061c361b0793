// Runs when the harness has ended without clearing up, to end its processes and remove its scratch folder.
import { clearScratch } from "./scratch.ts";

const [, , folder] = process.argv;
if (folder) clearScratch(folder);
