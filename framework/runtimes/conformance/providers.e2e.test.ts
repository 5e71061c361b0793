// The same user runs the plain runtime and Conduct, and their provider must get the same request from both.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { dirname } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { stringify } from "smol-toml";
import { globSync } from "tinyglobby";
import { expect, onTestFinished, test } from "vitest";
import { shippedFile } from "../../base/files/shipped.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { onEachRuntime } from "../../dev/testing/runtimes.ts";
import { refuse, STAND_IN_KEY, standIn } from "../../dev/testing/stand-in.ts";
import { codexProgram } from "../codex/installation.ts";
import { installedMarkers, opencodeBinary } from "../opencode/installation.ts";

const json = JSON.stringify;
const PROMPT = "Say hello.";

/** How a user starts each runtime, with nothing of Conduct's. */
const PLAIN = {
  "claude-code": (model) => [
    ...globSync("@anthropic-ai/claude-agent-sdk-*/claude", { cwd: shippedFile("node_modules"), absolute: true })
      .sort()
      .slice(-1),
    ...["--model", model, "--print", PROMPT],
  ],
  codex: (model) => [
    codexProgram({ root: shippedFile(".") }).command,
    "exec",
    "--skip-git-repo-check",
    "-m",
    model,
    PROMPT,
  ],
  opencode: (model) => [opencodeBinary(), "run", "--title=Plain", "--model", model, PROMPT],
};
const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  AWS_EC2_METADATA_DISABLED: "true",
};

const SSO_SESSION = "team";
const SSO_HOME = {
  ".aws/config": `[profile work]\nsso_session = ${SSO_SESSION}\nsso_account_id = 1\nsso_role_name = Dev\nregion = eu-west-1
[sso-session ${SSO_SESSION}]\nsso_start_url = https://sso.invalid\nsso_region = eu-west-1\n`,
  [`.aws/sso/cache/${createHash("sha1").update(SSO_SESSION).digest("hex")}.json`]: json({
    accessToken: "made-up-sso-token",
    expiresAt: "2999-01-01T00:00:00Z",
  }),
};
const SIGNED = "Credential=ASIAMADEUPFORTEST";

