// A scripted model on loopback, speaking the APIs that the clients call. It keeps no state: a script
// sees only what the client sent with that request.
import { CHAT_APIS } from "./mock_chat_apis.ts";

export type Client = "claude" | "codex" | "copilot" | "gemini" | "opencode";

export interface ToolCall {
  name: string;
  /** An object; or text, for Codex's tools that take code. */
  // deno-lint-ignore no-explicit-any
  input: any;
  /** Codex groups some tools, such as those of subagents and MCP servers. */
  namespace?: string;
}

export type Item =
  | { kind: "told"; text: string }
  | { kind: "said"; text: string }
  | { kind: "call"; id: string } & ToolCall
  | { kind: "result"; id: string; text: string };

/** One request, in a form that all APIs share. */
export interface Conversation {
  client: Client;
  model: string;
  system: string;
  tools: string[];
  items: Item[];
}

/** Text ends the turn; tool calls continue it. */
export type Reply = string | ToolCall[];
export type Script = (conversation: Conversation) => Reply | Promise<Reply>;

/** What every reply claims to have cost. */
export const USAGE = { input_tokens: 100, output_tokens: 20 };

const stream = (events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

const APIS = [
  {
    path: /^\/v1\/messages$/,
    read: readMessages,
    write: ({ model }, reply) => stream(messageEvents(model, reply)),
  },
  { path: /^\/v1\/responses$/, read: readResponses, write: (_, reply) => stream(responseEvents(reply)) },
  ...CHAT_APIS,
];

/** Use with `await using`. */
export class MockModel {
  /** Every request so far, with its answer. */
  readonly exchanges: { conversation: Conversation; reply: Reply; bytes: number }[] = [];
  readonly #server: Deno.HttpServer<Deno.NetAddr>;

  constructor(readonly script: Script) {
    this.#server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (r) => this.#answer(r));
  }

  get url() {
    return `http://127.0.0.1:${this.#server.addr.port}`;
  }

  async #answer(request: Request) {
    const path = request.method === "POST" ? new URL(request.url).pathname : "";
    const api = APIS.find((api) => api.path.test(path));
    if (!api) return new Response(null, { status: 404 });
    const sent = await request.bytes();
    const conversation = api.read(JSON.parse(new TextDecoder().decode(sent)), api.path.exec(path)![1]);
    const isAside = isSideRequest(conversation);
    const reply = isAside
      ? sideReply(conversation)
      : repeatedCall(conversation) ?? await this.script(conversation);
    if (!isAside) this.exchanges.push({ conversation, reply, bytes: sent.length });
    return new Response(api.write(conversation, reply, USAGE), {
      headers: { "content-type": api.type ?? "text/event-stream" },
    });
  }

  [Symbol.asyncDispose]() {
    return this.#server.shutdown();
  }
}

/** Clients make these in any session, such as for its title. Only Codex offers tools in one. */
function isSideRequest({ tools, items }: Conversation) {
  return !tools.length ||
    items.some(({ text }) => text?.startsWith("Generate a concise, single-line task title"));
}

/** In auto mode, Claude Code has the lead's model repeat a plugin's command, since its safety check reads only those. */
function repeatedCall({ items }: Conversation): Reply | undefined {
  const input = /task aside for this one reply.*\n(\{.*\})\n/.exec(items.at(-1)?.text ?? "")?.[1];
  return input ? [{ name: "Bash", input: JSON.parse(input) }] : undefined;
}

/** As a summary, it keeps only what it is told to keep. */
function sideReply({ items }: Conversation) {
  const kept = /in the summary, word for word: (.*)/.exec(items.map(({ text }) => text).join("\n"))?.[1];
  return kept ? `Nothing to add but this: ${kept}` : "Nothing to add";
}

function textOf(content): string {
  return typeof content === "string"
    ? content
    : (content ?? []).map((part) => part.text ?? part.encrypted_content ?? "").join("\n");
}

function readMessages({ model, system, tools = [], messages }): Conversation {
  const items = messages.flatMap(({ role, content }) =>
    (typeof content === "string" ? [{ type: "text", text: content }] : content).flatMap((block): Item[] => {
      if (block.type === "tool_use") {
        return [{ kind: "call", id: block.id, name: block.name, input: block.input }];
      }
      if (block.type === "tool_result") {
        return [{ kind: "result", id: block.tool_use_id, text: textOf(block.content) }];
      }
      return block.type === "text"
        ? [{ kind: role === "assistant" ? "said" : "told", text: block.text }]
        : [];
    })
  );
  return { client: "claude", model, system: textOf(system), tools: tools.map(({ name }) => name), items };
}

function readResponses({ model, instructions = "", tools = [], input }): Conversation {
  const items = input.flatMap((item): Item[] => {
    const { type, call_id: id, name, namespace } = item;
    if (type === "function_call") {
      return [{ kind: "call", id, name, namespace, input: JSON.parse(item.arguments) }];
    }
    if (type === "custom_tool_call") return [{ kind: "call", id, name, input: item.input }];
    if (type?.endsWith("_call_output")) return [{ kind: "result", id, text: textOf(item.output) }];
    return item.content
      ? [{ kind: item.role === "assistant" ? "said" : "told", text: textOf(item.content) }]
      : [];
  });
  const offered = [...tools, ...input.flatMap((item) => item.tools ?? [])];
  const names = offered.flatMap((tool) => tool.tools ?? tool).map(({ name, type }) => name ?? type);
  return { client: "codex", model, system: instructions, tools: names, items };
}

const newId = (prefix: string) => `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;

function messageEvents(model: string, reply: Reply) {
  const blocks = typeof reply === "string"
    ? [[{ type: "text", text: "" }, { type: "text_delta", text: reply }]]
    : reply.map(({ name, input }) => [
      { type: "tool_use", id: newId("toolu"), name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ]);
  const message = { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage: USAGE };
  return [
    { type: "message_start", message },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason: typeof reply === "string" ? "end_turn" : "tool_use" },
      usage: USAGE,
    },
    { type: "message_stop" },
  ];
}

function responseEvents(reply: Reply) {
  const id = newId("resp");
  const items = typeof reply === "string"
    ? [{
      type: "message",
      id: newId("msg"),
      role: "assistant",
      content: [{ type: "output_text", text: reply }],
    }]
    : reply.map(({ input, ...tool }) => ({
      ...tool,
      call_id: newId("call"),
      ...(typeof input === "string"
        ? { type: "custom_tool_call", input }
        : { type: "function_call", arguments: JSON.stringify(input) }),
    }));
  const usage = { ...USAGE, total_tokens: USAGE.input_tokens + USAGE.output_tokens };
  return [
    { type: "response.created", response: { id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id, usage } },
  ];
}
