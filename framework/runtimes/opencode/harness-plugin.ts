// Runs inside OpenCode. It holds no policy: it lets the harness see each call before it runs, and refuse it.

export interface HarnessOptions {
  url: string;
  token: string;
  /** Whether agents and commands keep the `model` in their own front matter. */
  keepAgentModels: boolean;
  /** Whether some login has a refresh token. */
  renewsLogins: boolean;
}

export interface HookedCall {
  sessionID: string;
  callID: string;
  tool: string;
  args: Record<string, unknown>;
  /** The arguments before any plugin of the project's had seen them. */
  asked?: Record<string, unknown>;
}

export type HookRequest = { token: string; directory: string } & (
  | { hook: "loaded" }
  | { hook: "answered"; session: string; model: string }
  | { hook: "before" | "after"; call: HookedCall }
  | { hook: "renewing"; home: string; body: string }
  | { hook: "renewed"; home: string; granted: boolean }
);

/** What to do with a request that may renew a login. With nothing set, it is some other request. */
export interface LoginRenewal {
  /** The login was renewed elsewhere, and this stands for the provider's answer. */
  answer?: object;
  /** It is this server's turn: send this body, and say how it went. */
  body?: string;
}

/** A trial is offered its `own` folder for temporary work, in place of the one that a server's sessions share. */
export interface TempFolders {
  shared: string;
  own: string;
}

/** What the plugin is told of its workspace. */
export interface Briefing {
  /** The launchers of its commands and of its MCP servers, and the variable that tells them what else to keep. */
  launchers?: { shell: string; helper: string; keep: string };
  leftOutServers?: string[];
  fakedServers?: Record<string, string>;
  temp?: TempFolders;
}

export interface HookResponse extends LoginRenewal, Briefing {
  refusal?: string;
  /** The harness wants to hear of this call's end. */
  watched?: boolean;
}

/** What the plugin changes in OpenCode's configuration. */
interface Configuration {
  shell?: string;
  agent?: Record<string, { model?: string } | undefined>;
  command?: Record<string, { model?: string } | undefined>;
  mcp?: Record<string, { enabled?: boolean; command?: string[]; environment?: Record<string, string> }>;
}

interface ModelRequest {
  sessionID: string;
  model: { providerID: string; api: { id: string } };
}

type CallPlace = Omit<HookedCall, "args">;

const plainFetch = globalThis.fetch;
const LONGEST_RENEWAL = 20_000;
let watchingRenewals = false;

/** OpenCode has no hook for renewing a login, so its requests are watched for one that spends a refresh token. */
function watchRenewals(ask: (request: object) => Promise<HookResponse>): void {
  if (watchingRenewals) return;
  watchingRenewals = true;
  const home = process.env.HOME;
  const watched = async (input: Parameters<typeof fetch>[0], init?: RequestInit): Promise<Response> => {
    const sent = typeof init?.body === "string" || init?.body instanceof URLSearchParams ? String(init.body) : "";
    if (sent.length > LONGEST_RENEWAL || !/refresh/i.test(sent)) return plainFetch(input, init);
    const { answer, body } = await ask({ hook: "renewing", home, body: sent });
    if (answer) return Response.json(answer);
    if (!body) return plainFetch(input, init);
    let granted = false;
    try {
      const response = await plainFetch(input, {
        ...init,
        body: typeof init?.body === "string" ? body : new URLSearchParams(body),
      });
      granted = response.ok;
      return response;
    } finally {
      await ask({ hook: "renewed", home, granted });
    }
  };
  globalThis.fetch = Object.assign(watched, plainFetch);
}

const NAMED_MODEL = /"model(?:Version)?"\s*:\s*"([^"\\]+)"/;
/** By session, what to tell of the model that first answers it. */
const awaitingModel = new Map<string, (model?: string) => Promise<unknown>>();
let watchingAnswers = false;

