// The part of OpenCode's plugin API that Maestro uses.

export type Args = Record<string, unknown>;
export type Rules = string | Record<string, string>;

export interface Config {
  permission?: Record<string, Rules | undefined>;
  mcp?: Record<string, unknown>;
  command?: Record<string, { description: string; template: string }>;
}

export interface Part {
  type: string;
  text?: string;
  synthetic?: boolean;
}

export interface Message {
  info: {
    role: "user" | "assistant";
    agent?: string;
    providerID?: string;
    modelID?: string;
    tokens?: unknown;
    finish?: string;
    error?: unknown;
  };
  parts: Part[];
}

type Request<Result> = (request: { path: { id: string }; body?: object }) => Promise<{ data?: Result }>;

export interface Host {
  directory: string;
  client: {
    session: {
      get: Request<{ parentID?: string }>;
      messages: Request<Message[]>;
      prompt: Request<Message>;
      promptAsync: Request<unknown>;
    };
  };
}

export interface ToolCall {
  tool: string;
  sessionID: string;
  callID: string;
}

export interface ToolResult {
  output: string;
  metadata?: { sessionId?: string; answers?: string[][] };
}

export interface Plugin {
  config?(config: Config): void;
  event?(input: { event: { type: string; properties: { sessionID: string } } }): Promise<void>;
  "chat.message"?(input: { sessionID: string }, output: { parts: Part[] }): Promise<void>;
  "tool.execute.before"?(call: ToolCall, output: { args: Args }): Promise<void>;
  "tool.execute.after"?(call: ToolCall & { args: Args }, result: ToolResult): Promise<void>;
  "experimental.session.compacting"?(
    input: { sessionID: string },
    output: { context: string[] },
  ): Promise<void>;
}
