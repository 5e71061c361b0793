import { expect, test } from "vitest";
import { CallHook, HOOK_SERVER } from "./codex/call-hook.ts";

test("a request for an unknown method gets an error, and a notification no answer", async () => {
  const hook = new CallHook();
  const { url } = (await hook.start()).mcp_servers[HOOK_SERVER];
  const post = (message) => fetch(url, { method: "POST", body: JSON.stringify(message) });
  try {
    for (const method of ["server/discover", "constructor"])
      expect(await (await post({ id: 0, method })).json()).toMatchObject({ id: 0, error: { code: -32601 } });
    expect((await (await post({ id: 1, method: "tools/list" })).json()).result).toEqual({ tools: [] });
    expect((await post({ method: "notifications/initialized" })).status).toBe(202);
  } finally {
    await hook.stop();
  }
});
