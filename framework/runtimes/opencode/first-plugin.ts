// Runs inside OpenCode, before the project's plugins. It keeps a call's arguments as the model gave them, for the harness's plugin.

async function server(): Promise<object> {
  return {
    async "tool.execute.before"(_place: unknown, call: { args: unknown; asked?: unknown }): Promise<void> {
      call.asked = structuredClone(call.args);
    },
  };
}

export default { id: "conduct-first", server };