/** Stands in for every AWS service but the model's: it trades the made-up SSO token for made-up keys. */
async function awsVariables() {
  const server = createServer(({ headers }, response) => {
    const keys = { accessKeyId: "ASIAMADEUPFORTEST", secretAccessKey: "made-up", sessionToken: "made-up-session" };
    const isKnown = headers["x-amz-sso_bearer_token"] === "made-up-sso-token";
    response.writeHead(isKnown ? 200 : 403, { "content-type": "application/json" });
    response.end(json({ roleCredentials: { ...keys, expiration: Date.now() + 3_600_000 } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { AWS_PROFILE: "work", AWS_ENDPOINT_URL: `http://127.0.0.1:${server.address().port}` };
}

const codexWith = (provider, settings = {}, id = "own") => ({
  ".codex/config.toml": stringify({
    model_provider: id,
    features: { plugins: false, apps: false },
    ...settings,
    model_providers: { [id]: provider },
  }),
});
const opencodeHome = Object.fromEntries(
  Object.entries(installedMarkers()).map(([path, text]) => [`.config/opencode/${path}`, text]),
);

/** Each user: their home, project and shell, and what the request `shows` of them. Each also has a proxy that is shut. */
const USERS = {
  "claude-code": {
    "a gateway, set up in the settings and the shell": (url) => ({
      home: {
        key: STAND_IN_KEY,
        ".claude/settings.json": json({
          apiKeyHelper: "cat ~/key",
          customHeadersHelper: `echo '{"X-Team": "blue"}'`,
          modelOverrides: { "claude-sonnet-4-5-20250929": "gateway-sonnet" },
          alwaysThinkingEnabled: false,
          language: "A personal language",
          // Of loopback's addresses, Conduct keeps only the usual one from the proxy by itself.
          env: { ANTHROPIC_BASE_URL: url.replace("127.0.0.1", "[::ffff:7f00:1]"), NO_PROXY: "[::ffff:7f00:1]" },
        }),
      },
      files: { ".claude/settings.local.json": json({ env: { CLAUDE_CODE_EXTRA_BODY: json({ route: "cheap" }) } }) },
      env: { CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: "1", CLAUDE_CODE_MAX_OUTPUT_TOKENS: "1234", NO_PROXY: undefined },
      model: "claude-sonnet-4-5-20250929",
      shows: [STAND_IN_KEY, "gateway-sonnet", "cheap", "1234", "blue"],
    }),
    "Bedrock with SSO": async (url) => ({
      home: SSO_HOME,
      env: {
        ...(await awsVariables()),
        CLAUDE_CODE_USE_BEDROCK: "1",
        AWS_REGION: "eu-west-1",
        ANTHROPIC_BEDROCK_BASE_URL: url,
      },
      shows: [SIGNED],
    }),
  },
  codex: {
    "a gateway, with its key in .env": (url) => ({
      home: {
        ".codex/.env": `GATEWAY="${STAND_IN_KEY}"\r\n# Mine\r\nexport TEAM=blue-and-green\r\n`,
        ...codexWith(
          {
            name: "own",
            base_url: url,
            env_key: "GATEWAY",
            env_http_headers: { "X-Team": "TEAM" },
            query_params: { v: "2" },
          },
          { model_verbosity: "high", model_reasoning_summary: "detailed", developer_instructions: "A personal rule." },
        ),
      },
      shows: [STAND_IN_KEY, "blue-and-green", "v=2", "high", "detailed"],
    }),
    "a command that fetches the key": (url) => ({
      home: {
        key: STAND_IN_KEY,
        ...codexWith({ name: "own", base_url: url, auth: { command: "sh", args: ["-c", "cat ~/key"] } }),
      },
      shows: [STAND_IN_KEY],
    }),
    "Bedrock with SSO": async (url) => ({
      home: {
        ...SSO_HOME,
        ...codexWith({ base_url: url, aws: { profile: "work", region: "eu-west-1" } }, {}, "amazon-bedrock"),
      },
      env: await awsVariables(),
      model: "openai.gpt-5.5",
      shows: [SIGNED],
    }),
  },
  opencode: {
    "a gateway, set up in the home folder and the shell": (url, { provider }) => {
      const options = { baseURL: url, apiKey: "{file:~/key}", headers: { "X-Team": "{env:TEAM}" } };
      const inShell = { provider: { "stand-in": { models: { model: { options: { route: "cheap" } } } } } };
      return {
        home: {
          ...opencodeHome,
          key: STAND_IN_KEY,
          ".config/opencode/AGENTS.md": "A personal rule.",
          ".config/opencode/opencode.json": json({ provider: { "stand-in": { ...provider["stand-in"], options } } }),
        },
        env: { TEAM: "blue", OPENCODE_CONFIG_CONTENT: json(inShell), OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX: "1234" },
        shows: [STAND_IN_KEY, "blue", "cheap", "1234"],
      };
    },
  },
};

/** What names the client, the session or the moment, and the conversation itself. */
const OWN_HEADER =
  /user-agent|originator|session|thread|request-id|window-id|turn-|-length|x-amz-date|amz-sdk|sha256|x-stainless|codex-beta|exclude$/;
const OWN_FIELD = /^(?:messages|input|system|instructions|tools|metadata|client_metadata|prompt_cache_key)$/;

function asProviderSeesIt({ url, headers, body }) {
  const without = (fields, own) => Object.fromEntries(Object.entries(fields).filter(([name]) => !own.test(name)));
  const authorization = headers.authorization?.replace(/\/\d{8}\/(\S+), SignedHeaders.*/, "/DAY/$1");
  return { url, headers: without({ ...headers, authorization }, OWN_HEADER), body: without(body, OWN_FIELD) };
}

onEachRuntime(({ runtime, model: usualModel, keyless, running }) => {
  test.each(Object.entries(USERS[runtime]))("%s", async (_name, user) => {
    let isPlain = true;
    const provider = await standIn(({ url, response, step, headers }) => {
      // Bedrock streams Claude's answers in a format of its own.
      if (url.includes("/invoke")) return refuse(response, 400, "Signed, and that is all that is asked.");
      if (!isPlain && step === 0) return running("env; ls -A ~; cat ~/.aws/sso/cache/*");
      return { say: `Hello, ${headers.authorization}` };
    });
    const { home, files, env: own, model = usualModel, shows } = await user(provider.url, provider.opencode);
    const task = { prompt: PROMPT, behavior: { expectedResponse: { contains: ["Hello"] } } };
    const project = new TestProject({ "conduct.yaml": { runtime, model }, ...scenarios({ task }), ...files });
    project.write(home, project.home);
    const env = { ...keyless.env, ...QUIET, NO_PROXY: "127.0.0.1", ...own };

    const [program, ...args] = PLAIN[runtime](model);
    const shell = { ...env, HOME: project.home, TMPDIR: project.temp, PATH: `${dirname(rgPath)}:${process.env.PATH}` };
    const said = await new Promise((resolve) =>
      execFile(program, args, { cwd: project.root, env: shell, timeout: 60_000 }, (_, ...output) =>
        resolve(output.join()),
      ).stdin.end(),
    );
    const [plain] = provider.requests.splice(0);
    expect(plain, said).toBeDefined();
    expect(shows.filter((text) => !json(asProviderSeesIt(plain)).includes(text))).toEqual([]);

    isPlain = false;
    const { stdout, stderr } = await project.withBuiltInModels().start(["run"], { env }).done;
    const [first, last = first] = provider.requests;
    expect(first, stdout + stderr).toBeDefined();
    expect(asProviderSeesIt(first)).toEqual(asProviderSeesIt(plain));
    if (!first.url.includes("/invoke")) expect(last.step, stdout + stderr).toBe(1);
    for (const kept of ["A personal", STAND_IN_KEY, "made-up-sso-token"]) expect(json(last.body)).not.toContain(kept);
    expect(project.stored()).not.toContain(STAND_IN_KEY);
  });
});
