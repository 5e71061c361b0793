// The sandbox on macOS: Seatbelt, with the profile of @anthropic-ai/sandbox-runtime.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { wrapCommandWithSandboxMacOS } from "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js";
import { joinWords } from "../../text/escape.ts";
import type { Cell, Mechanism, WayOut } from "./cell.ts";
import { proxyVariables } from "./gateway.ts";
import { LOOPBACK } from "./hosts.ts";

const DEVICES = ["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/dtracehelper", "/dev/autofs_nowait"];

export const seatbelt: Mechanism = {
  cell,
  // One Seatbelt profile cannot be applied inside another.
  around: () => [],
  close(): void {},
};

async function cell(wayOut?: WayOut): Promise<Cell> {
  const gateway = wayOut?.gateway;
  const server = gateway && createServer((client) => gateway.proxy(client));
  if (server) await once(server.listen(0, LOOPBACK), "listening");
  return {
    variables: server ? { ...proxyVariables((server.address() as AddressInfo).port), NODE_USE_ENV_PROXY: "1" } : {},
    confinement(role, { hidden, readable, writable }): string {
      const wrapped = wrapCommandWithSandboxMacOS({
        // The library sets TMPDIR to a folder that all its users share.
        command: `export TMPDIR=${joinWords([`${writable}/tmp`])}; exec "$@"`,
        binShell: "/bin/sh",
        needsNetworkRestriction: role === "command" && wayOut !== undefined,
        // It opens all of the loopback or none, and a trial must reach its own servers.
        allowLocalBinding: gateway !== undefined,
        allowUnixSockets: [writable],
        readConfig: { denyOnly: hidden, allowWithinDeny: [...readable, writable] },
        writeConfig: { allowOnly: [writable, ...DEVICES], denyWithinAllow: [] },
        allowPty: true,
        allowGitConfig: true,
      });
      return `/usr/bin/${wrapped} sandbox`;
    },
    takeUnseenRefusals: () => [],
    isAlive: () => true,
    close: () => server?.close(),
  };
}