/** OpenCode records the model that it asked for, so the one that answered is read from the provider's stream. */
function watchAnswers(): void {
  if (watchingAnswers) return;
  watchingAnswers = true;
  const inner = globalThis.fetch;
  const watched = async (input: Parameters<typeof fetch>[0], init?: RequestInit): Promise<Response> => {
    const response = await inner(input, init);
    const headers = new Headers(init?.headers);
    const session = headers.get("x-session-affinity") ?? headers.get("x-opencode-session") ?? "";
    const tell = awaitingModel.get(session);
    if (!tell || !response.ok || !response.body) return response;
    const decoder = new TextDecoder();
    let text = "";
    const reader = new TransformStream<Uint8Array, Uint8Array>({
      async transform(chunk: Uint8Array, stream: TransformStreamDefaultController<Uint8Array>): Promise<void> {
        // The name may be split between two chunks.
        text = text.slice(-200) + decoder.decode(chunk, { stream: true });
        const model = NAMED_MODEL.exec(text)?.[1];
        if (model && awaitingModel.delete(session)) await tell(model);
        stream.enqueue(chunk);
      },
      async flush(): Promise<void> {
        if (awaitingModel.delete(session)) await tell();
      },
    });
    return new Response(response.body.pipeThrough(reader), response);
  };
  globalThis.fetch = Object.assign(watched, inner);
}

async function server(
  { directory }: { directory: string },
  { url, token, keepAgentModels, renewsLogins }: HarnessOptions,
): Promise<object> {
  const ask = async (request: object): Promise<HookResponse> => {
    const response = await plainFetch(url, { method: "POST", body: JSON.stringify({ token, directory, ...request }) });
    if (!response.ok) throw new Error(`Conduct's harness did not answer: ${await response.text()}`);
    return (await response.json()) as HookResponse;
  };
  if (renewsLogins) watchRenewals(ask);
  const { launchers, leftOutServers = [], fakedServers = {}, temp } = await ask({ hook: "loaded" });
  const askedSessions = new Set<string>();
  const watchedCalls = new Set<HookedCall>();
  const end = async (hasEnded: (call: HookedCall) => boolean): Promise<void> => {
    for (const call of [...watchedCalls].filter(hasEnded))
      if (watchedCalls.delete(call)) await ask({ hook: "after", call });
  };
  return {
    async config(config: Configuration): Promise<void> {
      const { agent, command, mcp = {} } = config;
      if (launchers) config.shell = launchers.shell;
      for (const [name, each] of Object.entries(mcp)) {
        if (leftOutServers.includes(name)) each.enabled = false;
        if (!launchers || !each.command || each.command[0] === launchers.helper) continue;
        each.command = [launchers.helper, ...each.command];
        each.environment = { ...each.environment, [launchers.keep]: Object.keys(each.environment ?? {}).join(" ") };
      }
      for (const [name, url] of Object.entries(fakedServers))
        config.mcp = Object.assign(mcp, { [name]: { type: "remote", url, oauth: false } });
      if (keepAgentModels) return;
      for (const each of [...Object.values(agent ?? {}), ...Object.values(command ?? {})]) delete each?.model;
    },
    async "shell.env"(_input: unknown, { env }: { env: Record<string, string | undefined> }): Promise<void> {
      // It holds what the project's own plugins have added.
      if (launchers) env[launchers.keep] = Object.keys(env).join(" ");
    },
    // The folder stays the same for all the trials of a workspace, as does the working folder that the prompt names.
    async "tool.definition"({ toolID }: { toolID: string }, tool: { description: string }): Promise<void> {
      if (toolID === "bash" && temp) tool.description = tool.description.split(temp.shared).join(temp.own);
    },
    async "tool.execute.before"(place: CallPlace, { args, asked }: Pick<HookedCall, "args" | "asked">): Promise<void> {
      const call = { ...place, args, asked };
      const { refusal, watched } = await ask({ hook: "before", call });
      if (refusal) throw new Error(refusal);
      if (watched) watchedCalls.add(call);
    },
    "tool.execute.after": ({ sessionID, callID }: CallPlace): Promise<void> =>
      end((call) => call.sessionID === sessionID && call.callID === callID),
    // A tool that throws gets no after-hook. It has ended by the time its session asks the model again.
    async "chat.params"({ sessionID, model }: ModelRequest): Promise<void> {
      await end((call) => call.sessionID === sessionID);
      if (model.providerID === "scripted" || askedSessions.has(sessionID)) return;
      askedSessions.add(sessionID);
      watchAnswers();
      awaitingModel.set(sessionID, (name = model.api.id) =>
        ask({ hook: "answered", session: sessionID, model: `${model.providerID}/${name}` }),
      );
    },
  };
}

export default { id: "conduct-harness", server };
