// The user's variables that a trial gets. Any other may hold a secret, whatever its name.

/** These list folders, which must not lead into the user's checkout. */
export const SEARCH_PATHS = [
  "PATH",
  "VIRTUAL_ENV",
  "CONDA_PREFIX",
  "UV_PROJECT_ENVIRONMENT",
  "PYTHONPATH",
  "NODE_PATH",
];
export const CERTIFICATES = [
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "NIX_SSL_CERT_FILE",
  "NODE_EXTRA_CA_CERTS",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
  "PIP_CERT",
  "GIT_SSL_CAINFO",
];
const TERMINAL = ["USER", "LOGNAME", "LANG", "LANGUAGE", "TZ", "TERM", "NO_COLOR", "CI"];
const TOOL_VERSIONS = ["RUSTUP_TOOLCHAIN", "PYENV_VERSION", "RBENV_VERSION", "GOTOOLCHAIN", "DEVELOPER_DIR", "SDKROOT"];
/** A trial has values of its own for these. */
const REPLACED = ["HOME", "TMPDIR", "SHELL", "PWD"];
const LISTED = new Set([...SEARCH_PATHS, ...CERTIFICATES, ...TERMINAL, ...TOOL_VERSIONS, ...REPLACED]);
const LOCALE_OR_PROXY = /^LC_(?:ALL|CTYPE|COLLATE|MESSAGES|NUMERIC|TIME)$|^(?:https?|no)_proxy$/i;

/** In an empty home, each of these tools would look for a newer version of itself, and that would count as a refused connection. */
export const NO_UPDATE_CHECKS = {
  npm_config_update_notifier: "false",
  NO_UPDATE_NOTIFIER: "1",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
};

export function isListedVariable(name: string): boolean {
  return LISTED.has(name) || LOCALE_OR_PROXY.test(name);
}

/** The listed variables that the user has, and those in `more`. */
export function usersVariables(more: string[] = []): Record<string, string> {
  const isPassed = (name: string): boolean =>
    more.includes(name) || (isListedVariable(name) && !REPLACED.includes(name));
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value = ""]) => (isPassed(name) ? [[name, value]] : [])),
  );
}
