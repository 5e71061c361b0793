// The part of the Agent SDK that the driver uses. It is an optional peer, so its own types cannot be imported.
import type { ChildProcess } from "node:child_process";
import type { Json } from "../transcripts/json.ts";

export interface Sdk {
  /** How the messages begin that say that an allowance is spent or withdrawn. */
  USAGE_LIMIT_ERROR_PREFIXES: readonly string[];
  ORG_POLICY_LIMIT_PREFIXES: readonly string[];
  query(request: { prompt: string | AsyncIterable<Json>; options: QueryOptions }): Query;
}

export interface Query extends AsyncIterable<Json> {
  interrupt(): Promise<unknown>;
  close(): void;
}

export interface QueryOptions {
  cwd?: string;
  /** Required here, since the SDK passes on the whole of `process.env` without it. */
  env: NodeJS.ProcessEnv;
  sessionId?: string;
  model?: string;
  agent?: string;
  agents?: Record<string, { description: string; prompt: string }>;
  tools?: string[];
  disallowedTools?: string[];
  verbatimPrompts?: boolean;
  mcpServers?: Record<string, { command: string; args: string[] } | { type: "http"; url: string }>;
  plugins?: { type: "local"; path: string }[];
  strictMcpConfig?: boolean;
  systemPrompt?: string | { type: "preset"; preset: "claude_code"; append?: string };
  settingSources?: ("user" | "project")[];
  settings?: Json;
  settingsDelivery?: "initialize";
  permissionMode?: string;
  extraArgs?: Record<string, string | null>;
  forwardSubagentText?: boolean;
  includeHookEvents?: boolean;
  pathToClaudeCodeExecutable?: string;
  spawnClaudeCodeProcess?(request: SpawnRequest): ChildProcess;
  hooks?: Record<string, { hooks: ((input: HookInput) => Promise<Json>)[] }[]>;
  canUseTool?(tool: string, input: Json, place: { toolUseID: string; agentID?: string }): Promise<Permission>;
  sessionStore?: { append(key: unknown, records: Json[]): Promise<void>; load(): Promise<null> };
  sessionStoreFlush?: "eager";
}

export interface SpawnRequest {
  command: string;
  args: string[];
  cwd?: string;
  env: NodeJS.ProcessEnv;
}

export interface HookInput {
  /** The shell's folder, which it keeps from one command to the next. */
  cwd: string;
  /** Set in a sub-agent. */
  agent_id?: string;
  tool_name?: string;
  tool_input?: unknown;
  tool_use_id?: string;
}

export type Permission = { behavior: "allow"; updatedInput: Json } | { behavior: "deny"; message: string };
