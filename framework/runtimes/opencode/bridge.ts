import { randomBytes } from "node:crypto";
import { pathToFileURL } from "node:url";
import { shippedFile } from "../../base/files/shipped.ts";
import { type LoopbackServer, serveLoopback } from "../../base/system/loopback.ts";
import { mayChangeAnyFile } from "../../record/tools.ts";
import type { PendingCall } from "../runtime.ts";
import type { Briefing, HarnessOptions, HookRequest, HookResponse } from "./harness-plugin.ts";
import type { Logins } from "./logins.ts";

/** The harness's side of the plugin, for one workspace. */
export interface CallHooks {
  /** The plugin has loaded. */
  loaded(): Briefing;
  /** Returns why the call is refused, if it is. */
  before(call: PendingCall): Promise<string | undefined>;
  /** A call that may have changed any file has ended. */
  after(call: PendingCall): Promise<void>;
}

/** Answers the harness plugin, for each workspace that is in use. */
export class Bridge {
  readonly token = randomBytes(24).toString("hex");
  readonly hooks = new Map<string, CallHooks>();
  /** The model that answered each session, as provider/model. */
  readonly models = new Map<string, string>();
  readonly #logins: Logins;
  #server?: LoopbackServer;

  constructor(logins: Logins) {
    this.#logins = logins;
  }

  /** Starts it, and returns the entry to put under `plugin` in OpenCode's configuration. */
  async start(keepAgentModels: boolean): Promise<[string, HarnessOptions]> {
    this.#server = await serveLoopback<HookRequest>(async (request, response) => {
      response.end(JSON.stringify(await this.#answer(request)));
    });
    return [
      pathToFileURL(shippedFile("dist/runtimes/opencode/harness-plugin.js")).href,
      { url: this.#server.url, token: this.token, keepAgentModels, renewsLogins: this.#logins.renewable },
    ];
  }

  async stop(): Promise<void> {
    await this.#server?.close();
  }

  async #answer(request: HookRequest): Promise<HookResponse> {
    const hooks = request.token === this.token ? this.hooks.get(request.directory) : undefined;
    if (!hooks) throw new Error("no trial is running in that folder");
    if (request.hook === "renewing") return this.#logins.beginRenewal(request.home, request.body);
    if (request.hook === "renewed") {
      // Not awaited: OpenCode saves the login only once it has the provider's answer. The server's end saves it too.
      this.#logins.endRenewal(request.home, request.granted).catch(() => {});
      return {};
    }
    if (request.hook === "answered") {
      this.models.set(request.session, request.model);
      return {};
    }
    if (request.hook === "loaded") return hooks.loaded();
    const { sessionID: session, callID: id, tool, args, asked } = request.call;
    const call = { session, id, tool, input: args ?? {}, asked };
    if (request.hook === "before") return { refusal: await hooks.before(call), watched: mayChangeAnyFile(tool) };
    await hooks.after(call);
    return {};
  }
}
