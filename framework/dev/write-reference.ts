// Run by `npm run schemas`; a test fails when the page is out of date.
import { writeFileAtomically } from "../base/files/atomic-write.ts";
import { shippedFile } from "../base/files/shipped.ts";
import { referencePage } from "./reference.ts";

writeFileAtomically(shippedFile("docs/reference.md"), await referencePage());
