// More of the mock model's APIs: chat completions, which Copilot CLI and OpenCode call, and Gemini's.
import type { Conversation, Item, Reply } from "./mock_model.ts";

/** How a subagent of Gemini ends. To a script it is a reply like any other, and its refusal is a message. */
const COMPLETE = "complete_task";

const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map(({ text = "" }) => text).join("\n");

const stream = (events: unknown[]) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

/** Each client's address begins with its name. */
const CHAT = {
  path: /^\/(copilot|opencode)\/chat\/completions$/,

  read({ model, tools = [], messages }, client): Conversation {
    const items = messages.flatMap(({ role, content, tool_calls = [], tool_call_id: id }): Item[] => {
      const text = textOf(content);
      if (role === "tool") return [{ kind: "result", id, text }];
      if (role !== "assistant") return [{ kind: "told", text }];
      const calls = tool_calls.map(({ id, function: { name, arguments: input } }) => (
        { kind: "call", id, name, input: JSON.parse(input) }
      ));
      return calls.length ? calls : [{ kind: "said", text }];
    });
    const [{ text: system }, ...rest] = items;
    return { client, model, system, tools: tools.map((tool) => tool.function.name), items: rest };
  },

  write({ model }: Conversation, reply: Reply, { input_tokens, output_tokens }) {
    const tool_calls = typeof reply === "string" ? undefined : reply.map(({ name, input }, index) => ({
      index,
      id: `call_${crypto.randomUUID()}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const chunk = { id: crypto.randomUUID(), object: "chat.completion.chunk", created: 1, model };
    const delta = { role: "assistant", ...tool_calls ? { tool_calls } : { content: reply } };
    const usage = {
      prompt_tokens: input_tokens,
      completion_tokens: output_tokens,
      total_tokens: input_tokens + output_tokens,
    };
    return stream([
      { ...chunk, choices: [{ index: 0, delta }] },
      {
        ...chunk,
        choices: [{ index: 0, delta: {}, finish_reason: tool_calls ? "tool_calls" : "stop" }],
        usage,
      },
    ]) + "data: [DONE]\n\n";
  },
};

const GEMINI = {
  path: /^\/v1beta\/models\/(.+):streamGenerateContent$/,

  read({ systemInstruction, tools = [], contents }, model): Conversation {
    const items = contents.flatMap(({ role, parts }) =>
      parts.flatMap(({ text, functionCall: call, functionResponse: result }): Item[] => {
        if (call?.name === COMPLETE) return [{ kind: "said", text: call.args.result }];
        if (call) return [{ kind: "call", id: call.id, name: call.name, input: call.args }];
        if (!result) return text ? [{ kind: role === "model" ? "said" : "told", text }] : [];
        const { output, error } = result.response;
        return [{ kind: result.name === COMPLETE ? "told" : "result", id: result.id, text: output ?? error }];
      })
    );
    const names = tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations).map(({ name }) =>
      name
    );
    return { client: "gemini", model, system: textOf(systemInstruction?.parts), tools: names, items };
  },

  write({ tools }: Conversation, reply: Reply, { input_tokens, output_tokens }) {
    const isEnding = typeof reply === "string" && tools.includes(COMPLETE);
    const calls = isEnding ? [{ name: COMPLETE, input: { result: reply } }] : reply;
    const parts = typeof calls === "string"
      ? [{ text: calls }]
      : calls.map(({ name, input }) => ({ functionCall: { id: crypto.randomUUID(), name, args: input } }));
    const usageMetadata = {
      promptTokenCount: input_tokens,
      candidatesTokenCount: output_tokens,
      totalTokenCount: input_tokens + output_tokens,
    };
    return stream([{
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata,
    }]);
  },
};

/** How Gemini asks for a summary. */
const GEMINI_UNSTREAMED = {
  ...GEMINI,
  path: /^\/v1beta\/models\/(.+):generateContent$/,
  type: "application/json",
  write: (...args) => GEMINI.write(...args).replace("data: ", ""),
};

export const CHAT_APIS = [CHAT, GEMINI, GEMINI_UNSTREAMED];
