// One invented conversation, written as each agent would record it. The benchmark and the importers' tests share it.

export type Act = { read: string; text: string } | { edit: string } | { run: string; exit: number; output?: string };

export interface SampleConversation {
  id: string;
  root: string;
  /** Each step is the calls that it makes. Every turn ends with "Done.". */
  turns: { text: string; steps: Act[][] }[];
}

export const jsonLines = (records: object[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join("");

const linesOf = (text: string): string[] => text.replace(/\n$/, "").split("\n");
const numbered = (text: string, mark: string): string =>
  linesOf(text)
    .map((line, index) => `${index + 1}${mark}${line}`)
    .join("\n");
const patchOf = (path: string): string => `*** Begin Patch\n*** Update File: ${path}\n@@\n-old\n+new\n*** End Patch`;

/** Maps a conversation's turns and steps, with an id for each step. */
function walk<Item>(
  { turns }: SampleConversation,
  user: (text: string) => Item[],
  step: (acts: Act[], id: string) => Item[],
): Item[] {
  return turns.flatMap(({ text, steps }, turn) => [
    ...user(text),
    ...[...steps, []].flatMap((acts, index) => step(acts, `${turn}_${index}`)),
  ]);
}

function asOpenCode(conversation: SampleConversation): string {
  const { id, root } = conversation;
  const toolOf = (act: Act): [string, object, string, object] => {
    if ("run" in act) return ["bash", { command: act.run }, act.output ?? "", { exit: act.exit, output: act.output }];
    if ("edit" in act)
      return ["edit", { filePath: `${root}/${act.edit}`, oldString: "old", newString: "new" }, "Edit applied.", {}];
    const output = `<content>\n${numbered(act.text, ": ")}\n\n(End of file - total ${linesOf(act.text).length} lines)\n</content>`;
    return ["read", { filePath: `${root}/${act.read}` }, output, {}];
  };
  const messages = walk<object>(
    conversation,
    (text) => [{ info: { role: "user" }, parts: [{ type: "text", text }] }],
    (acts, step) => {
      const parts = acts.map(toolOf).map(([tool, input, output, metadata], index) => ({
        type: "tool",
        tool,
        callID: `call_${step}_${index}`,
        state: { status: "completed", input, output, metadata, time: { start: 1, end: 2 } },
      }));
      const info = { role: "assistant", agent: "build", providerID: "acme", modelID: "model" };
      return [
        { info, parts: [{ type: "step-start" }, ...(acts.length > 0 ? parts : [{ type: "text", text: "Done." }])] },
      ];
    },
  );
  return JSON.stringify({ info: { id: `ses_${id}`, directory: root }, messages }, null, 2);
}

function asClaudeCode(conversation: SampleConversation): string {
  const { id, root } = conversation;
  const toolOf = (act: Act): [string, object, object, unknown] => {
    if ("edit" in act)
      return [
        "Edit",
        { file_path: `${root}/${act.edit}`, old_string: "old", new_string: "new" },
        { content: "Updated." },
        {},
      ];
    if ("run" in act) {
      const content = `${act.exit === 0 ? "" : `Exit code ${act.exit}\n`}${act.output ?? ""}`;
      return ["Bash", { command: act.run }, { content, is_error: act.exit !== 0 }, { stdout: act.output }];
    }
    const { length } = linesOf(act.text);
    const file = { content: act.text, startLine: 1, numLines: length, totalLines: length };
    return ["Read", { file_path: `${root}/${act.read}` }, { content: numbered(act.text, "→") }, { file }];
  };
  const records = walk<object>(
    conversation,
    (content) => [{ type: "user", message: { role: "user", content } }],
    (acts, step) => {
      const said = (block: object): object => ({
        type: "assistant",
        message: { id: `msg_${step}`, model: "model", content: [block] },
      });
      const pairs = acts.map(toolOf).flatMap(([name, input, result, toolUseResult], index) => [
        said({ type: "tool_use", id: `toolu_${step}_${index}`, name, input }),
        {
          type: "user",
          message: { content: [{ type: "tool_result", tool_use_id: `toolu_${step}_${index}`, ...result }] },
          toolUseResult,
        },
      ]);
      return acts.length > 0 ? pairs : [said({ type: "text", text: "Done." })];
    },
  );
  return jsonLines(records.map((record, index) => ({ sessionId: id, cwd: root, uuid: `${id}-${index}`, ...record })));
}

function asCodex(conversation: SampleConversation): string {
  const item = (payload: object): object => ({ type: "response_item", payload });
  const message = (role: string, text: string): object[] => [
    item({ type: "message", role, content: [{ type: "input_text", text }] }),
    { type: "event_msg", payload: { type: role === "user" ? "user_message" : "agent_message", message: text } },
  ];
  const toolOf = (act: Act): [object, string] => {
    if ("edit" in act) return [{ type: "custom_tool_call", name: "apply_patch", input: patchOf(act.edit) }, "Success."];
    const [command, exit, output] =
      "run" in act ? [act.run, act.exit, act.output ?? ""] : [`cat ${act.read}`, 0, act.text];
    const call = {
      type: "function_call",
      name: "shell_command",
      arguments: JSON.stringify({ command, workdir: conversation.root }),
    };
    return [call, `Exit code: ${exit}\nWall time: 0.1 seconds\nOutput:\n${output}`];
  };
  const records = walk(
    conversation,
    (text) => message("user", text),
    (acts, step) => [
      ...acts.map(toolOf).map(([call], index) => item({ ...call, call_id: `call_${step}_${index}` })),
      ...acts
        .map(toolOf)
        .map(([, output], index) => item({ type: "function_call_output", call_id: `call_${step}_${index}`, output })),
      ...(acts.length > 0 ? [] : message("assistant", "Done.")),
    ],
  );
  return jsonLines([{ type: "session_meta", payload: { id: conversation.id, cwd: conversation.root } }, ...records]);
}

function asAtif(conversation: SampleConversation): string {
  const toolOf = (act: Act): [string, object, object] => {
    if ("run" in act) return ["terminal", { command: act.run }, { output: act.output ?? "", exit_code: act.exit }];
    if ("edit" in act) return ["patch", { path: act.edit, old_string: "old", new_string: "new" }, { success: true }];
    return [
      "read_file",
      { path: act.read },
      { content: numbered(act.text, "|"), total_lines: linesOf(act.text).length },
    ];
  };
  const steps = walk<object>(
    conversation,
    (message) => [{ source: "user", message }],
    (acts, step) => {
      const tools = acts.map(toolOf);
      const tool_calls = tools.map(([function_name, given], index) => ({
        tool_call_id: `${step}_${index}`,
        function_name,
        arguments: given,
      }));
      const results = tools.map(([, , content], index) => ({
        source_call_id: `${step}_${index}`,
        content: JSON.stringify(content),
      }));
      return [{ source: "agent", message: acts.length > 0 ? "" : "Done.", tool_calls, observation: { results } }];
    },
  );
  const agent = { name: "hermes", model_name: "acme/model", extra: { cwd: conversation.root } };
  return JSON.stringify(
    { schema_version: "ATIF-v1.7", agent, steps: steps.map((step, index) => ({ step_id: index + 1, ...step })) },
    null,
    2,
  );
}

export const WRITERS = { opencode: asOpenCode, "claude-code": asClaudeCode, codex: asCodex, atif: asAtif };
