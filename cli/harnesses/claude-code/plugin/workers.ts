// Starting a worker from the plugin, and hearing how it ended.
import type { Values } from "../../../../engine/base/json.ts";
import type { AgentAction } from "../../../../engine/run/actions.ts";
import { fields, text } from "../../shared/payload.ts";
import type { Engine } from "./api.ts";
import { askNewProcess, askServer } from "./server.ts";

const MODEL_ALIAS = /^(?:haiku|sonnet|opus|fable)$/;

/** Maestro's words on what follows; or why the worker did not start; or that the person stopped it. */
export type Dispatched = { said: string } | { refusal: string } | { stopped: true };

/** Who waits for each of the plugin's workers. */
const waiting = new Map<string, (turn: Values) => void>();

export function isOwnWorker(agent: unknown): boolean {
  return waiting.has(String(agent));
}

export function noticeTurnEnd(turn: Values): void {
  waiting.get(String(turn.agentId))?.(turn);
}

export async function dispatchInBackground($: Engine, action: AgentAction): Promise<Dispatched> {
  const { step: description, prompt, agent_type: subagentType, claude_model: model = action.model } = action;
  // A plugin's own spawn is put to no permission rule.
  const { decision, rule } = await $.tool.check({ tool: "Agent", input: inputOf(action) });
  if (decision === "deny" || (decision === "ask" && rule)) {
    return { refusal: "A permission rule covers this worker." };
  }
  const isOffered = MODEL_ALIAS.test(model) || model.includes("claude");
  const { agentId, deny } = await $.agent.spawn({
    description,
    prompt,
    subagentType,
    ...(isOffered && { model }),
  });
  if (!agentId) return { refusal: deny ?? "The worker did not start." };
  const turn = await new Promise<Values>((ended) => waiting.set(agentId, ended));
  if (turn.reason === "aborted") return { stopped: true };
  const event = { hook_event_name: "WorkerReturned", session_id: await $.session.id(), prompt, turn };
  const answer = await askServer($, event) ?? await askNewProcess($, event);
  return { said: text(fields(answer.hookSpecificOutput).additionalContext) ?? "" };
}

/** For a session with no person, which would end while the plugin waited in any other way. */
export async function dispatchInForeground($: Engine, action: AgentAction): Promise<Dispatched> {
  const ran = await $.agent.call({ tool: "Agent", input: { ...inputOf(action), run_in_background: false } });
  return ran.context ? { said: ran.context.join("\n") } : { refusal: ran.deny ?? ran.text ?? "" };
}

function inputOf(
  { step, prompt, agent_type, model: aliased, claude_model: model = aliased }: AgentAction,
): Values {
  return { description: step, prompt, subagent_type: agent_type, ...(MODEL_ALIAS.test(model) && { model }) };
}
