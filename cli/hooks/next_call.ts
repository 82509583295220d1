/**
 * Making a lead's next tool call for it, in a harness that lets a hook do so. It is the call that the lead would
 * have made, so hooks and permission rules judge it as ever.
 *
 * @module
 */
import { dirname, resolve } from "pathe";
import type { Served } from "../../engine/run/actions.ts";
import type { HookResponse, LeadCall, ToolCall } from "../harnesses/events.ts";
import { questionForms } from "../question_forms.ts";
import type { Hook } from "./firing.ts";
import { drivingCall, nextFor, runHere } from "./lead.ts";
import { toolUseOf } from "./tool_use.ts";

/** What `exec` prints from inside a harness's sandbox, where it cannot go on to the next step. Hooks run outside. */
const STOPPED_SHORT = '"hint":"Recorded. Run';

/** After the lead has called Maestro itself. What that printed is only checked: any program could print an action. */
export async function afterTool(hook: Hook, call: ToolCall, output: string): Promise<HookResponse> {
  const driving = drivingCall(hook, toolUseOf(hook, call).engineCalls);
  const driver = driving && runHere(hook, hook.conversation.lead()?.slug);
  // With these, the lead means to do the work itself, or to pass whole prompts.
  if (!driver || ["serial", "inline-prompts"].some((flag) => driving.flags.has(flag))) return undefined;
  if (output.includes(STOPPED_SHORT)) {
    return {
      context: `Maestro recorded the script, and has run "next" for you. ${await nextFor(hook, driver)}`,
    };
  }
  if (!hook.adapter.callsForLead) return undefined;
  const action = await driver.next({ peek: true });
  const steps = action.action === "run_agents" ? action.agents : [action];
  if (steps.every((step) => "token" in step && output.includes(`"${step.token}"`))) hook.served.push(action);
  return undefined;
}

/** Turns a response that would tell the lead of an action into the call that does it, where that is one call. */
export async function withNextCall(hook: Hook, response: HookResponse): Promise<HookResponse> {
  const { served, conversation } = hook;
  if (served.length !== 1) return response;
  const [action] = served;
  const advice = await adviceOnCheckouts(hook, action);
  if (advice) {
    return { context: response && "context" in response ? `${response.context}\n${advice}` : advice };
  }
  const call = callFor(action);
  // If it comes again the call was refused, or cannot be made here, and the lead must see the action.
  if (!call || !("token" in action) || conversation.lead()?.calledFor === action.token) return response;
  conversation.note({ calledFor: action.token });
  return { call };
}

function callFor(action: Served): LeadCall | undefined {
  switch (action.action) {
    case "run_agent":
      return { role: action.agent_type, prompt: action.prompt };
    case "run_script":
      return { command: action.command };
    // An interview may be meant for chat, and the lead decides that.
    case "ask_gate":
    case "ask_input":
      return { question: questionForms(action)[0].prompt };
  }
}

/** Once in a conversation, before a worker is sent to a folder that only the person can open to it. */
async function adviceOnCheckouts(hook: Hook, action: Served): Promise<string | undefined> {
  const { adapter, conversation, project } = hook;
  const lead = conversation.lead();
  const agents = action.action === "run_agents"
    ? action.agents
    : action.action === "run_agent"
    ? [action]
    : [];
  const step = agents.find(({ isolate }) => isolate)?.step;
  if (!adapter.openFolder || !lead || lead.toldOfCheckouts || !step) return undefined;
  const checkout = await hook.driver(lead.slug).read((run) => run.entry(step)?.worktree?.path);
  const path = resolve(project.root, checkout ?? ".");
  if (`${path}/`.startsWith(`${project.root}/`)) return undefined;
  conversation.note({ toldOfCheckouts: true, interrupted: true });
  return `Workers need the folder ${
    dirname(path)
  }. Unless it lies in one of your workspace directories, do not ` +
    `dispatch yet: ask the person to type "${adapter.openFolder(dirname(path))}" and to say when to go on.`;
}
