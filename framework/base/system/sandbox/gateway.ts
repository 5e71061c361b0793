import type { Server } from "node:http";
import { connect, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { type Address, allows, entryFor, isLoopback, type Network } from "./hosts.ts";

/** A confined trial's one way out. It lets through the connections that `network` names, and notes the others. */
export class Gateway {
  /** While `setup` runs, every host is allowed. */
  isOpen = false;
  /** As entries of `network`. */
  readonly refused = new Set<string>();
  readonly #network: Network;
  readonly #sockets = new Set<Socket>();
  #proxy?: Promise<Server>;

  constructor(network: Network) {
    this.#network = network;
  }

  allows(address: Address): boolean {
    return allows(this.isOpen || this.#network, address);
  }

  /** The same, for a connection that is being tried. */
  admits(address: Address): boolean {
    if (this.allows(address)) return true;
    this.refused.add(entryFor(address));
    return false;
  }

  /** Serves a client that was given `HTTP_PROXY`. */
  async proxy(client: Socket): Promise<void> {
    this.#hold(client);
    this.#proxy ??= this.#makeProxy();
    (await this.#proxy).emit("connection", client);
  }

  /** Serves a client that takes this for the host itself. */
  async relay(client: Socket, host: string, port: number): Promise<void> {
    this.#hold(client);
    const server = this.admits({ host, port }) ? await dial(host, port).catch(() => undefined) : undefined;
    if (server) pipeline(client, this.#hold(server), client, () => {});
    else client.resetAndDestroy();
  }

  disconnect(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  #hold(socket: Socket): Socket {
    this.#sockets.add(socket);
    socket.allowHalfOpen = true;
    return socket.on("error", () => {}).on("close", () => this.#sockets.delete(socket));
  }

  /** Loaded on demand, since it is large and most trials connect to nothing. */
  async #makeProxy(): Promise<Server> {
    const { createHttpProxyServer } = await import("@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js");
    const { resolveParentProxy } = await import("@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js");
    return createHttpProxyServer({
      filter: (port, host) => this.admits({ host, port }),
      parentProxy: resolveParentProxy(),
    });
  }
}

/** The variables that send a program's connections to a gateway on this port of the loopback. */
export function proxyVariables(port: number): Record<string, string> {
  const [url, direct] = [`http://127.0.0.1:${port}`, "localhost,127.0.0.1,::1,0.0.0.0"];
  return { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: direct, http_proxy: url, https_proxy: url, no_proxy: direct };
}

/** Through the user's own proxy, if they have one. */
async function dial(host: string, port: number): Promise<Socket> {
  if (isLoopback(host)) return connect({ host: host === "127.0.0.1" ? "localhost" : host, port });
  const proxies = await import("@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js");
  const parent = proxies.resolveParentProxy();
  const isProxied = parent && !proxies.shouldBypassParentProxy(parent, host);
  const url = isProxied && proxies.selectParentProxyUrl(parent, { isHttps: port !== 80 });
  return url ? proxies.connectViaParentProxy(url, host, port) : connect({ host, port });
}
