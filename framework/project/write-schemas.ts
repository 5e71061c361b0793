// Writes the JSON Schemas that editors use. Run by `npm run schemas`; a test fails when they are out of date.
import { writeFileAtomically } from "../base/files/atomic-write.ts";
import { shippedFile } from "../base/files/shipped.ts";
import { configSchema } from "./config-schema.ts";
import { scenarioSchema } from "./scenarios/schema.ts";

for (const [name, schema] of Object.entries({ conduct: configSchema, scenario: scenarioSchema })) {
  const document = { $schema: "http://json-schema.org/draft-07/schema#", ...schema };
  writeFileAtomically(shippedFile(`schemas/${name}.schema.json`), `${JSON.stringify(document, null, 2)}\n`);
}
