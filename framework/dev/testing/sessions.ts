import { jsonLines } from "../bench/transcripts.ts";

interface Request {
  at: string;
  text?: string;
  /** A command, or a command and its output. */
  run: (string | [string, string])[];
}

/** A dated session of Claude Code, in which each request leads to some commands. */
export function datedSession(id: string, cwd: string, requests: Request[], model = "small") {
  const records = requests.flatMap(({ at: timestamp, text = "Add a test for the cart, and ship it.", run }, request) =>
    [
      { type: "user", message: { content: text } },
      ...run.flatMap((each, index) => {
        const [command, content = "ok"] = [each].flat();
        const call = `${request}-${index}`;
        const use = { type: "tool_use", id: call, name: "Bash", input: { command } };
        return [
          { type: "assistant", message: { id: call, model, content: [use] } },
          { type: "user", message: { content: [{ type: "tool_result", tool_use_id: call, content }] } },
        ];
      }),
      { type: "assistant", message: { id: `${request}`, model, content: [{ type: "text", text: "Done." }] } },
    ].map((record) => ({ ...record, timestamp })),
  );
  return jsonLines(records.map((record, index) => ({ sessionId: id, cwd, uuid: `${id}-${index}`, ...record })));
}
