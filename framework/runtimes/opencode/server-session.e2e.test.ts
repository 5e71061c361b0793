// A real server behind a proxy that loses its event stream.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { createOpencodeClient } from "@opencode-ai/sdk/v2/client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { git } from "../../base/files/git.ts";
import { NO_MODEL_LIST, tempFolder } from "../../dev/testing/project.ts";
import { calling, STAND_IN_MODEL, standIn } from "../../dev/testing/stand-in.ts";
import { EventFeed } from "./event-feed.ts";
import { toSession } from "./messages.ts";
import { OpenCodeServer } from "./server.ts";
import { ServerSession } from "./server-session.ts";

const folder = tempFolder();
const streams = new Map();
let onFirstStep;
let refusing = false;
let server;
let proxy;

const model = await standIn(({ turns: [prompt], step }) => {
  if (prompt === "Work." && step === 0) onFirstStep();
  if (step > 0) return { say: `${prompt} Done.` };
  return prompt === "Work."
    ? calling("task", { subagent_type: "general", description: "help", prompt: "Help." })
    : calling("bash", { command: "cat a.txt" });
});

beforeAll(async () => {
  await git(folder, ["init", "--quiet"]);
  writeFileSync(join(folder, "a.txt"), "a\n");
  const config = { ...model.opencode, enabled_providers: ["stand-in"], permission: { bash: "ask" } };
  server = new OpenCodeServer({
    home: tempFolder(),
    config,
    environment: { PATH: process.env.PATH, ...NO_MODEL_LIST },
  });
  const url = await server.url;
  proxy = createServer((incoming, outgoing) => {
    const isStream = incoming.url.startsWith("/event");
    if (isStream && refusing) return outgoing.destroy();
    const onward = request(url + incoming.url, { method: incoming.method, headers: incoming.headers }, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
      if (isStream) streams.set(answer, outgoing);
    });
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
});
afterAll(async () => {
  proxy.close().closeAllConnections();
  await server.stop();
});

const drop = () => {
  for (const outgoing of streams.values()) outgoing.destroy();
};
test.each([
  ["drops and comes back", drop],
  [
    "stalls",
    () => {
      for (const answer of streams.keys()) answer.unpipe();
    },
  ],
  [
    "drops for good",
    () => {
      refusing = true;
      drop();
    },
  ],
])("when the event stream %s, the whole turn is still recorded and its prompts answered", async (_, fault) => {
  onFirstStep = fault;
  const client = createOpencodeClient({
    baseUrl: `http://127.0.0.1:${proxy.address().port}`,
    directory: folder,
    headers: { authorization: server.authorization },
  });
  const permitted = [];
  const hooks = { permission: ({ subjects }) => void permitted.push(...subjects), question: () => [] };
  const conversation = new ServerSession(
    { client, feed: new EventFeed(client, server.gone) },
    folder,
    hooks,
    new AbortController().signal,
  );
  await conversation.open("test");
  await conversation.say({ text: "Work.", model: STAND_IN_MODEL, timeout: 60_000 });
  await conversation.close();

  expect(permitted).toEqual(["cat a.txt"]);
  expect(conversation.log.sessions.map((session) => toSession(session, folder).turns)).toMatchObject([
    [{ steps: [{ calls: [{ tool: "task", status: "ok" }] }, { text: "Work. Done." }] }],
    [{ steps: [{ calls: [{ tool: "bash", output: "a\n" }] }, { text: "Help. Done." }] }],
  ]);
});
