import { spawn } from "node:child_process";
import type { Socket as Datagrams } from "node:dgram";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import type { AddressInfo, Server } from "node:net";
import { shippedFile } from "../../files/shipped.ts";
import { replyTo } from "./dns.ts";
import { type Gateway, proxyVariables } from "./gateway.ts";
import { addressOf, isLoopback, LOOPBACK } from "./hosts.ts";
import type { WantedSocket } from "./listen-process.ts";

const USUAL_PORTS = [22, 80, 443];
const MOST_NAMES = 250;
const LISTENING = "0A";

/**
 * A cell's network, which has only a loopback. The harness listens on that: as a proxy, on the ports that `network`
 * forwards, and as a name server for programs that use no proxy. An allowed name gets an address on the loopback.
 */
export class PrivateNetwork {
  readonly #pid: number;
  readonly #entering: string[];
  readonly #gateway: Gateway;
  readonly #sockets: (Server | Datagrams)[] = [];
  readonly #addresses = new Map<string, Promise<string>>();
  #ports: number[] = USUAL_PORTS;
  #counted = { refused: 0, unroutable: 0 };

  /** `pid` is a process in it, and `entering` the words that start another there. */
  constructor(pid: number, entering: string[], gateway: Gateway) {
    this.#pid = pid;
    this.#entering = entering;
    this.#gateway = gateway;
  }

  /** Returns the variables that commands need. */
  async open(network: string[]): Promise<Record<string, string>> {
    const entries = network.map(addressOf);
    this.#ports = [...new Set([...USUAL_PORTS, ...entries.flatMap(({ port }) => port ?? [])])];
    const forwarded = entries
      .filter(({ host }) => isLoopback(host))
      .flatMap(({ host, port }) => (port ? [port] : listeningPorts()).map((each) => ({ host, port: each })));
    const own = [
      { host: LOOPBACK, port: 53, udp: true },
      { host: LOOPBACK, port: 0 },
    ];
    const sockets = await this.#listen([...forwarded, ...own]);
    const [names, proxy] = sockets.slice(forwarded.length) as [Datagrams?, Server?];
    if (!names || !proxy) throw new Error("Conduct could not listen on a trial's loopback");
    for (const [index, { host, port }] of forwarded.entries()) this.#relay(sockets[index], host, port);
    proxy.on("connection", (client) => this.#gateway.proxy(client));
    names.on("message", async (query, { port, address }) => {
      const reply = await replyTo(query, (name) => this.#lookUp(name)).catch(() => undefined);
      if (reply && this.#sockets.includes(names)) names.send(reply, port, address, () => {});
    });
    return proxyVariables((proxy.address() as AddressInfo).port);
  }

  takeUnseenRefusals(said: () => string): string[] {
    const before = this.#counted;
    this.#counted = failedConnections(this.#pid);
    const [refused, unroutable] = [
      this.#counted.refused > before.refused,
      this.#counted.unroutable > before.unroutable,
    ];
    const text = refused || unroutable ? said() : "";
    return [...(refused ? this.#machinePortsIn(text) : []), ...(unroutable ? addressesIn(text) : [])];
  }

  close(): void {
    for (const socket of this.#sockets.splice(0)) socket.close();
  }

  /** A port that only the machine serves. A trial may well try one of its own before its server is up. */
  #machinePortsIn(text: string): string[] {
    const lines = text.split("\n").filter((line) => /localhost|127\.0\.0\.1/.test(line));
    const named = new Set(lines.flatMap((line) => line.match(/(?<![\w.])\d+\b(?!\.\d)/g) ?? []).map(Number));
    const own = new Set(socketsOf(this.#pid).flatMap(({ ports }) => ports));
    return listeningPorts().flatMap((port) => (named.has(port) && !own.has(port) ? `${LOOPBACK}:${port}` : []));
  }

  async #lookUp(host: string): Promise<string | undefined> {
    // Programs look up the machine's own name, and mean no connection by it.
    if (!host.includes(".") && !this.#gateway.allows({ host })) return undefined;
    if (!this.#gateway.admits({ host })) return undefined;
    if (!this.#addresses.has(host) && this.#addresses.size < MOST_NAMES)
      this.#addresses.set(host, this.#standInFor(host, `127.77.0.${this.#addresses.size + 1}`));
    return this.#addresses.get(host);
  }

  async #standInFor(host: string, address: string): Promise<string> {
    const servers = await this.#listen(this.#ports.map((port) => ({ host: address, port })));
    for (const [index, port] of this.#ports.entries()) this.#relay(servers[index], host, port);
    return address;
  }

  #relay(server: Server | Datagrams | undefined, host: string, port: number): void {
    (server as Server | undefined)?.on("connection", (client) => this.#gateway.relay(client, host, port));
  }

  async #listen(wanted: WantedSocket[]): Promise<(Server | Datagrams | undefined)[]> {
    const script = shippedFile("dist/base/system/sandbox/listen-process.js");
    const [program = "", ...words] = [...this.#entering, process.execPath, script, JSON.stringify(wanted)];
    const child = spawn(program, words, { cwd: "/", env: {}, stdio: ["ignore", "ignore", "ignore", "ipc"] });
    const sockets: (Server | Datagrams)[] = [];
    child.on("message", (index, handle) => {
      if (typeof index !== "number") return void child.send("end");
      sockets[index] = handle as Server | Datagrams;
      this.#sockets.push(sockets[index]);
      sockets[index].unref();
    });
    await once(child, "exit");
    return sockets;
  }
}

function addressesIn(text: string): string[] {
  const found = text.match(/(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}\b(?!\.\d)/g) ?? [];
  return found.filter((host) => !isLoopback(host) && host !== "0.0.0.0");
}

function failedConnections(pid: number): { refused: number; unroutable: number } {
  const rows = tableOf(`/proc/${pid}/net/snmp`);
  const count = (name: string): number => {
    const row = rows.findIndex((cells) => cells.includes(name));
    return Number(rows[row + 1]?.[rows[row]?.indexOf(name) ?? 0] ?? 0);
  };
  return { refused: count("AttemptFails"), unroutable: count("OutNoRoutes") };
}

function listeningPorts(): number[] {
  return [
    ...new Set(socketsOf(process.pid).flatMap(({ ports: [own = 0], state }) => (state === LISTENING ? own : []))),
  ];
}

/** The TCP sockets of a process's network, each with its own port and its peer's. */
function socketsOf(pid: number): { ports: number[]; state?: string }[] {
  return ["tcp", "tcp6"]
    .flatMap((name) => tableOf(`/proc/${pid}/net/${name}`).slice(1))
    .map(([, own = "", peer = "", state]) => ({
      ports: [own, peer].map((address) => Number.parseInt(address.slice(-4), 16)),
      state,
    }));
}

function tableOf(file: string): string[][] {
  const lines = existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
  return lines.map((line) => line.trim().split(/\s+/));
}
