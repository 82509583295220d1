// The part of Claude Code's plugin API that the plugin uses. The API is early access; this is as of 2.1.358.
import type { Values } from "../../../../engine/base/json.ts";

export interface Engine {
  agent: {
    spawn(worker: Values): Promise<{ agentId?: string; deny?: string }>;
    /** Calls a tool as the lead would, under its permission rules. */
    call(call: { tool: string; input: Values }): Promise<ToolResult>;
  };
  tool: {
    list(): Promise<{ name: string }[]>;
    check(
      call: { tool: string; input: Values },
    ): Promise<{ decision: "allow" | "ask" | "deny"; rule?: string }>;
  };
  process: {
    hookEnv(): Promise<Record<string, string>>;
    run(
      argv: string[],
      options: { stdin: string; env: Record<string, string>; timeoutMs: number },
    ): Promise<{ stdout: string }>;
    open(request: { argv: string[]; env: Record<string, string> }): Promise<{ token: string; pid?: number }>;
    send(request: { token: string; text: string }): Promise<void>;
    read(request: { token: string }): Promise<{ stream?: string; text?: string; exit?: unknown }>;
    close(request: { token: string }): Promise<void>;
  };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    append(row: { message: { type: "user"; content: { type: "text"; text: string }[] } }): Promise<unknown>;
  };
  env: { set(name: string, value: string | undefined): Promise<unknown> };
  prompt: { submit(prompt: { text: string }): Promise<unknown> };
  ui: { log(text: string): void; status(text: string | undefined): void };
}

export interface ToolResult {
  deny?: string;
  isError?: true;
  result?: Values;
  /** The result as a model reads it. */
  text?: string;
  /** What hooks added. */
  context?: string[];
}

export type Next = ((event: Values) => Promise<Values>) & { origin: { plugin: string } };
export type Handler = ($: Engine, event: Values, next: Next) => Promise<object>;

export interface On {
  (event: string, handler: Handler): void;
  (event: string, matcher: Values, handler: Handler): void;
}
