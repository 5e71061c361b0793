// The user's own logins and providers, against stand-ins on loopback.
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import { text } from "node:stream/consumers";
import { globSync } from "tinyglobby";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { refuse, STAND_IN_MODEL, standIn } from "../../dev/testing/stand-in.ts";

const AUTH = ".local/share/opencode/auth.json";
const task = { prompt: "Say hello.", behavior: { expectedResponse: { contains: ["Hello"] } } };
const projectWith = (config, home = {}) => {
  const project = new TestProject({ "conduct.yaml": config, ...scenarios({ task }) });
  const inHome = ([path, content]) => [relative(project.root, join(project.home, path)), content];
  return project.write(Object.fromEntries(Object.entries(home).map(inHome)));
};
const stored = (project) =>
  globSync(".conduct/**", { cwd: project.root, dot: true, absolute: true })
    .map((file) => readFileSync(file, "latin1"))
    .join("\n");

/** An OAuth endpoint that takes each refresh token once. */
async function tokenEndpoint() {
  const spent = [];
  const server = createServer(async (request, response) => {
    const token = new URLSearchParams(await text(request)).get("refresh_token");
    response.statusCode = spent.includes(token) ? 400 : 200;
    spent.push(token);
    response.end(
      JSON.stringify({ access_token: "renewed-access", refresh_token: "renewed-refresh", expires_in: 3600 }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, spent };
}

/** Renews a login by the same steps as OpenCode's own plugins, whose addresses are fixed. */
const loginPlugin = (url) => `export default { id: "login", server: async ({ client }) => ({ auth: {
  provider: "stand-in", methods: [],
  loader: async (read) => ({ async fetch(input, init) {
    let login = await read();
    if (login.expires < Date.now()) {
      const body = new URLSearchParams({ grant_type: "refresh_token", refresh_token: login.refresh }).toString();
      const response = await fetch("${url}", { method: "POST", body });
      if (!response.ok) throw new Error("Token refresh failed");
      const { access_token: access, refresh_token: refresh, expires_in } = await response.json();
      login = { type: "oauth", access, refresh, expires: Math.round(Date.now() + expires_in * 1000) };
      await client.auth.set({ path: { id: "stand-in" }, body: login });
    }
    return fetch(input, { ...init, headers: { "content-type": "application/json", authorization: login.access } });
  } }),
} }) };`;

test("an expired login is renewed once by two runs at a time, and ends up in the user's auth.json", async () => {
  const endpoint = await tokenEndpoint();
  const model = await standIn(({ headers }) => ({ say: `Hello, ${headers.authorization}` }));
  const other = { type: "api", key: "sk-of-another-provider" };
  const expired = { type: "oauth", access: "expired-access", refresh: "first/refresh+token", expires: 0 };
  const project = projectWith(
    { opencode: { ...model.opencode, plugin: ["./login/plugin.js"] } },
    { [AUTH]: JSON.stringify({ other, "stand-in": expired }) },
  ).write({ "login/plugin.js": loginPlugin(endpoint.url) });

  const runs = await Promise.all([1, 2].map(() => project.conduct("run", "--model", STAND_IN_MODEL, "--repeat=2")));
  expect(runs.map(({ code }) => code)).toEqual([0, 0]);
  expect(endpoint.spent).toEqual([expired.refresh]);
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual(Array(4).fill("renewed-access"));
  const file = join(project.home, AUTH);
  expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({ other, "stand-in": { refresh: "renewed-refresh" } });
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(stored(project)).not.toContain("renewed-access");
});

test("a provider of the global configuration works, with its key in a file, and the rest of that stays out", async () => {
  const model = await standIn(({ headers }) => ({ say: `Hello, ${headers.authorization}` }));
  const provider = {
    ...model.opencode.provider["stand-in"],
    options: { baseURL: model.url, apiKey: "{file:~/keys/one}" },
  };
  const project = projectWith(
    {},
    {
      "keys/one": "sk-kept-in-a-file\n",
      ".config/opencode/AGENTS.md": "A personal rule.",
      ".config/opencode/mine.md": "A personal rule.",
      ".config/opencode/opencode.jsonc": `// Mine\n${JSON.stringify({ provider: { "stand-in": provider }, instructions: ["~/.config/opencode/mine.md"] })}`,
    },
  ).write({ "opencode.json": JSON.stringify({ provider: { unused: { options: { apiKey: "{file:~/keys/two}" } } } }) });
  expect((await project.trials("--model", STAND_IN_MODEL)).task.outcome).toBe("pass");
  expect(model.requests[0].headers.authorization).toBe("Bearer sk-kept-in-a-file");
  expect(model.requests[0].system).not.toContain("A personal rule.");
  expect(stored(project)).not.toContain("sk-kept-in-a-file");
});

test("an AWS profile signs the requests, although the home folder is replaced", async () => {
  const model = await standIn(({ response }) => refuse(response, 403, "Signed, and that is all that is asked."));
  const project = projectWith(
    {
      runtimes: {
        opencode: { baseURL: model.url, settings: { provider: { "amazon-bedrock": { models: { m: {} } } } } },
      },
    },
    { ".aws/credentials": "[team]\naws_access_key_id = AKIAMADEUPFORTEST\naws_secret_access_key = made-up-secret\n" },
  ).withBuiltInModels();
  const env = { AWS_PROFILE: "team", AWS_REGION: "eu-west-1", AWS_EC2_METADATA_DISABLED: "true" };
  await project.start(["run", "--model", "amazon-bedrock/m"], { env }).done;
  expect(model.requests[0].headers.authorization).toMatch(/Credential=AKIAMADEUPFORTEST\/\d+\/eu-west-1/);
});

test("a model newer than OpenCode's list is refused with a declaration that makes it work", async () => {
  const model = await standIn(() => ({ say: "Hello" }));
  const config = { runtimes: { opencode: { baseURL: model.url } } };
  const project = projectWith(config).withBuiltInModels();
  const run = () =>
    project.start(["run", "--model", "anthropic/claude-next"], { env: { ANTHROPIC_API_KEY: "sk-made-up" } }).done;
  const { code, stderr } = await run();
  expect(code).toBe(2);
  project.write({ "conduct.yaml": { ...config, ...parse(/conduct\.yaml: (opencode:.*)/.exec(stderr)[1]) } });
  expect((await run()).code).toBe(0);
  expect(model.requests[0].model).toBe("claude-next");
});
