/** The hosts that a trial may reach, as `HOST`, `*.HOST` or `HOST:PORT`. `true` is any. */
export type Network = string[] | true;

export const HOST_PATTERN = String.raw`^(?:(?:\*\.)?[\w-]+(?:\.[\w-]+)*\.?|\[[\da-fA-F:]+\])(?::[1-9]\d{0,4})?$`;
export const LOOPBACK = "127.0.0.1";

export interface Address {
  host: string;
  /** Absent for any. */
  port?: number;
}

export function addressOf(text: string): Address {
  const [, host = "", port] = /^(.*?)(?::(\d+))?$/.exec(text) ?? [];
  return { host: canonical(host), port: port ? Number(port) : undefined };
}

/** Without a port, whether any port of the host is allowed. */
export function allows(network: Network, { host, port }: Address): boolean {
  const name = canonical(host);
  return network === true || network.map(addressOf).some((entry) => covers(entry, { host: name, port }));
}

/** The entry of `network` that a URL needs, or the text itself where it is no URL. */
export function addressOfUrl(url: string): Address {
  if (!URL.canParse(url)) return { host: url };
  const { hostname, port, protocol } = new URL(url);
  return { host: canonical(hostname), port: Number(port || (/^(?:http|ws):/.test(protocol) ? 80 : 443)) };
}

/** As it would be written under `network`. */
export function entryFor({ host, port }: Address): string {
  const name = host.includes(":") ? `[${host}]` : host;
  const isUsual = port === undefined || ((port === 80 || port === 443) && !isLoopback(host));
  return isUsual ? name : `${name}:${port}`;
}

export function isLoopback(host: string): boolean {
  return /^127\.\d+\.\d+\.\d+$/.test(host);
}

function covers(entry: Address, { host, port }: Address): boolean {
  const isNamed = entry.host.startsWith("*.") ? host.endsWith(entry.host.slice(1)) : entry.host === host;
  return isNamed && (entry.port === undefined || port === undefined || entry.port === port);
}

function canonical(host: string): string {
  const name = host.toLowerCase().replace(/^\[|\]$|\.$/g, "");
  return name === "localhost" || name === "::1" ? LOOPBACK : name;
}
