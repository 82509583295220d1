/**
 * Claude Code, where hooks carry the whole loop. A result is recorded when it reaches the lead, since only then
 * can the next action go with it.
 *
 * @module
 */
import type { Driver } from "../../engine/runtime/driver.ts";
import type { WorkerNotes } from "../../engine/store/conversations.ts";
import { isValues } from "../../engine/base/json.ts";
import { afterAsking, beforeAsking } from "./ask_user.ts";
import { beforeTool } from "./before_tool.ts";
import { nextFor, orExplain } from "./lead.ts";
import { afterCompaction, beforeStop, noticePerson } from "./stop.ts";
import { tokenUseIn } from "./transcript.ts";
import type { Hook, Response } from "./wire.ts";
import { attemptNamedIn, atWorkerStop, record } from "./workers.ts";

export function respondToClaudeCode(hook: Hook): Response | Promise<Response> {
  const { hook_event_name: event, tool_name: tool, agent_id: agent, prompt = "" } = hook.payload;
  if (event === "PreToolUse") {
    return tool === "AskUserQuestion" && !agent ? beforeAsking(hook) : beforeTool(hook);
  }
  if (!hook.conversation.lead()) return undefined;
  if (event === "SubagentStop") return atWorkerStop(hook, agent!);
  if (agent) return undefined;
  switch (event) {
    case "PostToolUse":
      return tool === "Agent" ? afterDispatch(hook) : afterAsking(hook);
    case "UserPromptSubmit":
      return prompt.trimStart().startsWith("<task-notification>")
        ? afterNotice(hook, prompt)
        : noticePerson(hook);
    case "Stop":
      return atStop(hook);
    case "SessionStart":
      return afterCompaction(hook);
  }
}

async function afterDispatch(hook: Hook): Promise<Response> {
  const { conversation, payload: { tool_response: response } } = hook;
  if (!isValues(response)) return undefined;
  const agent = String(response.agentId);
  const worker = conversation.worker(agent) ?? await attemptNamedIn(hook, String(response.prompt));
  if (!worker) return undefined;
  if (response.status !== "completed") {
    if (!conversation.worker(agent)) conversation.saveWorker(agent, worker);
    return undefined;
  }
  const texts = [response.content].flat().filter(isValues).map(({ text }) => text);
  const ending = { reply: worker.reply ?? texts.join("\n") };
  return contextOf(await settle(hook, [{ agent, worker, ending }]));
}

/** Background workers end with a notice that arrives like a prompt. */
async function afterNotice(hook: Hook, prompt: string): Promise<Response> {
  const stopped: string[] = [];
  const ended = prompt.split(/^<task-notification>$/m).flatMap((notice): Ended[] => {
    const field = (name: string): string | undefined =>
      new RegExp(`<${name}>(.*?)</${name}>`).exec(notice)?.[1];
    const agent = field("task-id") ?? "";
    const worker = hook.conversation.worker(agent);
    if (!worker) return [];
    const status = field("status");
    if (status !== "completed" && status !== "failed") {
      // Someone stopped it on purpose, and a retry would undo that.
      stopped.push(
        `The worker of "${worker.step}" was stopped, and nothing was recorded. If the person wants it started ` +
          `again, run "maestro init --slug ${worker.slug}" once no other worker is running.`,
      );
      return [];
    }
    const ending = status === "completed" && worker.reply !== undefined
      ? { reply: worker.reply }
      : { crash: `The worker ended with no reply: ${field("summary")}` };
    return [{ agent, worker, ending }];
  });
  return contextOf([...stopped, ...await settle(hook, ended)]);
}

interface Ended {
  agent: string;
  worker: WorkerNotes;
  ending: Parameters<typeof record>[2];
}

/** Records the results, then serves each run that moved. Gives the sentences for the lead. */
async function settle(hook: Hook, ended: Ended[]): Promise<string[]> {
  const sentences: string[] = [];
  const moved = new Map<string, Driver>();
  for (const { agent, worker, ending } of ended) {
    const driver = hook.driver(worker.slug);
    if ("crash" in ending) {
      worker.telemetry = await tokenUseIn(hook.project.root, transcriptOf(hook, agent), agent);
    }
    const recorded = await orExplain(() => record(driver, worker, ending));
    hook.conversation.dropWorker(agent);
    if (typeof recorded === "string") sentences.push(`"${worker.step}" is not recorded. ${recorded}`);
    else if (recorded) {
      sentences.push(`Maestro recorded "${worker.step}".`);
      moved.set(worker.slug, driver);
    }
  }
  for (const driver of moved.values()) sentences.push(await nextFor(hook, driver));
  return sentences;
}

/** Where a subagent's transcript is, for one that crashed before any event could say. */
function transcriptOf({ payload: { transcript_path = "" } }: Hook, agent: string): string {
  return transcript_path.replace(/\.jsonl$/, () => `/subagents/agent-${agent}.jsonl`);
}

function contextOf(sentences: string[]): Response {
  return sentences.length ? { context: sentences.join(" ") } : undefined;
}

function atStop(hook: Hook): Response | Promise<Response> {
  const { conversation, payload: { background_tasks = [] } } = hook;
  // Each of these wakes the lead when it ends. A development server never would.
  const busy = background_tasks.some((task) =>
    task.type === "subagent" || /maestro (exec|wait)/.test(JSON.stringify(task))
  );
  if (busy) return undefined;
  const started = new Set(conversation.workers().map(({ token }) => token));
  return beforeStop(hook, (token) => started.has(token));
}
