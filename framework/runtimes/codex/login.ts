import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseJsonc } from "../../base/input/jsonc.ts";
import { InputError } from "../../base/input/problem.ts";
import { MEGABYTE, readTextFile } from "../../base/input/text-file.ts";
import type { Secrets } from "../../base/system/secrets.ts";
import { objectOf, textOf } from "../transcripts/json.ts";
import { usersCodexHome, usersSettings, usersVariables } from "./home.ts";

/** As `account/login/start` takes it. */
export type Login =
  { type: "apiKey"; apiKey: string } | { type: "chatgptAuthTokens"; accessToken: string; chatgptAccountId?: string };

/**
 * The user's key or login, read anew each time. A subscription's refresh token works once, so Codex is given only the
 * access token: a trial can then never spend the user's.
 */
export function usersLogin(secrets: Secrets): Login | undefined {
  const file = join(usersCodexHome(), "auth.json");
  const stored = existsSync(file) ? parseJsonc(readTextFile(file, MEGABYTE), file) : {};
  const tokens = objectOf(stored.tokens);
  const { CODEX_API_KEY, OPENAI_API_KEY } = usersVariables();
  const accessToken = CODEX_API_KEY || stored.auth_mode === "apikey" ? undefined : textOf(tokens.access_token);
  const apiKey = CODEX_API_KEY || textOf(stored.OPENAI_API_KEY) || OPENAI_API_KEY;
  for (const secret of [apiKey, tokens.access_token, tokens.refresh_token, tokens.id_token])
    secrets.add(textOf(secret));
  if (accessToken) return { type: "chatgptAuthTokens", accessToken, chatgptAccountId: textOf(tokens.account_id) };
  return apiKey ? { type: "apiKey", apiKey } : undefined;
}

export function missingLogin(): InputError {
  const inKeyring = ["keyring", "auto"].includes(`${usersSettings().cli_auth_credentials_store}`);
  return new InputError(
    inKeyring
      ? "Codex keeps your login in the system's keyring, which Conduct cannot read. Set OPENAI_API_KEY, or save a login to a file with: codex -c cli_auth_credentials_store=file login"
      : "Codex has no key or login that Conduct can read. Set OPENAI_API_KEY, or run: codex login",
  );
}
