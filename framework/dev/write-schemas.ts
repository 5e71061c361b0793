// `npm run schemas`: writes the JSON Schemas that editors use, and the reference. Tests fail when they are out of date.
import { writeFileAtomically } from "../base/files/atomic-write.ts";
import { shippedFile } from "../base/files/shipped.ts";
import { configSchema } from "../project/config-schema.ts";
import { scenarioSchema } from "../project/scenarios/schema.ts";
import { referencePage } from "./reference.ts";

for (const [name, schema] of Object.entries({ conduct: configSchema, scenario: scenarioSchema })) {
  const document = { $schema: "http://json-schema.org/draft-07/schema#", ...schema };
  writeFileAtomically(shippedFile(`schemas/${name}.schema.json`), `${JSON.stringify(document, null, 2)}\n`);
}
writeFileAtomically(shippedFile("docs/reference.md"), await referencePage());
