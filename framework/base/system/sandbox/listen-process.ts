// Runs in a cell's network. It opens sockets there, hands them to the harness, and ends.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";

export interface WantedSocket {
  host: string;
  port: number;
  udp?: boolean;
}

const wanted: WantedSocket[] = JSON.parse(process.argv[2] ?? "[]");
for (const [index, { host, port, udp }] of wanted.entries()) {
  const socket = udp ? createSocket("udp4").bind(port, host) : createServer().listen(port, host);
  // One of the trial's own servers may have the port.
  if (await once(socket, "listening").catch(() => false))
    await new Promise((sent) => process.send?.(index, socket, {}, sent));
}
process.once("message", () => process.exit()).send?.("done");
