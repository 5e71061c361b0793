// The overhead benchmark's other side: the same steps on OpenCode with no harness, one after another in one folder.

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { git } from "../../base/files/git.ts";
import { makeScratch } from "../../base/system/scratch.ts";
import { SCRIPTED } from "../models.ts";
import type { BareWorkload } from "../script.ts";
import { emptyModelList, installedMarkers } from "./installation.ts";
import { SCRIPTED_MODELS, ScriptedModel } from "./scripted-model.ts";
import { OpenCodeServer } from "./server.ts";

const { prompt, files, agent, script, writes, trials, standIn }: BareWorkload = JSON.parse(process.argv[2] ?? "");
const scratch = makeScratch();
const scripted = new ScriptedModel();
const [providerID = "", modelID = ""] = standIn?.model.split("/") ?? [SCRIPTED, SCRIPTED_MODELS.plain];
const server = new OpenCodeServer({
  home: join(scratch.folder, "home"),
  config: { provider: standIn?.provider ?? (await scripted.start()), enabled_providers: [providerID] },
  environment: {
    PATH: process.env.PATH,
    // As in a trial: only a real provider needs the list of models, and the default plugins, which handle logins.
    ...(standIn
      ? { OPENCODE_DISABLE_DEFAULT_PLUGINS: undefined }
      : { OPENCODE_MODELS_PATH: emptyModelList(scratch.folder) }),
  },
});
const folder = join(scratch.folder, "workspace");
cpSync(files, folder, { recursive: true });
for (const [path, text] of Object.entries(installedMarkers()))
  writeFileAtomically(join(folder, ".opencode", path), text);
await git(folder, ["init", "--quiet"]);

const client = await server.client(folder);
for (let trial = 0; trial < trials; trial++) {
  const { data: session } = await client.session.create({ title: "trial" }, { throwOnError: true });
  scripted.load(session.id, script);
  const model = { providerID, modelID };
  const parts = [{ type: "text" as const, text: prompt }];
  await client.session.prompt({ sessionID: session.id, agent, model, parts }, { throwOnError: true });
  // This throws if the steps were not played.
  rmSync(join(folder, writes));
}
await Promise.all([server.stop(), scripted.stop()]);
scratch.remove();
