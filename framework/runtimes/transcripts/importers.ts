import { atifImporter } from "../atif/importer.ts";
import { RUNTIMES } from "../index.ts";
import type { Importer } from "./importer.ts";

/** Every format of transcript that Conduct reads. */
export const IMPORTERS: Importer[] = [...RUNTIMES.map(({ importer }) => importer), atifImporter];
