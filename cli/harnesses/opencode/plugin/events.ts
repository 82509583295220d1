// Passes OpenCode's events to `maestro hook opencode`, and does as it answers.
import { spawn } from "node:child_process";
import process from "node:process";
import type { Args, Host, Message, Part, Plugin, ToolResult } from "./api.ts";

interface Answer {
  deny?: string;
  args?: Args;
  context?: string;
  goOn?: string;
}

export function eventHandlers({ client: { session }, directory }: Host): Plugin {
  const leads = new Map<string, string>();

  /** A subagent has a session of its own, under its lead's. */
  async function leadOf(id: string): Promise<string> {
    if (!leads.has(id)) {
      const parent = (await session.get({ path: { id } })).data?.parentID;
      leads.set(id, parent ? await leadOf(parent) : id);
    }
    return leads.get(id)!;
  }

  async function fire(event: string, id: string, details: object = {}): Promise<Answer> {
    const lead = await leadOf(id);
    const source = { session_id: lead, agent_id: lead === id ? undefined : id, cwd: directory };
    return await askMaestro({ event, ...source, ...details }, directory);
  }

  async function repliesIn(id: string): Promise<Message[]> {
    return ((await session.messages({ path: { id } })).data ?? []).filter(({ info }) =>
      info.role === "assistant"
    );
  }

  /** Sends a worker back for as long as Maestro objects, then hands in its result. */
  async function finishTask(lead: string, worker: string, args: Args, result: ToolResult): Promise<Answer> {
    for (let isFirst = true;; isFirst = false) {
      const replies = await repliesIn(worker);
      const last = replies.at(-1);
      // One that is in the background, or was interrupted, is left to the lead.
      if (!endsTurn(last)) return {};
      const reply = textOf(last.parts);
      if (!isFirst) result.output = reply;
      const { goOn } = await fire("worker-stops", worker, { args, reply });
      if (!goOn) {
        const requests = replies.map(({ info: { modelID, tokens } }) => ({ modelID, tokens }));
        return await fire("worker-returns", lead, { worker, args, reply, requests });
      }
      await session.prompt({ path: { id: worker }, body: followUp(last, goOn) });
    }
  }

  return {
    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const answer = await fire("before-tool", sessionID, { tool, args, call: callID });
      if (answer.deny) throw new Error(answer.deny);
      Object.assign(args, answer.args);
    },
    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      const { sessionId: worker, answers } = result?.metadata ?? {};
      let answer: Answer = {};
      if (tool === "question") answer = await fire("answered", sessionID, { args, answers, call: callID });
      if (tool === "task" && worker) answer = await finishTask(sessionID, worker, args, result);
      if (answer.context) result.output += `\n\n${answer.context}`;
    },
    async "chat.message"({ sessionID }, { parts }) {
      const text = textOf(parts.filter(({ synthetic }) => !synthetic));
      if (text && await leadOf(sessionID) === sessionID) await fire("message", sessionID, { text });
    },
    async "experimental.session.compacting"({ sessionID }, output) {
      const { context } = await fire("compacting", sessionID);
      if (context) output.context.push(`Keep this in the summary, word for word: ${context}`);
    },
    async event({ event: { type, properties: { sessionID: id } } }) {
      if (type !== "session.idle" || await leadOf(id) !== id) return;
      const last = (await repliesIn(id)).at(-1);
      if (!endsTurn(last)) return;
      const { goOn } = await fire("idle", id);
      if (goOn) await session.promptAsync({ path: { id }, body: followUp(last, goOn) });
    },
  };
}

/** Whether the model stopped of its own accord, and not the person or an error. */
function endsTurn(message: Message | undefined): message is Message {
  return message?.info.finish !== undefined && message.info.finish !== "tool-calls" && !message.info.error;
}

function textOf(parts: Part[]): string {
  return parts.filter(({ type }) => type === "text").map(({ text }) => text).join("\n");
}

function followUp({ info: { agent, providerID, modelID } }: Message, text: string): object {
  return { agent, model: { providerID, modelID }, parts: [{ type: "text", text }] };
}

/** Whatever goes wrong, OpenCode carries on: a teammate may have no Maestro. */
function askMaestro(payload: object, cwd: string): Promise<Answer> {
  return new Promise<Answer>((resolve, reject) => {
    // On Windows it may be a `.cmd` file, which only a shell starts.
    const shell = process.platform === "win32";
    const child = spawn("maestro", ["hook", "opencode"], { cwd, shell, stdio: ["pipe", "pipe", "ignore"] });
    let printed = "";
    child.stdout.setEncoding("utf8").on("data", (text) => printed += text);
    child.on("error", reject).on("close", () => resolve(Promise.resolve(printed).then(JSON.parse)));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  }).catch(() => ({}));
}
