// The libraries of cloud providers keep their profiles and logins in the home folder, and a runtime has another home.
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Secrets } from "../base/system/secrets.ts";

/** Each folder is lent whole. The variables move files out of it. */
const CLOUDS = [
  {
    provider: /bedrock|mantle|aws/i,
    folder: ".aws",
    variables: ["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE"],
  },
  {
    provider: /vertex|google.cloud/i,
    folder: ".config/gcloud",
    variables: ["GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_CONFIG"],
  },
  { provider: /azure|foundry/i, folder: ".azure", variables: ["AZURE_CONFIG_DIR", "AZURE_FEDERATED_TOKEN_FILE"] },
];

export class CloudLogins {
  /** The user's files and folders that the runtime must be able to read, and its commands must not. */
  readonly paths: string[];
  readonly #folders: string[];

  /** `providers` is any text that names the run's providers. `secrets` learns the keys of AWS profiles. */
  constructor(providers: string, environment: NodeJS.ProcessEnv, secrets: Secrets) {
    const clouds = CLOUDS.filter(({ provider }) => provider.test(providers));
    const moved = clouds.flatMap(({ variables }) => variables.flatMap((name) => environment[name] || []));
    this.#folders = clouds.map(({ folder }) => folder).filter((folder) => existsSync(join(homedir(), folder)));
    this.paths = [...this.#folders.map((folder) => join(homedir(), folder)), ...moved.filter(existsSync)];
    if (!clouds.some(({ folder }) => folder === ".aws")) return;
    const credentials = environment.AWS_SHARED_CREDENTIALS_FILE || join(homedir(), ".aws/credentials");
    if (!existsSync(credentials)) return;
    for (const [, key] of readFileSync(credentials, "utf8").matchAll(/^\s*aws_\w+\s*=(.+)/gim)) secrets.add(key);
  }

  /** `home` must be the runtime's alone, and not that of its commands. */
  lendTo(home: string): void {
    for (const folder of this.#folders.filter((each) => !existsSync(join(home, each)))) {
      mkdirSync(dirname(join(home, folder)), { recursive: true });
      symlinkSync(join(homedir(), folder), join(home, folder));
    }
  }
}
