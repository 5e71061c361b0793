// Codex as the grader: it only answers in text.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";
import type { ConversationRequest } from "../runtime.ts";
import { type Json, objectsOf } from "../transcripts/json.ts";

const TOOL_FEATURES = `shell_tool view_image multi_agent multi_agent_v2 goals sleep_tool image_generation tool_suggest
  default_mode_request_user_input`.split(/\s+/);

const NO_TOOLS_OR_INSTRUCTIONS = {
  features: Object.fromEntries(TOOL_FEATURES.map((name) => [name, false])),
  web_search: "disabled",
  agents: { enabled: false },
  tools: { update_plan: { enabled: false }, experimental_request_user_input: { enabled: false } },
  skills: { include_instructions: false, bundled: { enabled: false } },
  project_doc_max_bytes: 0,
  include_permissions_instructions: false,
  include_environment_context: false,
  include_collaboration_mode_instructions: false,
};

/** The settings of the grader's Codex. Some tools come with the model, so it gets a list of models that have none. */
export function bareSettings(program: string, codexHome: string): Json {
  const listed = execFileSync(program, ["debug", "models", "--bundled"], {
    env: { PATH: process.env.PATH, HOME: codexHome, CODEX_HOME: codexHome },
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 64 * MEGABYTE,
  });
  const models = objectsOf(JSON.parse(listed).models).map(
    ({ apply_patch_tool_type, tool_mode, multi_agent_version, ...model }) => ({
      ...model,
      experimental_supported_tools: [],
      supports_search_tool: false,
    }),
  );
  const catalog = join(codexHome, "models.json");
  writeFileAtomically(catalog, JSON.stringify({ models }));
  return { ...NO_TOOLS_OR_INSTRUCTIONS, model_catalog_json: catalog };
}

/** The parameters of `thread/start`. */
export function bareThread({ folders, model, instructions }: ConversationRequest): { config: Json } & Json {
  return {
    cwd: folders.root,
    model,
    baseInstructions: instructions,
    environments: [],
    ephemeral: true,
    experimentalRawEvents: true,
    config: {},
  };
}
