/**
 * OpenCode has no hooks but a plugin's. Maestro's passes each event on, and gets the response as it is.
 *
 * @module
 */
import type { Values } from "../../../engine/base/json.ts";
import type { AfterQuestions, HookAdapter, HookOccasion, ToolCall } from "../events.ts";
import { eventOf } from "../shared/hook_format.ts";
import { patchedFiles } from "../shared/patch.ts";
import { fields, objects, text } from "../shared/payload.ts";
import { tokenUseOf } from "./tokens.ts";

const HEADER_LENGTH = 30;

export const HOOKS: HookAdapter = {
  decode: (payload) => eventOf(payload, occasionOf(payload)),
  encode: (response) =>
    "ask" in response
      ? {
        args: {
          questions: response.ask.map(({ title, text, options }) => (
            { question: text, header: [...title].slice(0, HEADER_LENGTH).join(""), options }
          )),
        },
      }
      : response,
  toolNames: { list: ["glob"] },
  records: "on-return",
  dialog: { questions: 8, options: 8 },
};

function occasionOf(payload: Values): HookOccasion | undefined {
  const args = fields(payload.args);
  const call = String(payload.call);
  switch (payload.event) {
    case "before-tool":
      return payload.tool === "question" && !payload.agent_id
        ? {
          type: "before-questions",
          call,
          questions: objects(args.questions).map(({ question }) => String(question)),
        }
        : { type: "before-tool", tool: toolCallOf(text(payload.tool) ?? "", args) };
    case "answered":
      return { type: "after-questions", call, questions: answered(payload) };
    case "worker-stops":
      return { type: "worker-stops", reply: text(payload.reply) ?? "", prompt: text(args.prompt) };
    case "worker-returns":
      return {
        type: "workers-return",
        workers: [{
          agent: String(payload.worker),
          status: "completed",
          prompt: text(args.prompt),
          reply: text(payload.reply) ?? "",
          tokenUse: objects(payload.requests).map(({ modelID, tokens }) =>
            tokenUseOf(String(modelID), tokens)
          ),
        }],
      };
    case "message":
      return { type: "person-speaks", text: text(payload.text) ?? "" };
    case "idle":
      return { type: "lead-stops", idle: true };
    case "compacting":
      return { type: "compacted" };
  }
}

function toolCallOf(name: string, args: Values): ToolCall {
  if (name === "bash") return { name, command: text(args.command) ?? "" };
  if (name === "task") return { name, dispatches: text(args.prompt) ?? "" };
  if (name === "skill") return { name, skill: text(args.name) };
  if (name === "apply_patch") return { name, writes: patchedFiles(text(args.patchText) ?? "") };
  const paths = [text(args.filePath ?? args.path) ?? []].flat();
  if (name === "read") return { name, reads: paths };
  if (name === "write" || name === "edit") return { name, writes: paths };
  // An MCP tool is `SERVER_TOOL`, and no other has such a name.
  return { name: name.replace(/^([^_]+)_/, "mcp__$1__"), input: args, searches: paths };
}

function answered({ args, answers }: Values): AfterQuestions["questions"] {
  return objects(fields(args).questions).map(({ question, options }, index) => ({
    text: String(question),
    options: objects(options).map(({ label, description }) => (
      { label: String(label), description: String(description) }
    )),
    answer: text([[answers].flat()[index]].flat().join(", ")),
  }));
}
